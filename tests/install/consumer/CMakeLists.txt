# A user's project, which finds an installed viaduct.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX Fortran)

find_package(viaduct 0.1 REQUIRED)

add_executable(example example.cpp)
target_link_libraries(example PRIVATE viaduct::algebra)

add_executable(kernel_example kernel_example.cpp)
target_link_libraries(kernel_example PRIVATE viaduct::algebra)

add_library(own_solver MODULE own_solver.f)
target_link_libraries(own_solver PRIVATE viaduct::fortran)
