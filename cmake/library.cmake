# The library, warpglass::interop. It needs OpenGL and, for the GPU, CUDA.
warpglass_layer(warpglass_interop src/core src/compute src/gl src/interop)
target_sources(warpglass_interop PRIVATE src/platform/host.cpp)
target_include_directories(warpglass_interop PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE src)
add_library(warpglass::interop ALIAS warpglass_interop)
set_target_properties(warpglass_interop PROPERTIES EXPORT_NAME interop POSITION_INDEPENDENT_CODE ON)
target_compile_features(warpglass_interop INTERFACE cxx_std_20)
target_compile_definitions(warpglass_interop PUBLIC WARPGLASS_HAS_CUDA=${WARPGLASS_HAS_CUDA})
target_link_libraries(warpglass_interop PRIVATE OpenGL::OpenGL)
if(WARPGLASS_HAS_CUDA)
    # The static runtime starts without a driver.
    target_link_libraries(warpglass_interop PUBLIC CUDA::cudart_static)
    # CMake before 3.25.2 has no flag for CUDA C++20.
    target_compile_options(warpglass_interop PUBLIC
        $<$<AND:$<COMPILE_LANGUAGE:CUDA>,$<NOT:$<BOOL:$<TARGET_PROPERTY:CUDA_STANDARD>>>>:-std=c++20>)
endif()
