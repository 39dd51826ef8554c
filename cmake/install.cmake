# The installed tree. Its files find each other by relative paths, so it may be moved.
#
# The component `cuda` is the CUDA module, and `viaduct` all else that is installed by default.
# `libraries` adds the system's libraries, for a machine that lacks them.

include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME viaduct)
set(private lib/viaduct)

if(NOT SKBUILD) # scripts/run has built the program alone
  install(CODE "execute_process(COMMAND [[${CMAKE_COMMAND}]] --build [[${PROJECT_BINARY_DIR}]]
                                --target viaduct clients OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)")
endif()

add_library(fortran INTERFACE) # its routines are in the program that loads a solver
set_target_properties(client PROPERTIES EXPORT_NAME algebra)
set_target_properties(viaduct client viaduct_bridge PROPERTIES INSTALL_RPATH $ORIGIN/../${private})
install(TARGETS viaduct EXPORT viaduct DESTINATION bin)
install(TARGETS client EXPORT viaduct DESTINATION lib INCLUDES DESTINATION include)
install(TARGETS viaduct_bridge DESTINATION lib)
install(TARGETS fortran EXPORT viaduct INCLUDES DESTINATION include/viaduct)
install(PROGRAMS cluster/viaduct-mpiexec cluster/viaduct-srun DESTINATION bin)
install(DIRECTORY client/viaduct DESTINATION include)
install(FILES ${CMAKE_Fortran_MODULE_DIRECTORY}/viaduct.mod
              ${CMAKE_Fortran_MODULE_DIRECTORY}/viaduct_matmul.mod DESTINATION include/viaduct)

set(loaded "$<TARGET_FILE:client>" "$<TARGET_FILE:viaduct_bridge>")
foreach(module viaduct_loopback viaduct_matio viaduct_onednn viaduct_opencl)
  if(TARGET ${module})
    set_target_properties(${module} PROPERTIES INSTALL_RPATH $ORIGIN)
    install(TARGETS ${module} DESTINATION ${private})
    list(APPEND loaded "$<TARGET_FILE:${module}>")
  endif()
endforeach()
if(TARGET viaduct_cuda)
  install(TARGETS viaduct_cuda DESTINATION ${private} COMPONENT cuda)
endif()

if(NOT SKBUILD) # a wheel has its own place for it
  install(DIRECTORY client/python/viaduct DESTINATION ${VIADUCT_PYTHON_FOLDER} PATTERN __pycache__ EXCLUDE)
endif()
install(DIRECTORY client/matlab DESTINATION ${private})
if(TARGET gateway)
  set_target_properties(gateway PROPERTIES INSTALL_RPATH $ORIGIN/../..)
  install(TARGETS gateway DESTINATION ${private}/matlab)
endif()

install(EXPORT viaduct FILE viaductConfig.cmake NAMESPACE viaduct:: DESTINATION lib/cmake/viaduct)
write_basic_package_version_file(viaductConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/viaductConfigVersion.cmake DESTINATION lib/cmake/viaduct)

# That example names a library of the checkout's.
install(DIRECTORY configs DESTINATION share/viaduct USE_SOURCE_PERMISSIONS
        PATTERN own_solver.toml EXCLUDE)
install(FILES scripts/example.slurm scripts/example.pbs DESTINATION share/viaduct/scripts)
install(FILES client/example.cpp client/kernel_example.cpp DESTINATION share/viaduct/examples)
install(DIRECTORY docs DESTINATION share/doc/viaduct)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/viaduct)

function(viaduct_install_printed command file folder)
  set(printed ${PROJECT_BINARY_DIR}/generated/${file})
  install(CODE "execute_process(COMMAND [[$<TARGET_FILE:viaduct>]] ${command}
                                OUTPUT_FILE [[${printed}]] COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${printed} DESTINATION ${folder})
endfunction()
viaduct_install_printed(manual viaduct.1 share/man/man1)
viaduct_install_printed(completion viaduct share/bash-completion/completions)

# An MPICH that the scripts put into the checkout goes into every tree, and the system's goes with
# the other libraries. A site's stays where it is.
cmake_path(IS_PREFIX PROJECT_SOURCE_DIR "${VIADUCT_MPI_HOME}" NORMALIZE mpi_is_ours)
if(mpi_is_ours)
  set(carried_mpi ${VIADUCT_MPI_HOME})
endif()
file(REAL_PATH ${MPIEXEC_EXECUTABLE} hydra)
configure_file(cmake/carry.cmake.in generated/carry.cmake.in @ONLY)
set(carry ${PROJECT_BINARY_DIR}/generated/carry.cmake)
file(GENERATE OUTPUT ${carry} INPUT ${carry}.in)
if(mpi_is_ours)
  install(CODE "include([[${carry}]])\n carry_mpiexec()\n carry_libraries([[${VIADUCT_MPI_HOME}]])")
elseif(NOT VIADUCT_MPI_HOME)
  install(CODE "include([[${carry}]])\n carry_mpiexec()" COMPONENT libraries EXCLUDE_FROM_ALL)
endif()
install(CODE "include([[${carry}]])\n carry_libraries(/usr/lib /lib)"
        COMPONENT libraries EXCLUDE_FROM_ALL)
