// How much of a picture one launch may trace. A long launch freezes the desktop, and the driver ends it at about 2 s.
#pragma once

#include "warpglass/compute/device.hpp"

namespace warpglass::volume {

// The samples that take about as long on this card as 4e9 do on an H100. Texture units bound the rate, and each
// multiprocessor has the same number. The CPU reports no clock and has no watchdog, so it takes the H100's figure.
inline float samples_per_launch(const DeviceInfo& device) {
    constexpr float h100_samples = 4e9F;
    constexpr float h100_multiprocessor_mhz = 132 * 1980;
    if (device.clock_mhz == 0) return h100_samples;
    return h100_samples * (static_cast<float>(device.multiprocessors * device.clock_mhz) / h100_multiprocessor_mhz);
}

}  // namespace warpglass::volume
