#include "platform/shared_library.hpp"

#include <dlfcn.h>
#include <gtest/gtest.h>

#include <filesystem>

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

}  // namespace
}  // namespace warpglass
