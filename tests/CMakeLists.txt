include(${PROJECT_SOURCE_DIR}/third_party/googletest.cmake)
include(${PROJECT_SOURCE_DIR}/third_party/rapidcheck.cmake)
include(GoogleTest)

function(warpglass_test_program target)
    warpglass_sources(sources ${ARGN})
    add_executable(${target} ${sources})
    warpglass_compile_options(${target})
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    # Optimising test bodies costs more time than it saves.
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)
    target_link_libraries(${target} PRIVATE GTest::gtest_main rapidcheck)
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

# These need no OpenGL.
warpglass_test_program(warpglass_compute_tests compute kernels)
target_link_libraries(warpglass_compute_tests PRIVATE warpglass_scenes)

# These open a context with EGL; llvmpipe will do.
warpglass_test_program(warpglass_gl_tests support interop scenes engine)
target_link_libraries(warpglass_gl_tests PRIVATE warpglass_app)
