# A project of its own, on an installed Warpglass: cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.22)
project(warpglass_examples LANGUAGES CXX)

find_package(warpglass REQUIRED)
find_package(glfw3 REQUIRED)
if(warpglass_HAS_CUDA)
    enable_language(CUDA)
endif()

foreach(name IN ITEMS image mesh read_framebuffer output_buffer)
    add_executable(${name} ${name}.cu)
    target_link_libraries(${name} PRIVATE warpglass::interop glfw)
    if(NOT warpglass_HAS_CUDA)
        set_source_files_properties(${name}.cu PROPERTIES LANGUAGE CXX)
    endif()
endforeach()

if(warpglass_HAS_CUDA)
    add_executable(particles particles_cuda.cu)
    target_compile_features(particles PRIVATE cuda_std_17)
    target_link_libraries(particles PRIVATE warpglass::show)
endif()
