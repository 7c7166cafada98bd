# The app's layers. Each links only those above it.
foreach(dependency IN ITEMS egl openmp glm fmt inter freetype zlib bzip2 png jpeg json cli11 glfw glew imgui
        websockets tiff pugixml zip hdf5 netcdf lzf iconv fontconfig cairo)
    include(third_party/${dependency}.cmake)
endforeach()
include(cmake/embed.cmake)

warpglass_layer(warpglass_io src/platform src/io)
if(NOT DEFINED WARPGLASS_CUDA_LIBRARY_DIR)
    set(WARPGLASS_CUDA_LIBRARY_DIR "${CUDAToolkit_LIBRARY_DIR}")
endif()
target_compile_definitions(warpglass_io PRIVATE WARPGLASS_CUDA_LIBRARY_DIR="${WARPGLASS_CUDA_LIBRARY_DIR}")
target_include_directories(warpglass_io PUBLIC src PRIVATE ${Fontconfig_INCLUDE_DIRS})
target_link_libraries(warpglass_io PUBLIC warpglass_interop fmt::fmt
    PRIVATE ZLIB::ZLIB BZip2::BZip2 PNG::PNG JPEG::JPEG TIFF::TIFF warpglass_zip warpglass_hdf5
    warpglass_netcdf warpglass_lzf warpglass_iconv pugixml::pugixml ${CMAKE_DL_LIBS})

warpglass_layer(warpglass_feed src/store src/feed)
target_include_directories(warpglass_feed PUBLIC src)
target_link_libraries(warpglass_feed PUBLIC warpglass_io warpglass_show)

warpglass_layer(warpglass_scenes kernels src/state src/views src/spaces src/layers src/scenes)
target_include_directories(warpglass_scenes PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(warpglass_scenes SYSTEM PRIVATE ${Cairo_INCLUDE_DIR} ${Fontconfig_INCLUDE_DIRS})
target_link_libraries(warpglass_scenes PUBLIC warpglass_io warpglass_feed GLEW::GLEW OpenGL::OpenGL warpglass_openmp
    glm::glm PRIVATE Freetype::Freetype)
# Under sanitizers only the kernels run long enough to repay the time that optimising them takes.
# ASan already sees their bad pointers, and clang would warn of each loop that the checks keep it from vectorising.
if(WARPGLASS_SANITIZE)
    get_target_property(kernels warpglass_scenes SOURCES)
    list(FILTER kernels INCLUDE REGEX "/units/kernels_|/kernels/[^/]+/[^/]+$")
    set_source_files_properties(${kernels} PROPERTIES
        COMPILE_OPTIONS "-O1;-fno-sanitize=null,object-size,pointer-overflow;-Wno-pass-failed")
endif()

file(GLOB_RECURSE resources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} shaders/* assets/*)
# NVRTC compiles these with a circuit for the chosen rule.
list(APPEND resources kernels/life/layout.hpp kernels/life/transition.hpp kernels/life/band_plan.hpp kernels/life/bands.cuh)
set(embedded fonts/regular ${WARPGLASS_REGULAR_FONT} fonts/bold ${WARPGLASS_BOLD_FONT})
foreach(resource IN LISTS resources)
    list(APPEND embedded ${resource} ${PROJECT_SOURCE_DIR}/${resource})
endforeach()
warpglass_embed(warpglass_scenes ${embedded})

warpglass_layer(warpglass_web src/stream src/web)
target_link_libraries(warpglass_web PUBLIC warpglass_scenes PRIVATE warpglass_websockets nlohmann_json::nlohmann_json)

# From here down no C++ is in a hot loop, and less optimisation halves the time to build it.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
if("${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}" MATCHES "-O[23]")
    set(WARPGLASS_LIGHT_OPTIMISATION $<$<COMPILE_LANGUAGE:CXX>:-O1>)
endif()
warpglass_layer(warpglass_engine src/engine src/opening src/recording src/doctor src/bench src/control)
target_link_libraries(warpglass_engine PUBLIC warpglass_scenes nlohmann_json::nlohmann_json PRIVATE ${CMAKE_DL_LIBS})
target_compile_definitions(warpglass_engine PUBLIC WARPGLASS_VERSION="${PROJECT_VERSION}")
target_compile_options(warpglass_engine PRIVATE ${WARPGLASS_LIGHT_OPTIMISATION})

warpglass_layer(warpglass_app src/ui src/present src/app)
target_link_libraries(warpglass_app PUBLIC warpglass_engine warpglass_web OpenGL::EGL
    PRIVATE CLI11::CLI11 glfw warpglass_imgui)
target_compile_options(warpglass_app PRIVATE ${WARPGLASS_LIGHT_OPTIMISATION})

add_executable(warpglass src/main.cpp)
warpglass_compile_options(warpglass)
target_link_libraries(warpglass PRIVATE warpglass_app)
