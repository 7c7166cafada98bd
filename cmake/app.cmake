# The app's layers. Each links only those above it.
foreach(dependency IN ITEMS openmp glm fmt inter)
    include(third_party/${dependency}.cmake)
endforeach()
include(cmake/embed.cmake)

warpglass_layer(warpglass_scenes kernels src/scenes)
target_include_directories(warpglass_scenes PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(warpglass_scenes PUBLIC warpglass_interop warpglass_openmp glm::glm fmt::fmt)

file(GLOB_RECURSE resources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} shaders/* assets/*)
set(embedded fonts/regular ${WARPGLASS_REGULAR_FONT} fonts/bold ${WARPGLASS_BOLD_FONT})
foreach(resource IN LISTS resources)
    list(APPEND embedded ${resource} ${PROJECT_SOURCE_DIR}/${resource})
endforeach()
warpglass_embed(warpglass_scenes ${embedded})
