#include "kernels/volume/launch_size.hpp"

#include <gtest/gtest.h>

namespace warpglass::volume {
namespace {

TEST(LaunchSize, FollowsTheCard) {
    const DeviceInfo h100{.name = "H100", .multiprocessors = 132, .clock_mhz = 1980};
    const DeviceInfo laptop{.name = "GTX 1650", .multiprocessors = 14, .clock_mhz = 1485};
    EXPECT_FLOAT_EQ(samples_per_launch(h100), 4e9F);
    EXPECT_NEAR(samples_per_launch(h100) / samples_per_launch(laptop), 12.6, 0.1);
    EXPECT_FLOAT_EQ(samples_per_launch(Device().info()), 4e9F);
}

}  // namespace
}  // namespace warpglass::volume
