# The library, warpglass::interop: src/compute, src/gl and src/interop. It needs OpenGL and, for the GPU, CUDA.
warpglass_layer(warpglass_interop src/compute src/gl src/interop)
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

# <warpglass/warpglass.hpp> is found before installing too, and our folders' names stay out of a caller's way.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/warpglass)
foreach(entry IN ITEMS warpglass.hpp compute interop)
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/src/${entry} ${PROJECT_BINARY_DIR}/include/warpglass/${entry} SYMBOLIC)
endforeach()
target_include_directories(warpglass_interop INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
