# The library warpglass::show, which a program links to be watched. It needs only the C++ standard library.
file(GLOB show_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/show/*.cpp)
add_library(warpglass_show STATIC ${show_sources})
add_library(warpglass::show ALIAS warpglass_show)
warpglass_compile_options(warpglass_show)
warpglass_join_by_folder(warpglass_show)
set_target_properties(warpglass_show PROPERTIES EXPORT_NAME show POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
target_include_directories(warpglass_show PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE src)
target_compile_definitions(warpglass_show PRIVATE WARPGLASS_HAS_CUDA=0)
# Each line of the kernels' PTX becomes a string, in a file that kernel_module.cpp includes.
set(check_ptx ${PROJECT_SOURCE_DIR}/src/show/check_kernels.ptx)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${check_ptx})
file(READ ${check_ptx} ptx)
string(REGEX REPLACE "([^\n]*)\n" "R\"(\\1)\",\n" ptx "${ptx}")
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/show/check_kernels.inc CONTENT "@ptx@" @ONLY)
target_include_directories(warpglass_show PRIVATE ${PROJECT_BINARY_DIR}/show)
# An unwatched call is to cost next to nothing in a program's debug build too.
target_compile_options(warpglass_show PRIVATE $<$<NOT:$<BOOL:${WARPGLASS_SANITIZE}>>:-O2>)
# A project that is only C would not link the C++ library by itself.
target_link_libraries(warpglass_show PRIVATE pthread ${CMAKE_DL_LIBS} INTERFACE $<$<LINK_LANGUAGE:C>:stdc++>
    $<$<LINK_LANGUAGE:C>:m>)

if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

# The Python package loads this with ctypes. It has its own C++ library, since an interpreter may bring an older one.
file(GLOB python_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/python/*.cpp)
add_library(warpglass_python MODULE ${python_sources} src/core/array_kind.cpp src/core/array_view.cpp
    src/core/element_type.cpp $<TARGET_OBJECTS:warpglass_show>)
target_include_directories(warpglass_python PRIVATE include src)
target_compile_definitions(warpglass_python PRIVATE WARPGLASS_HAS_CUDA=0)
warpglass_compile_options(warpglass_python)
set_target_properties(warpglass_python PROPERTIES CXX_VISIBILITY_PRESET hidden)
target_link_libraries(warpglass_python PRIVATE pthread ${CMAKE_DL_LIBS})
target_link_options(warpglass_python PRIVATE -static-libstdc++
    LINKER:--version-script=${PROJECT_SOURCE_DIR}/packaging/show.map)
