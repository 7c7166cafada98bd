include(${PROJECT_SOURCE_DIR}/third_party/googletest.cmake)
include(${PROJECT_SOURCE_DIR}/third_party/rapidcheck.cmake)
include(GoogleTest)

function(warpglass_test_program target)
    warpglass_sources(sources ${ARGN})
    add_executable(${target} ${sources})
    warpglass_compile_options(${target})
    warpglass_join_by_folder(${target})
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${target} PRIVATE GTest::gtest_main rapidcheck)
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

# These need no OpenGL.
warpglass_test_program(warpglass_compute_tests compute kernels io)
target_link_libraries(warpglass_compute_tests PRIVATE warpglass_scenes PNG::PNG JPEG::JPEG)
target_compile_options(warpglass_compute_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>)

# These open a context with EGL; llvmpipe will do.
warpglass_layer(warpglass_test_support support)
target_include_directories(warpglass_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(warpglass_test_support PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
target_link_libraries(warpglass_test_support PUBLIC warpglass_app GTest::gtest)
warpglass_test_program(warpglass_gl_tests interop scenes engine bench control ui)
target_link_libraries(warpglass_gl_tests PRIVATE warpglass_test_support warpglass_imgui GTest::gmock)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/saved_states ${PROJECT_BINARY_DIR}/saved_states SYMBOLIC)
target_compile_options(warpglass_gl_tests PRIVATE -O0) # optimising them costs more time than it saves

add_subdirectory(fuzz)

# These run the real program.
add_executable(warpglass_faulty app/faulty_main.cpp)
warpglass_compile_options(warpglass_faulty)
set_target_properties(warpglass_faulty PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(warpglass_faulty PRIVATE warpglass_test_support)
foreach(name IN ITEMS command_line window)
    add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/app/${name}_test.sh ${PROJECT_BINARY_DIR})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 RUN_SERIAL ON)
endforeach()

# Programs outside could not link a library that was built with sanitizers.
if(NOT WARPGLASS_SANITIZE)
    set(options -DWARPGLASS_CUDA=${WARPGLASS_HAS_CUDA})
    if(WARPGLASS_HAS_CUDA)
        list(APPEND options -DCMAKE_CUDA_COMPILER=${CMAKE_CUDA_COMPILER} -DCMAKE_CUDA_ARCHITECTURES=75)
    endif()
    add_test(NAME package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/package_test.sh ${PROJECT_BINARY_DIR} ${options})
    set_tests_properties(package PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 RUN_SERIAL ON)
endif()

# The package test builds these outside. This tells the linter how they compile.
if(NOT WARPGLASS_HAS_CUDA)
    warpglass_sources(outsiders ${PROJECT_SOURCE_DIR}/examples package)
    add_library(warpglass_outsiders OBJECT EXCLUDE_FROM_ALL ${outsiders})
    warpglass_compile_options(warpglass_outsiders)
    target_link_libraries(warpglass_outsiders PRIVATE warpglass::interop)
endif()
