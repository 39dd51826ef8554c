cmake_minimum_required(VERSION 3.25)
project(viaduct VERSION 0.2.0 LANGUAGES CXX Fortran
        DESCRIPTION "Railway bridges under high-speed trains, with their uncertainty")

option(VIADUCT_TESTS "Build the tests" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR $ENV{VIADUCT_WERROR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_Fortran_MODULE_DIRECTORY ${PROJECT_BINARY_DIR}/modules)
set(CMAKE_BUILD_RPATH $ORIGIN/../lib) # where the device modules are sought
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # a site's MPI and CUDA stay where they are
# So does a site's compiler, whose libstdc++ the program then finds with no LD_LIBRARY_PATH.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so.6
                OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
file(REAL_PATH ${runtime} runtime)
cmake_path(GET runtime PARENT_PATH runtime_folder)
if(EXISTS ${runtime} AND NOT runtime_folder MATCHES "^(/usr)?/lib")
  add_link_options(LINKER:-rpath,${runtime_folder})
endif()
set(VIADUCT_PYTHON_FOLDER lib/python3/dist-packages CACHE STRING "In the tree, and three deep as pip has it")
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)

# No product and sum are fused unless the source says so: results then match across processors.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-ffp-contract=off>"
  "$<$<COMPILE_LANGUAGE:Fortran>:-std=f2018;-Wall;-Wextra;-fimplicit-none>")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>) # false alarms inside std::string
endif()

include(cmake/dependencies.cmake)
include(cmake/parts.cmake)

viaduct_part(base LIBRARIES fmt::fmt Boost::headers)
viaduct_part(reliability LIBRARIES Boost::headers)
viaduct_part(railway USES base reliability LIBRARIES Boost::headers)
viaduct_part(genome USES base LIBRARIES Boost::headers)
viaduct_part(formats USES base genome
             LIBRARIES csv magic Iconv::Iconv PkgConfig::Expat PkgConfig::Isal PkgConfig::XxHash
                       PkgConfig::Zip nlohmann_json::nlohmann_json)
viaduct_part(cluster USES base formats LIBRARIES Boost::headers)
viaduct_part(fortran_bridge LIBRARIES PkgConfig::OpenBLAS)
viaduct_part(compute USES base LIBRARIES PkgConfig::Highway PkgConfig::OpenBLAS ${CMAKE_DL_LIBS})
viaduct_part(algebra USES base compute LIBRARIES cereal::cereal Threads::Threads)
viaduct_part(network USES base compute algebra)
viaduct_part(decks USES base railway fortran_bridge compute LIBRARIES cholmod PkgConfig::Arpack)
viaduct_part(simulation USES base reliability railway fortran_bridge compute algebra decks)
viaduct_part(cases USES base reliability railway genome formats compute algebra network decks
                        simulation
             LIBRARIES PkgConfig::Toml)
viaduct_part(rows USES railway formats simulation)
viaduct_part(protocol USES base railway genome compute algebra network cluster
             LIBRARIES mpi cereal::cereal Threads::Threads)
viaduct_part(gpuserver USES base genome compute algebra network protocol)
viaduct_part(worker USES base railway fortran_bridge compute simulation rows protocol
             LIBRARIES spdlog::spdlog)
viaduct_part(reports USES base reliability railway genome formats algebra network decks simulation
                          cases rows
             LIBRARIES nlohmann_json::nlohmann_json)
viaduct_part(service USES base formats cases LIBRARIES nlohmann_json::nlohmann_json)
viaduct_part(master USES base railway genome formats compute algebra network decks simulation
                         cases cluster protocol reports service
             LIBRARIES spdlog::spdlog CLI11::CLI11)
# A kernel's call is a struct of C, in which what is not named is zero.
target_compile_options(network PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-Wno-missing-field-initializers>)
# These also go into libraries that are loaded at run time.
set_target_properties(base compute algebra PROPERTIES POSITION_INDEPENDENT_CODE ON)

viaduct_embed(ice3_vehicles configs/data/ice3.toml)
viaduct_embed(manchester_vehicle configs/data/manchester.toml)
configure_file(cases/built_in_vehicles.cpp.in generated/cases/built_in_vehicles.cpp @ONLY)
target_sources(cases PRIVATE ${PROJECT_BINARY_DIR}/generated/cases/built_in_vehicles.cpp)
viaduct_embed(starter_case configs/starter.toml)
viaduct_embed(report_style reports/report.css)
viaduct_embed(report_script reports/report.js reports/reliability.js reports/genome.js
              reports/start.js)
viaduct_embed(chart_library ${VIADUCT_CHART_JS})
configure_file(reports/assets.cpp.in generated/reports/assets.cpp @ONLY)
target_sources(reports PRIVATE ${PROJECT_BINARY_DIR}/generated/reports/assets.cpp)
configure_file(master/build_info.hpp.in generated/master/build_info.hpp @ONLY)
# Code that runs once for each job is not worth the optimiser's time on a first build.
set_source_files_properties(reliability/estimate.cpp PROPERTIES COMPILE_OPTIONS -O0)
# The linker takes this file's copies of std::string's functions for the whole program.
set_source_files_properties(master/options.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
foreach(part cases cluster master network reports service worker)
  target_compile_options(${part} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()
foreach(part formats genome reliability)
  target_compile_options(${part} PRIVATE $<$<CONFIG:Release>:-O2>)
endforeach()
# Highway includes these again for each instruction set.
set_source_files_properties(compute/host_sweep.cpp compute/host_ride.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# A surrogate is applied a million times.
set_source_files_properties(network/regression.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)
# These kernels spell out their own unrolling, so more optimising only lengthens the build.
set_source_files_properties(compute/host_sweep.cpp compute/host_ride.cpp
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)

add_executable(viaduct main.cpp)
# A user's solver finds DGEMM and the routines of `use viaduct` in the program that loads it.
target_link_options(fortran_bridge INTERFACE
                    LINKER:--undefined=__viaduct_MOD_viaduct_value
                    LINKER:--export-dynamic-symbol=dgemm_
                    LINKER:--export-dynamic-symbol=__viaduct_MOD_*
                    LINKER:--export-dynamic-symbol=__viaduct_matmul_MOD_*)
target_link_libraries(viaduct PRIVATE master worker gpuserver)
add_library(viaduct_loopback MODULE cluster/preload/loopback.cpp)
target_compile_options(viaduct_loopback PRIVATE -fno-sanitize=all) # it goes into mpiexec
target_link_options(viaduct_loopback PRIVATE -fno-sanitize=all LINKER:--as-needed)
target_link_libraries(viaduct_loopback PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(viaduct viaduct_loopback)
foreach(script viaduct-mpiexec viaduct-srun)
  configure_file(cluster/${script} ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${script} COPYONLY)
endforeach()

add_subdirectory(compute/modules)
add_subdirectory(client)

# The example of a user's solver. Every routine gets the same arguments, needed or not.
add_library(own_solver MODULE configs/data/own_solver.f)
set_target_properties(own_solver PROPERTIES PREFIX "")
target_compile_options(own_solver PRIVATE -std=legacy -Wno-unused-dummy-argument)
add_dependencies(own_solver fortran_bridge)

include(cmake/install.cmake)
include(cmake/packages.cmake)

if(VIADUCT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
