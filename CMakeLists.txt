cmake_minimum_required(VERSION 3.25)
project(viaduct VERSION 0.2.0 LANGUAGES CXX Fortran
        DESCRIPTION "Railway bridges under high-speed trains, with their uncertainty")

option(VIADUCT_TESTS "Build the tests" OFF)
option(VIADUCT_UNITY "Compile each library as one file, which makes a first build quicker" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON) # the program's parts go into the clients' libraries too
set(CMAKE_COMPILE_WARNING_AS_ERROR $ENV{VIADUCT_WERROR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_Fortran_MODULE_DIRECTORY ${PROJECT_BINARY_DIR}/modules)
set(CMAKE_BUILD_RPATH $ORIGIN/../lib) # where the device modules are sought
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON) # a site's MPI and CUDA stay where they are
set(VIADUCT_PYTHON_FOLDER lib/python3/dist-packages CACHE STRING "In the tree, and three deep as pip has it")
include_directories(${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/generated)

# No product and sum are fused unless the source says so: results then match across processors.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-ffp-contract=off>"
  "$<$<COMPILE_LANGUAGE:Fortran>:-std=f2018;-Wall;-Wextra;-fimplicit-none>")
add_compile_options(-fno-semantic-interposition)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>) # false alarms inside std::string
endif()

# A library in one file takes GCC up to 2 GB, and a tenth longer if it collects its garbage on the way.
if(VIADUCT_UNITY AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:--param=ggc-min-heapsize=2000000>)
  cmake_host_system_information(RESULT memory_mib QUERY TOTAL_PHYSICAL_MEMORY)
  math(EXPR compilers "1 + ${memory_mib} / 4096")
  set(CMAKE_JOB_POOLS compilers=${compilers})
  set(CMAKE_JOB_POOL_COMPILE compilers)
endif()

include(cmake/dependencies.cmake)
include(cmake/parts.cmake)

# Libraries, which know no application and no MPI.
viaduct_part(base LIBRARIES fmt::fmt Boost::headers)
viaduct_part(reliability LIBRARIES Boost::headers)
viaduct_part(fortran_bridge USES base LIBRARIES PkgConfig::OpenBLAS)
viaduct_part(compute USES base LIBRARIES PkgConfig::Highway PkgConfig::OpenBLAS ${CMAKE_DL_LIBS})
viaduct_part(algebra USES compute LIBRARIES cereal::cereal Threads::Threads)
viaduct_part(neural USES algebra)
viaduct_part(formats USES base
             LIBRARIES csv magic Iconv::Iconv PkgConfig::Expat PkgConfig::Isal PkgConfig::XxHash
                       PkgConfig::Zip xlsxwriter nlohmann_json::nlohmann_json)
viaduct_part(formats/fe USES formats OPTIMISE 2)
viaduct_part(formats/records INTO formats_fe USES formats/fe LIBRARIES ${CMAKE_DL_LIBS})
viaduct_part(formats/models INTO documents USES formats neural)
viaduct_part(formats/casefile INTO documents USES formats LIBRARIES PkgConfig::Toml)
viaduct_part(formats/report INTO documents USES formats/casefile)

# The platform, which knows no application either.
viaduct_part(cluster USES formats)
viaduct_part(protocol USES neural cluster LIBRARIES mpi)
viaduct_part(gpuserver INTO protocol USES protocol)
viaduct_part(service INTO master USES formats/casefile)
viaduct_part(master USES protocol service formats/report LIBRARIES spdlog::spdlog)

# The bridge. From the study down, it has no MPI and no files.
viaduct_part(bridge/model INTO bridge_decks USES base reliability LIBRARIES PkgConfig::OpenBLAS)
viaduct_part(bridge/decks USES bridge/model fortran_bridge compute LIBRARIES cholmod gomp PkgConfig::Arpack)
viaduct_part(bridge/solvers INTO bridge_study USES bridge/decks algebra)
viaduct_part(bridge/screening INTO bridge_study USES bridge/solvers)
viaduct_part(bridge/checks INTO bridge_study USES bridge/screening)
viaduct_part(bridge/fatigue INTO bridge_study USES bridge/checks)
viaduct_part(bridge/study USES bridge/fatigue neural)
viaduct_part(bridge/fe USES bridge/study formats/fe OPTIMISE 2)
viaduct_part(bridge/records INTO bridge_calibration USES bridge/model)
viaduct_part(bridge/identification INTO bridge_calibration USES bridge/records)
viaduct_part(bridge/calibration USES bridge/study bridge/identification OPTIMISE 2)
viaduct_part(bridge/input WITH importers USES bridge/fe bridge/calibration formats/records formats/report)
viaduct_part(bridge/output USES bridge/input formats/report formats/models)
viaduct_part(bridge/line INTO bridge_output USES bridge/output)
viaduct_part(bridge/local INTO bridge_output USES bridge/line)
viaduct_part(workbench USES bridge/local LIBRARIES PkgConfig::Http OPTIMISE 1)
viaduct_part(bridge/parallel USES bridge/line master)
viaduct_part(worker INTO bridge_parallel USES bridge/parallel)
viaduct_part(cli INTO bridge_parallel USES bridge/parallel bridge/local LIBRARIES CLI11::CLI11)

# The other applications.
viaduct_part(apps/matrix INTO apps USES master)
viaduct_part(apps/network INTO apps USES master formats/models)
viaduct_part(apps/wavelet INTO apps USES master gpuserver)
viaduct_part(apps/methylation/genome USES formats compute OPTIMISE 2)
viaduct_part(apps/methylation INTO apps USES apps/methylation/genome master gpuserver)
viaduct_text(methylation_script apps/methylation/viewer/reads.js apps/methylation/viewer/tracks.js
             apps/methylation/viewer/viewer.js apps/methylation/viewer/candidates.js)
viaduct_text(methylation_style apps/methylation/viewer/viewer.css)
viaduct_text(network_script apps/network/curves.js)

viaduct_text(bridge_script bridge/output/report.js bridge/output/drawing.js bridge/output/reliability.js
             bridge/output/fatigue.js bridge/output/start.js)
viaduct_text(records_script formats/report/scalogram_figure.js bridge/output/records.js)
viaduct_text(line_script bridge/line/line.js bridge/line/line_map.js bridge/line/line_routes.js
             bridge/line/line_table.js)
file(GLOB scene_scripts CONFIGURE_DEPENDS bridge/output/scene*.js)
viaduct_text(scene_script ${scene_scripts})
file(GLOB workbench_scripts CONFIGURE_DEPENDS workbench/page/*.js)
viaduct_text(workbench_script bridge/output/drawing.js ${workbench_scripts})
viaduct_text(workbench_body workbench/page/body.html)
viaduct_text(workbench_style workbench/page/style.css)
viaduct_texts(workbench_examples configs/simple_span.toml configs/high_speed_span.toml
              configs/continuous_box.toml configs/skew_box.toml configs/portal_frame.toml
              configs/filler_beam_deck.toml configs/skew_slab.toml configs/retrofit.toml)
viaduct_text(chart_helpers formats/report/charts.js)
viaduct_text(scalogram_script formats/report/scalogram_figure.js)
viaduct_text(chart_library ${VIADUCT_CHART_JS})
viaduct_text(report_style formats/report/report.css)
viaduct_text(ice3_vehicles configs/data/ice3.toml)
viaduct_text(manchester_vehicle configs/data/manchester.toml)
viaduct_text(starter_case configs/starter.toml)
configure_file(base/version.hpp.in generated/base/version.hpp @ONLY)
configure_file(master/build_info.hpp.in generated/master/build_info.hpp @ONLY)

# A kernel's call is a struct of C, in which what is not named is zero.
target_compile_options(neural PUBLIC $<$<COMPILE_LANGUAGE:CXX>:-Wno-missing-field-initializers>)
# Code that runs once for each job is not worth the optimiser's time on a first build.
viaduct_optimise(1 apps bridge_input bridge_output bridge_parallel cluster documents master neural)
viaduct_optimise(2 formats reliability)
set_source_files_properties(reliability/estimate.cpp PROPERTIES COMPILE_OPTIONS -O0)
# The linker takes this file's copies of std::string's functions for the whole program.
set_source_files_properties(cli/command_line.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
# Highway includes these again for each instruction set. They spell out their own unrolling, so more
# optimising only lengthens the build.
set_source_files_properties(
  compute/channel_scan.cpp compute/channel_sweep.cpp compute/host_ride.cpp compute/host_sweep.cpp
  compute/lane_history.cpp compute/modal_envelope.cpp compute/modal_rows.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
# A surrogate is applied a million times, and as many rows are formatted.
set_source_files_properties(neural/regression.cpp bridge/output/task_rows.cpp
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

add_library(applications OBJECT applications.cpp)
target_link_libraries(applications PUBLIC apps bridge_parallel)
viaduct_optimise(0 applications)
add_executable(viaduct main.cpp)
viaduct_optimise(1 viaduct)
# A user's solver finds DGEMM and the routines of `use viaduct` in the program that loads it.
target_link_options(fortran_bridge INTERFACE
                    LINKER:--undefined=__viaduct_MOD_viaduct_value
                    LINKER:--export-dynamic-symbol=dgemm_
                    LINKER:--export-dynamic-symbol=__viaduct_MOD_*
                    LINKER:--export-dynamic-symbol=__viaduct_matmul_MOD_*)
target_link_libraries(viaduct PRIVATE applications workbench)
add_library(viaduct_loopback MODULE cluster/preload/loopback.cpp)
target_compile_options(viaduct_loopback PRIVATE -fno-sanitize=all) # it goes into mpiexec
target_link_options(viaduct_loopback PRIVATE -fno-sanitize=all LINKER:--as-needed)
target_link_libraries(viaduct_loopback PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(viaduct viaduct_loopback)
add_library(viaduct_matio MODULE formats/records/module/matio.cpp)
target_link_libraries(viaduct_matio PRIVATE ${matio_library})
viaduct_optimise(1 viaduct_matio)
add_dependencies(viaduct viaduct_matio)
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
