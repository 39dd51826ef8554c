# The target `mpi`, its launcher in MPIEXEC_EXECUTABLE, and what that MPI is and can do.

# An MPI is named by the folder that holds its bin/, include/ and lib/. It is used without its
# compiler wrappers, which in a conda environment call compilers that are not installed.
set(VIADUCT_MPI_HOME "$ENV{VIADUCT_MPI_HOME}" CACHE PATH
    "The MPICH or Open MPI to use; empty for the system's MPICH")
if(VIADUCT_MPI_HOME)
  set(mpi_headers ${VIADUCT_MPI_HOME}/include)
  if(NOT EXISTS "${mpi_headers}/mpi.h")
    message(FATAL_ERROR "There is no include/mpi.h under ${VIADUCT_MPI_HOME}. Set VIADUCT_MPI_HOME "
                        "to the folder that holds the bin/, include/ and lib/ of MPICH or Open MPI.")
  endif()
  find_library(mpi_library NAMES mpi mpich PATHS ${VIADUCT_MPI_HOME} PATH_SUFFIXES lib lib64
               NO_DEFAULT_PATH NO_CACHE REQUIRED)
  set(MPIEXEC_EXECUTABLE ${VIADUCT_MPI_HOME}/bin/mpiexec)
else()
  pkg_check_modules(Mpich mpich>=4)
  if(NOT Mpich_FOUND)
    message(FATAL_ERROR "The system has no MPICH 4 or later. Install one (on Debian: apt-get "
                        "install mpich libmpich-dev), or set VIADUCT_MPI_HOME to the folder of one.")
  endif()
  set(mpi_headers ${Mpich_INCLUDE_DIRS})
  find_library(mpi_library NAMES mpich mpi HINTS ${Mpich_LIBRARY_DIRS} NO_CACHE REQUIRED)
  find_program(MPIEXEC_EXECUTABLE NAMES mpiexec.mpich mpiexec.hydra mpiexec NO_CACHE REQUIRED
               HINTS ${Mpich_PREFIX}/bin)
endif()
add_library(mpi INTERFACE IMPORTED)
target_include_directories(mpi INTERFACE ${mpi_headers})
target_link_libraries(mpi INTERFACE ${mpi_library})
target_compile_definitions(mpi INTERFACE MPICH_SKIP_MPICXX OMPI_SKIP_MPICXX)

find_file(mpi_header mpi.h HINTS ${mpi_headers} NO_CACHE REQUIRED)
file(STRINGS ${mpi_header} open_mpi_mark REGEX "^#define OPEN_MPI ")
set(VIADUCT_OPEN_MPI false)
if(open_mpi_mark)
  set(VIADUCT_OPEN_MPI true)
  if(NOT EXISTS ${MPIEXEC_EXECUTABLE}) # Debian's has no bin/ of its own
    unset(MPIEXEC_EXECUTABLE)
    find_program(MPIEXEC_EXECUTABLE mpiexec.openmpi NO_CACHE REQUIRED)
  endif()
  # For the probe and the tests, which may run as root, and with more ranks than cores.
  set(lenient_mpi OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
      OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)
endif()

# Some builds cannot spawn, Debian's MPICH among them, and only trying tells.
set(probe ${PROJECT_BINARY_DIR}/CMakeFiles/spawn_probe)
try_compile(probe_built SOURCES ${CMAKE_CURRENT_LIST_DIR}/spawn_probe.cpp LINK_LIBRARIES mpi
            COPY_FILE ${probe} OUTPUT_VARIABLE probe_log NO_CACHE)
if(NOT probe_built)
  message(FATAL_ERROR "Cannot build with ${mpi_library}.\n${probe_log}")
endif()
execute_process(COMMAND ${CMAKE_COMMAND} -E env ${lenient_mpi} OMPI_MCA_btl_tcp_if_include=lo
                        ${MPIEXEC_EXECUTABLE} -n 1 ${probe}
                TIMEOUT 30 RESULT_VARIABLE probe_status INPUT_FILE /dev/null OUTPUT_QUIET ERROR_QUIET)
if(probe_status EQUAL 0)
  set(VIADUCT_MPI_CAN_SPAWN true)
else()
  set(VIADUCT_MPI_CAN_SPAWN false)
endif()
message(STATUS "MPI: ${mpi_library}; can spawn: ${VIADUCT_MPI_CAN_SPAWN}")
