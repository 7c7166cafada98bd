include(${PROJECT_SOURCE_DIR}/third_party/googletest.cmake)
include(${PROJECT_SOURCE_DIR}/third_party/rapidcheck.cmake)

function(warpglass_drop_property_tests list)
    foreach(source IN LISTS ${list})
        file(STRINGS ${source} uses_rapidcheck REGEX "^#include <rapidcheck")
        if(uses_rapidcheck)
            message(STATUS "Warpglass: RapidCheck was not found, so ${source} is left out")
            list(REMOVE_ITEM ${list} ${source})
        endif()
    endforeach()
    set(${list} ${${list}} PARENT_SCOPE)
endfunction()

function(warpglass_test_program target)
    warpglass_sources(sources ${ARGN})
    if(NOT rapidcheck_FOUND)
        warpglass_drop_property_tests(sources)
    endif()
    add_executable(${target} ${sources})
    warpglass_compile_options(${target})
    warpglass_join_by_folder(${target})
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
    target_link_libraries(${target} PRIVATE GTest::gtest_main $<TARGET_NAME_IF_EXISTS:rapidcheck>)
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    # Starting a process takes longer than most tests, so each runs a share of them. The count is odd because the tests
    # on the CPU and on CUDA alternate.
    set(shards 7)
    foreach(number RANGE 1 ${shards})
        math(EXPR index "${number} - 1")
        add_test(NAME ${target}_${number} COMMAND ${target})
        set_tests_properties(${target}_${number} PROPERTIES
            ENVIRONMENT "GTEST_TOTAL_SHARDS=${shards};GTEST_SHARD_INDEX=${index}")
    endforeach()
endfunction()

# These need no OpenGL.
warpglass_test_program(warpglass_compute_tests core compute kernels io feed web)
target_link_libraries(warpglass_compute_tests PRIVATE warpglass_web PNG::PNG JPEG::JPEG GTest::gmock)
target_compile_options(warpglass_compute_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)

set(mock_folder ${CMAKE_CURRENT_BINARY_DIR}/mock_libraries)
foreach(name IN ITEMS mock_compiler mock_builtins)
    add_library(${name} SHARED build/mock_library.cpp)
    set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${mock_folder})
    add_dependencies(warpglass_compute_tests ${name})
endforeach()
target_compile_definitions(warpglass_compute_tests PRIVATE WARPGLASS_MOCK_LIBRARY_DIR="${mock_folder}")

# These open a context with EGL; llvmpipe will do.
warpglass_layer(warpglass_test_support support)
target_include_directories(warpglass_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(warpglass_test_support PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O0>)
target_link_libraries(warpglass_test_support PUBLIC warpglass_app GTest::gtest)
warpglass_test_program(warpglass_gl_tests interop layers scenes engine bench control ui)
target_link_libraries(warpglass_gl_tests PRIVATE warpglass_test_support warpglass_imgui GTest::gmock)
file(STRINGS interop/allocations.cpp counted REGEX "^COUNT")
list(TRANSFORM counted REPLACE "^COUNT.([A-Za-z_]+),.*" "LINKER:--wrap=\\1")
target_link_options(warpglass_gl_tests PRIVATE ${counted})
# The wrappers share one signature, which a call through a pointer would be blamed for.
target_compile_options(warpglass_gl_tests PRIVATE $<$<COMPILE_LANG_AND_ID:CXX,Clang>:-fno-sanitize=function>)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/saved_states ${PROJECT_BINARY_DIR}/saved_states SYMBOLIC)
target_compile_options(warpglass_gl_tests PRIVATE -O0) # optimising them costs more time than it saves

add_subdirectory(fuzz)

# These run the real program.
add_executable(warpglass_faulty app/faulty_main.cpp)
target_link_libraries(warpglass_faulty PRIVATE warpglass_test_support)
add_executable(warpglass_stamp_checker app/stamp_checker.cpp)
target_include_directories(warpglass_stamp_checker PRIVATE .)
target_link_libraries(warpglass_stamp_checker PRIVATE warpglass_feed fmt::fmt)
add_library(mock_driver SHARED app/mock_driver.cpp)
target_include_directories(mock_driver PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(mock_driver PRIVATE WARPGLASS_HAS_CUDA=0)
warpglass_compile_options(mock_driver)
set_target_properties(mock_driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/mock_driver)
add_executable(unwatched_call ${PROJECT_SOURCE_DIR}/benchmarks/unwatched_call.cpp)
target_link_libraries(unwatched_call PRIVATE warpglass::show)
foreach(target IN ITEMS warpglass_faulty warpglass_stamp_checker unwatched_call)
    warpglass_compile_options(${target})
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endforeach()
foreach(name IN ITEMS command_line window)
    add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/app/${name}_test.sh ${PROJECT_BINARY_DIR})
    # The longest tests start first, so that none is left to run by itself at the end.
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 COST 100)
endforeach()
# Another window could take its keys.
set_tests_properties(window PROPERTIES RESOURCE_LOCK display)

# These test the build itself.
add_test(NAME toolkit COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build/toolkit_test.sh ${PROJECT_BINARY_DIR})
set(compilers ${CMAKE_CXX_COMPILER})
if(WARPGLASS_HAS_CUDA)
    list(APPEND compilers ${CMAKE_CUDA_COMPILER})
    if(CMAKE_CUDA_HOST_COMPILER)
        list(APPEND compilers -ccbin ${CMAKE_CUDA_HOST_COMPILER})
    endif()
endif()
add_test(NAME header COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build/header_test.sh ${compilers})

# Programs outside could not link a library that was built with sanitizers.
if(NOT WARPGLASS_SANITIZE)
    set(options -DWARPGLASS_CUDA=${WARPGLASS_HAS_CUDA})
    if(WARPGLASS_HAS_CUDA)
        list(APPEND options -DCMAKE_CUDA_COMPILER=${CMAKE_CUDA_COMPILER} -DCMAKE_CUDA_ARCHITECTURES=75)
    endif()
    foreach(variable IN ITEMS CMAKE_TOOLCHAIN_FILE CMAKE_CUDA_HOST_COMPILER)
        if(${variable})
            list(APPEND options -D${variable}=${${variable}})
        endif()
    endforeach()
    add_test(NAME package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/package_test.sh ${PROJECT_BINARY_DIR} ${options})
    set_tests_properties(package PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 COST 200 RESOURCE_LOCK display)
endif()

# The package test builds these outside. This tells the linter how they compile.
if(NOT WARPGLASS_HAS_CUDA)
    warpglass_sources(outsiders ${PROJECT_SOURCE_DIR}/examples package)
    list(FILTER outsiders EXCLUDE REGEX "/d3d11_") # tests/d3d11 includes it, with the headers of Windows
    add_library(warpglass_outsiders OBJECT EXCLUDE_FROM_ALL ${outsiders})
    warpglass_compile_options(warpglass_outsiders)
    target_link_libraries(warpglass_outsiders PRIVATE warpglass::interop warpglass::show)
endif()
