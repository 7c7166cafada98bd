#include "platform/shared_library.hpp"

#include <dlfcn.h>
#include <gtest/gtest.h>

#include <filesystem>

#include "kernels/nvrtc/cuda_library.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass {
namespace {

// NVRTC opens its builtins by their bare name, as this test does.
TEST(SharedLibrary, MakesASiblingLoadableByName) {
    const std::filesystem::path folder = WARPGLASS_MOCK_LIBRARY_DIR;
    if (!std::filesystem::exists(folder)) GTEST_SKIP() << "the mock libraries are not on this machine";
    const SharedLibrary library(folder / "libmock_compiler.so");
    ASSERT_EQ(dlopen("libmock_builtins.so", RTLD_NOW), nullptr);
    library.preload_sibling("libmock_builtins.so");
    EXPECT_NE(dlopen("libmock_builtins.so", RTLD_NOW), nullptr);
    EXPECT_EQ(library.find<int()>("mock_version")(), 12);
    EXPECT_THROW(library.find<int()>("absent"), Error);
}

TEST(CudaLibrary, IsOfAVersionThatTheDriverRuns) {
    EXPECT_EQ(usable_cuda_majors({.driver = 12020, .runtime = 12080}), std::vector({12}));
    EXPECT_EQ(usable_cuda_majors({.driver = 13000, .runtime = 12080}), std::vector({12, 13}));
    EXPECT_EQ(usable_cuda_majors({.driver = 13000, .runtime = 13000}), std::vector({13, 12}));
    EXPECT_EQ(usable_cuda_majors({.driver = 0, .runtime = 12080}), std::vector({12, 13}));
}

TEST(CudaLibrary, NamesEachFileThatWouldDo) {
    try {
        load_cuda_library("absent", {.driver = 13000, .runtime = 12080});
        FAIL() << "there is no such library";
    } catch (const Error& error) {
        EXPECT_TRUE(std::string_view(error.what()).starts_with("libabsent.so.12 or libabsent.so.13 was not found"));
    }
}

}  // namespace
}  // namespace warpglass
