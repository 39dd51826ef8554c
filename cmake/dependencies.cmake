# The libraries that every build needs. scripts/setup.sh names their Debian packages.

find_package(Threads REQUIRED)
find_package(Boost 1.74 REQUIRED CONFIG)
find_package(cereal REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Arpack REQUIRED IMPORTED_TARGET arpack)
pkg_check_modules(Expat REQUIRED IMPORTED_TARGET expat>=2.4)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(Isal REQUIRED IMPORTED_TARGET libisal>=2.30)
pkg_check_modules(OpenBLAS REQUIRED IMPORTED_TARGET openblas)
pkg_check_modules(Toml QUIET IMPORTED_TARGET tomlplusplus)
if(NOT Toml_FOUND) # Debian's has only a file for pkg-config, and conda-forge's only one for CMake
  find_package(tomlplusplus REQUIRED)
  add_library(PkgConfig::Toml ALIAS tomlplusplus::tomlplusplus)
endif()
pkg_check_modules(XxHash REQUIRED IMPORTED_TARGET libxxhash>=0.8)
pkg_check_modules(Zip REQUIRED IMPORTED_TARGET libzip)
find_package(Iconv REQUIRED)
find_path(cholmod_headers cholmod.h PATH_SUFFIXES suitesparse REQUIRED)
include_directories(SYSTEM ${cholmod_headers})
option(VIADUCT_FETCH "Download Chart.js, KISS FFT, libcsv and Random123" OFF)
if(VIADUCT_FETCH)
  include(${CMAKE_CURRENT_LIST_DIR}/fetched.cmake)
else()
  find_file(VIADUCT_CHART_JS chart.min.js PATH_SUFFIXES share/javascript/chart.js REQUIRED
            DOC "Chart.js 3, which goes into each report")
endif()

# An MPICH is named by the folder that holds its bin/, include/ and lib/. It is used without its
# compiler wrappers, which in a conda environment call compilers that are not installed.
set(VIADUCT_MPI_HOME "$ENV{VIADUCT_MPI_HOME}" CACHE PATH "The MPICH to use; empty for the system's")
if(VIADUCT_MPI_HOME)
  if(NOT EXISTS "${VIADUCT_MPI_HOME}/include/mpi.h")
    message(FATAL_ERROR "There is no include/mpi.h under ${VIADUCT_MPI_HOME}. Set VIADUCT_MPI_HOME "
                        "to the folder that holds MPICH's bin/, include/ and lib/.")
  endif()
  find_library(mpi_library NAMES mpi mpich PATHS ${VIADUCT_MPI_HOME} PATH_SUFFIXES lib lib64
               NO_DEFAULT_PATH NO_CACHE REQUIRED)
  add_library(mpich INTERFACE IMPORTED)
  target_include_directories(mpich INTERFACE ${VIADUCT_MPI_HOME}/include)
  target_link_libraries(mpich INTERFACE ${mpi_library})
  set(MPIEXEC_EXECUTABLE ${VIADUCT_MPI_HOME}/bin/mpiexec)
else()
  pkg_check_modules(Mpich mpich>=4)
  if(NOT Mpich_FOUND)
    message(FATAL_ERROR "The system has no MPICH 4 or later. Install one (on Debian: apt-get "
                        "install mpich libmpich-dev), or set VIADUCT_MPI_HOME to the folder of one.")
  endif()
  find_library(mpi_library NAMES mpich mpi HINTS ${Mpich_LIBRARY_DIRS} NO_CACHE REQUIRED)
  find_program(MPIEXEC_EXECUTABLE NAMES mpiexec.mpich mpiexec.hydra mpiexec NO_CACHE REQUIRED
               HINTS ${Mpich_PREFIX}/bin)
  add_library(mpich INTERFACE IMPORTED)
  target_include_directories(mpich INTERFACE ${Mpich_INCLUDE_DIRS})
  target_link_libraries(mpich INTERFACE ${mpi_library})
endif()
target_compile_definitions(mpich INTERFACE MPICH_SKIP_MPICXX)

# Some builds of MPICH cannot spawn, Debian's among them, and only trying tells.
set(probe ${PROJECT_BINARY_DIR}/CMakeFiles/spawn_probe)
try_compile(probe_built SOURCES ${CMAKE_CURRENT_LIST_DIR}/spawn_probe.cpp LINK_LIBRARIES mpich
            COPY_FILE ${probe} OUTPUT_VARIABLE probe_log NO_CACHE)
if(NOT probe_built)
  message(FATAL_ERROR "Cannot build with ${mpi_library}; viaduct needs MPI 4.\n${probe_log}")
endif()
execute_process(COMMAND ${MPIEXEC_EXECUTABLE} -n 1 ${probe} TIMEOUT 30 RESULT_VARIABLE probe_status
                INPUT_FILE /dev/null OUTPUT_QUIET ERROR_QUIET)
if(probe_status EQUAL 0)
  set(VIADUCT_MPI_CAN_SPAWN true)
else()
  set(VIADUCT_MPI_CAN_SPAWN false)
endif()
message(STATUS "MPI: ${mpi_library}; can spawn: ${VIADUCT_MPI_CAN_SPAWN}")
