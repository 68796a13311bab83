# Device code that is linked across static libraries, inside a shared one, and used from C and C++.
cmake_minimum_required(VERSION 3.24)
project(linking LANGUAGES C CXX CUDA)
find_package(CUDAToolkit REQUIRED)
set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

add_library(scale STATIC scale.cu)
add_library(kernels STATIC kernels.cu)
target_link_libraries(kernels PUBLIC scale)
target_compile_definitions(kernels PRIVATE "LABEL=\"a, b\"")
set_target_properties(kernels PROPERTIES CUDA_ARCHITECTURES "75;80-real;90-virtual")

add_executable(from_static main.c)
target_link_libraries(from_static PRIVATE kernels CUDA::cudart_static CUDA::cuda_driver)
set_target_properties(from_static PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS ON)

add_library(whole SHARED kernels.cu)
target_link_libraries(whole PRIVATE scale)
target_compile_definitions(whole PRIVATE "LABEL=\"shared\"")
set_target_properties(whole PROPERTIES CUDA_RUNTIME_LIBRARY Shared CUDA_ARCHITECTURES native)

add_executable(from_shared main.c)
target_link_libraries(from_shared PRIVATE whole CUDA::cudart CUDA::cuda_driver)
