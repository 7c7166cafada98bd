cmake_minimum_required(VERSION 3.24)
project(warpglass VERSION 0.1.0 DESCRIPTION "CUDA simulations in mapped OpenGL buffers" LANGUAGES C CXX)

option(WARPGLASS_CUDA "Use the CUDA Toolkit where one is found" ON)
option(WARPGLASS_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(WARPGLASS_WERROR "Treat warnings as errors" OFF)
option(WARPGLASS_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(third_party/cuda.cmake)
include(third_party/opengl.cmake)
include(cmake/layer.cmake)

# The library: src/compute, src/gl and src/interop.
warpglass_layer(warpglass_interop src/compute src/gl src/interop)
add_library(warpglass::interop ALIAS warpglass_interop)
target_include_directories(warpglass_interop PUBLIC src)
target_compile_features(warpglass_interop INTERFACE cxx_std_20)
target_link_libraries(warpglass_interop PUBLIC warpglass_cuda OpenGL::OpenGL)

include(cmake/app.cmake)

if(WARPGLASS_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
