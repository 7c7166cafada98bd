# A plain C++ project that takes the library from a git URL.
cmake_minimum_required(VERSION 3.22)
project(caller LANGUAGES C CXX)

include(FetchContent)
FetchContent_Declare(warpglass GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
FetchContent_MakeAvailable(warpglass)

find_package(OpenGL REQUIRED COMPONENTS EGL)
add_executable(caller caller.cpp)
target_link_libraries(caller PRIVATE warpglass::interop OpenGL::EGL)
add_executable(watched watched.c)
target_link_libraries(watched PRIVATE warpglass::show)
