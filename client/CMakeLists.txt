# libviaduct.so for algebra and libviaduct_bridge.so, and C++, Python and MATLAB above them.

# It carries its own C++ library, since that of the program which loads it may be older, as MATLAB's is.
add_library(client SHARED calls.cpp formatting.cpp spawned.cpp)
set_source_files_properties(formatting.cpp PROPERTIES COMPILE_OPTIONS "-fkeep-inline-functions;-O1;-w")
set_target_properties(client PROPERTIES OUTPUT_NAME viaduct)
target_link_libraries(client PRIVATE algebra)
target_link_options(client PRIVATE -static-libstdc++ LINKER:--as-needed LINKER:--no-undefined
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_include_directories(client INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_features(client INTERFACE cxx_std_20)
add_dependencies(client viaduct) # whose servers it starts
viaduct_unify(client)

# Bridges in the caller's process.
add_library(viaduct_bridge MODULE bridge_calls.cpp)
target_link_libraries(viaduct_bridge PRIVATE bridge_output)
target_link_options(viaduct_bridge PRIVATE LINKER:--as-needed LINKER:--no-undefined
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
viaduct_optimise(1 viaduct_bridge)

add_executable(matrix_example example.cpp)
target_link_libraries(matrix_example PRIVATE client)
add_executable(kernel_example kernel_example.cpp)
target_link_libraries(kernel_example PRIVATE client)

file(GLOB_RECURSE scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.py *.typed *.m)
foreach(script IN LISTS scripts)
  string(REGEX REPLACE "^python" ${VIADUCT_PYTHON_FOLDER} copy ${script})
  configure_file(${script} ${PROJECT_BINARY_DIR}/${copy} COPYONLY)
endforeach()

add_custom_target(clients DEPENDS client viaduct_bridge matrix_example kernel_example)
if(TARGET viaduct_cuda)
  add_dependencies(clients viaduct_cuda)
endif()

# Octave's gateway takes its symbols from the interpreter. MATLAB's is built by its own mex.
pkg_check_modules(Octave QUIET octave)
if(Octave_FOUND)
  find_path(octave_headers mex.h HINTS ${Octave_INCLUDE_DIRS} PATH_SUFFIXES octave REQUIRED)
  add_library(gateway MODULE matlab/gateway.cpp)
  set_target_properties(gateway PROPERTIES OUTPUT_NAME viaduct_gateway PREFIX "" SUFFIX .mex
                        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/matlab)
  target_include_directories(gateway SYSTEM PRIVATE ${octave_headers})
  target_link_libraries(gateway PRIVATE client)
  add_dependencies(clients gateway)
endif()
