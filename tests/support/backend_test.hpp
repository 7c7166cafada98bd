#pragma once

#include <gtest/gtest.h>

#include <optional>

#include "compute/cuda_api.hpp"
#include "warpglass/compute/stream.hpp"

#define SKIP_WITHOUT_CUDA()                                                                                       \
    if (const std::string reason = warpglass::why_cuda_is_unusable(warpglass::system_cuda(), 0); !reason.empty()) \
    GTEST_SKIP() << reason

// Runs a suite derived from BackendTest once on each back end.
#define ON_BOTH_BACKENDS(suite)                                                                           \
    INSTANTIATE_TEST_SUITE_P(, suite, testing::Values(warpglass::Backend::cpu, warpglass::Backend::cuda), \
                             [](const auto& test) { return std::string(name_of(test.param)); })

namespace warpglass {

class BackendTest : public testing::TestWithParam<Backend> {
protected:
    void SetUp() override {
        if (GetParam() == Backend::cuda) {
            SKIP_WITHOUT_CUDA();
        }
        stream_.emplace(GetParam() == Backend::cuda ? Device(*system_cuda(), 0) : Device());
    }

    const Stream& stream() const { return *stream_; }

private:
    std::optional<Stream> stream_;
};

}  // namespace warpglass
