# A project of its own, since it is built for Windows. `scripts/test d3d11` builds it, and runs it under Wine.
cmake_minimum_required(VERSION 3.22)
project(warpglass_d3d11_tests LANGUAGES CXX)
set(CMAKE_CXX_STANDARD 20)

set(root ${PROJECT_SOURCE_DIR}/../..)
set(cuda ${root}/.cache/windows-cuda/nvidia/cu13)
set(googletest /usr/src/googletest/googletest)
include_directories(${root}/include)
include_directories(SYSTEM ${cuda}/include ${googletest}/include ${googletest})
add_compile_options(-Wall -Wextra -Werror)
link_libraries(d3d11 d3dcompiler)

add_library(fake_cuda OBJECT fake_cuda.cpp fake_cuda_graphics.cpp)
add_library(example OBJECT example.cpp)

add_executable(d3d11_tests d3d11_test.cpp ${googletest}/src/gtest-all.cc)
target_link_libraries(d3d11_tests PRIVATE fake_cuda example)

# This one has NVIDIA's own runtime, which proves that it exports every call.
add_executable(example_with_cudart example_main.cpp)
target_link_libraries(example_with_cudart PRIVATE example ${cuda}/bin/x86_64/cudart64_13.dll)
file(COPY ${cuda}/bin/x86_64/cudart64_13.dll DESTINATION ${PROJECT_BINARY_DIR})
