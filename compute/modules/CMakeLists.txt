# The device back ends that are loaded at run time. Each is built only where it can be.

find_package(OpenMP QUIET COMPONENTS CXX)
find_library(onednn_library NAMES libdnnl.so.2)
if(OpenMP_FOUND AND onednn_library)
  add_library(viaduct_onednn MODULE onednn.cpp host_tensors.cpp)
  # Nothing reads errno or the exception flags, and heeding them would keep loops from vectors.
  set_source_files_properties(host_tensors.cpp PROPERTIES COMPILE_OPTIONS
                              "-fno-math-errno;-fno-trapping-math;$<$<CONFIG:Release>:-O2>")
  target_link_libraries(viaduct_onednn PRIVATE ${onednn_library} OpenMP::OpenMP_CXX compute)
  target_link_options(viaduct_onednn PRIVATE LINKER:--exclude-libs,ALL)
  add_dependencies(viaduct viaduct_onednn)
else()
  message(STATUS "No networks on the CPU: they need oneDNN 2 and OpenMP")
endif()

find_package(OpenCL QUIET)
pkg_check_modules(CLBlast QUIET IMPORTED_TARGET clblast)
if(OpenCL_FOUND AND CLBlast_FOUND)
  viaduct_embed(prelude_source compute/modules/gpu_operations.inc compute/oscillators.inc
                compute/peak_search.inc)
  viaduct_embed(sweep_source compute/stretch_kernel.inc compute/sweep_kernel.inc
                compute/modules/gpu_sweep.inc)
  viaduct_embed(team_source compute/stretch_kernel.inc compute/modules/gpu_team_search.inc
                compute/modules/gpu_team_sweep.inc)
  viaduct_embed(ride_source compute/ride_layout.inc compute/profile_kernel.inc
                compute/vehicle_kernel.inc compute/ride_train.inc compute/ride_kernel.inc
                compute/modules/gpu_ride.inc)
  viaduct_embed(algebra_source compute/entrywise_kernel.inc compute/modules/gpu_algebra.inc
                compute/modules/gpu_haar.inc compute/filter_kernel.inc compute/modules/gpu_filter.inc)
  viaduct_embed(tensor_source compute/tensor_layout.inc compute/modules/gpu_lanes.inc
                compute/tensor_kernels.inc compute/modules/gpu_tensors.inc)
  configure_file(opencl_source.hpp.in ${PROJECT_BINARY_DIR}/generated/opencl_source.hpp @ONLY)
  add_library(viaduct_opencl MODULE opencl.cpp opencl_stream.cpp opencl_tensors.cpp)
  viaduct_unify(viaduct_opencl)
  target_compile_options(viaduct_opencl PRIVATE -Wno-missing-field-initializers)
  target_link_libraries(viaduct_opencl PRIVATE OpenCL::OpenCL PkgConfig::CLBlast compute)
  target_link_options(viaduct_opencl PRIVATE LINKER:--exclude-libs,ALL)
  add_dependencies(viaduct viaduct_opencl)
else()
  message(STATUS "No OpenCL module: it needs the ICD loader and CLBlast")
endif()

option(VIADUCT_CUDA "Build the CUDA module if the toolkit is found" ON)
if(VIADUCT_CUDA)
  find_package(CUDAToolkit 12 QUIET)
endif()
if(VIADUCT_CUDA AND CUDAToolkit_FOUND)
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
  # Machine code for the A100 and the H100. The driver compiles for any other card on first use.
  if(NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES 75-virtual 80-real 90-real CACHE STRING "CUDA architectures")
  endif()
  enable_language(CUDA)
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_EXTENSIONS OFF)
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20) # which CMake knows from 3.25.2
  add_library(viaduct_cuda MODULE cuda.cpp cuda_ring.cpp cuda_stream.cpp cuda_tensors.cpp
              cuda_algebra.cu cuda_convolution.cu cuda_layers.cu cuda_ride.cu cuda_sweep.cu
              cuda_triangle.cu)
  set_source_files_properties(cuda.cpp cuda_ring.cpp cuda_stream.cpp cuda_tensors.cpp
                              PROPERTIES UNITY_GROUP UnifiedSource)
  set_target_properties(viaduct_cuda PROPERTIES UNITY_BUILD ${VIADUCT_UNITY} UNITY_BUILD_MODE GROUP)
  target_compile_options(viaduct_cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--threads=0>")
  set_source_files_properties(cuda_ride.cu cuda_sweep.cu PROPERTIES COMPILE_OPTIONS --ftz=true)
  target_link_libraries(viaduct_cuda PRIVATE CUDA::cudart_static CUDA::cublas CUDA::cusolver
                                             ${CMAKE_DL_LIBS})
  # It is a sixth of a first run's build, so that run makes it only if a GPU may be within reach.
  find_program(way_to_a_gpu NAMES nvidia-smi sbatch qsub NO_CACHE)
  if(way_to_a_gpu)
    add_dependencies(viaduct viaduct_cuda)
  endif()
  find_path(nccl_headers nccl.h HINTS ${CUDAToolkit_INCLUDE_DIRS} ENV NCCL_HOME PATH_SUFFIXES include)
  if(nccl_headers)
    target_include_directories(viaduct_cuda SYSTEM PRIVATE ${nccl_headers})
  else()
    message(WARNING "No nccl.h, so GPUs of several hosts will talk through MPI. Set NCCL_HOME to use NCCL.")
  endif()
else()
  message(STATUS "No CUDA module: it needs CUDA Toolkit 12 or later, and VIADUCT_CUDA on")
endif()
