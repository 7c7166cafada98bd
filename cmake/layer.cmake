# Sources are found by folder, so that adding a scene needs no change here.
# A .cu file compiles as C++ without a CUDA Toolkit, except *_cuda.cu, which is then left out.
function(warpglass_sources result)
    set(patterns)
    foreach(folder IN LISTS ARGN)
        list(APPEND patterns ${folder}/*.cpp ${folder}/*.cu)
    endforeach()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    list(FILTER sources EXCLUDE REGEX "/src/platform/host\\.cpp$") # the library has it
    if(NOT WARPGLASS_HAS_CUDA)
        list(FILTER sources EXCLUDE REGEX "_cuda\\.cu$")
        set(portable ${sources})
        list(FILTER portable INCLUDE REGEX "\\.cu$")
        set_source_files_properties(${portable} PROPERTIES LANGUAGE CXX)
    endif()
    set(${result} ${sources} PARENT_SCOPE)
endfunction()

function(warpglass_compile_options target)
    set_target_properties(${target} PROPERTIES
        CXX_STANDARD 20 CXX_EXTENSIONS OFF CUDA_RUNTIME_LIBRARY Static)
    # Without errno, square roots vectorise.
    set(host -Wall -Wextra -fno-math-errno)
    set(device --expt-relaxed-constexpr -Xfatbin=-compress-all)
    if(WARPGLASS_WERROR)
        list(APPEND host -Werror)
        list(APPEND device -Werror=all-warnings)
    endif()
    if(WARPGLASS_SANITIZE)
        set(sanitizers -fsanitize=address -fsanitize=undefined -fno-sanitize-recover=all)
        list(APPEND host ${sanitizers})
        target_link_options(${target} PRIVATE ${sanitizers})
    endif()
    list(JOIN host "," host_for_nvcc)
    target_compile_options(${target} PRIVATE
        "$<$<COMPILE_LANGUAGE:CXX>:${host};-Wpedantic>"
        "$<$<COMPILE_LANGUAGE:CUDA>:${device};-Xcompiler=${host_for_nvcc}>")
endfunction()

# Most of the time to compile or lint a file goes into its headers, so CI takes the C++ of a folder as one unit.
function(warpglass_join_by_folder target)
    if(NOT WARPGLASS_UNITY)
        return()
    endif()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    if(WARPGLASS_HAS_CUDA)
        list(FILTER sources EXCLUDE REGEX "\\.cu$")
    endif()
    foreach(source IN LISTS sources)
        file(RELATIVE_PATH relative ${PROJECT_SOURCE_DIR} ${source})
        string(REGEX MATCH "^(src/scenes/[^/]+/|src/views/[^/]+/|[^/]+/[^/]+/)" folder ${relative})
        string(MAKE_C_IDENTIFIER "${folder}" group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP "${group}")
    endforeach()
endfunction()

# A static library of everything in some folders.
function(warpglass_layer target)
    warpglass_sources(sources ${ARGN})
    add_library(${target} STATIC ${sources})
    warpglass_compile_options(${target})
    warpglass_join_by_folder(${target})
endfunction()
