find_package(Catch2 2 REQUIRED)
find_program(PYTEST NAMES pytest-3 pytest REQUIRED)
set(skipped 77)

add_library(test_support OBJECT support/main.cpp support/studies.cpp support/cases.cpp
            support/exact_span.cpp support/fine_steps.cpp support/coupled_span.cpp support/grids.cpp support/fe_span.cpp
            fortran_bridge/matmul_calls.f90)
target_link_libraries(test_support PUBLIC Catch2::Catch2 bridge_parallel apps)
target_compile_definitions(test_support PUBLIC CATCH_CONFIG_FAST_COMPILE)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(viaduct_tests ${sources})
target_link_libraries(viaduct_tests PRIVATE test_support applications matio)
add_dependencies(viaduct_tests viaduct)
# The tests' own code does no heavy arithmetic, so it is built for a quick compile.
target_compile_options(viaduct_tests PRIVATE -O0)
set_source_files_properties(support/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
viaduct_optimise(2 test_support)
viaduct_unify(test_support)
viaduct_unify(viaduct_tests)

add_library(frail_device MODULE support/frail_device.cpp)
target_link_libraries(frail_device PRIVATE compute)
set_target_properties(frail_device PROPERTIES OUTPUT_NAME viaduct_opencl
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/frail)

add_executable(check_class client/check_class.cpp)
target_link_libraries(check_class PRIVATE client)
target_compile_options(check_class PRIVATE -O0)

add_executable(kernel_rates EXCLUDE_FROM_ALL speed/kernel_rates.cpp speed/counted_kernels.cpp)
target_link_libraries(kernel_rates PRIVATE bridge_input)
viaduct_unify(kernel_rates)

add_executable(fe_dump EXCLUDE_FROM_ALL formats/fe/dump.cpp)
target_link_libraries(fe_dump PRIVATE formats_fe)

add_executable(fuzz_readers EXCLUDE_FROM_ALL fuzz/readers.cpp)
target_link_libraries(fuzz_readers PRIVATE applications -fsanitize=fuzzer)

# Kernels take minutes to instrument for each instruction set, and no reader runs one.
if(CMAKE_CXX_FLAGS MATCHES fuzzer)
  target_compile_options(compute PRIVATE -fno-sanitize=all -DHWY_COMPILE_ONLY_SCALAR)
elseif(CMAKE_CXX_FLAGS MATCHES sanitize)
  target_compile_options(compute PRIVATE -march=native -DHWY_COMPILE_ONLY_STATIC)
endif()

add_test(NAME cpp_client COMMAND check_class)
add_test(NAME unit COMMAND viaduct_tests ~[device]~[mpi]~[team]~[large]~[.])
add_test(NAME large_message COMMAND ${MPIEXEC_EXECUTABLE} -n 2 $<TARGET_FILE:viaduct_tests> [large])
foreach(device cpu opencl cuda)
  add_test(NAME device_${device} COMMAND viaduct_tests --device ${device} [device])
  add_test(NAME server_${device}
           COMMAND ${MPIEXEC_EXECUTABLE} -n 2 $<TARGET_FILE:viaduct_tests> --device ${device} [mpi])
  set(team $<IF:$<STREQUAL:${device},opencl>,2,6>) # each rank of PoCL's compiles for itself
  add_test(NAME team_${device} COMMAND ${MPIEXEC_EXECUTABLE} -n ${team} $<TARGET_FILE:viaduct_tests>
                                       --device ${device} --team [team])
  # They share the kernels that PoCL has compiled.
  set_tests_properties(device_${device} server_${device} team_${device} PROPERTIES
                       RESOURCE_LOCK ${device} TIMEOUT 1800 ENVIRONMENT OPENBLAS_NUM_THREADS=1)
endforeach()
set_property(TEST unit PROPERTY ENVIRONMENT OPENBLAS_NUM_THREADS=1)
set_property(TEST team_cpu APPEND PROPERTY ENVIRONMENT EXPECTED_TRANSPORT=peer)
set(pytest ${PYTEST} -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})
if(CMAKE_CXX_FLAGS MATCHES sanitize) # Python and Octave cannot load an instrumented library
  list(APPEND pytest --ignore=${CMAKE_CURRENT_SOURCE_DIR}/client --ignore=${CMAKE_CURRENT_SOURCE_DIR}/install)
endif()
# These parts run beside the rest, so that neither of two cores is left idle at the end.
set(parts "test_report.py or test_scene.py or test_matrices.py or test_screening.py or client or network or install or workbench")
add_test(NAME program COMMAND ${pytest} -k "not (two_nodes or ${parts})")
add_test(NAME program_parts COMMAND ${pytest} -k "not two_nodes and (${parts})")
add_test(NAME two_nodes COMMAND ${pytest} -k two_nodes) # scripts/two-nodes gives it its hosts

set_tests_properties(device_cuda server_cuda team_cuda PROPERTIES SKIP_RETURN_CODE ${skipped})
set_tests_properties(program PROPERTIES COST 100) # the longest starts first
set_tests_properties(two_nodes PROPERTIES SKIP_REGULAR_EXPRESSION SKIPPED)
set_tests_properties(program program_parts two_nodes PROPERTIES ENVIRONMENT
  "VIADUCT=$<TARGET_FILE:viaduct>;OPEN_MPI=${VIADUCT_OPEN_MPI};CAN_SPAWN=${VIADUCT_MPI_CAN_SPAWN}")
set_property(TEST program program_parts two_nodes APPEND PROPERTY ENVIRONMENT
             PYTHONPATH=${PROJECT_BINARY_DIR}/${VIADUCT_PYTHON_FOLDER})

get_directory_property(all_tests TESTS)
set_property(TEST ${all_tests} APPEND PROPERTY ENVIRONMENT ${lenient_mpi})

# Never built; it puts the probe among the compile commands, where clang-tidy looks.
add_library(spawn_probe OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/cmake/spawn_probe.cpp)
target_link_libraries(spawn_probe PRIVATE mpi)
