# Each NAME_fuzz.cpp is a libFuzzer target:
#
#   CXX=clang++ cmake -B build-fuzz -DWARPGLASS_FUZZ=ON -DWARPGLASS_CUDA=OFF
#   cmake --build build-fuzz --target npy_fuzz && build-fuzz/npy_fuzz -max_total_time=120 CORPUS-FOLDER
option(WARPGLASS_FUZZ "Build the libFuzzer targets, which need clang" OFF)
file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzz.cpp)
include_directories(${PROJECT_SOURCE_DIR}/tests)
set_source_files_properties(scene_state_fuzz.cpp PROPERTIES
    COMPILE_DEFINITIONS WARPGLASS_SAVED_STATES="${PROJECT_SOURCE_DIR}/tests/saved_states")

if(NOT WARPGLASS_FUZZ)
    # This tells scripts/lint how they compile, so that they cannot go stale.
    add_library(warpglass_fuzzers OBJECT EXCLUDE_FROM_ALL ${fuzzers})
    warpglass_compile_options(warpglass_fuzzers)
    target_link_libraries(warpglass_fuzzers PRIVATE warpglass_app)
    return()
endif()

foreach(library IN ITEMS warpglass_io warpglass_interop)
    target_compile_options(${library} PUBLIC -g -UNDEBUG -fsanitize=address,undefined -fno-sanitize-recover=all)
    target_link_options(${library} PUBLIC -fsanitize=address,undefined)
endforeach()
target_compile_options(warpglass_io PUBLIC -fsanitize=fuzzer-no-link)
target_compile_options(warpglass_feed PRIVATE -fsanitize=fuzzer-no-link)
target_compile_options(warpglass_web PRIVATE -fsanitize=fuzzer-no-link)

foreach(source IN LISTS fuzzers)
    cmake_path(GET source STEM target)
    add_executable(${target} ${source})
    warpglass_compile_options(${target})
    target_link_libraries(${target} PRIVATE warpglass_io)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
target_link_libraries(scene_state_fuzz PRIVATE warpglass_app)
target_link_libraries(program_message_fuzz PRIVATE warpglass_feed)
target_link_libraries(page_message_fuzz PRIVATE warpglass_web)
