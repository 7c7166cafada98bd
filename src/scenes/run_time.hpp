#pragma once

#include "warpglass/compute/device.hpp"

namespace warpglass {

// Rough seconds for parallel work that takes so long on one server core, or on an H100 or H200.
double seconds_on(Device device, double on_one_core, double on_hopper);

// A card's rate of arithmetic as a share of theirs, in float and in double.
double float_rate_beside_hopper(const DeviceInfo& card);
double double_rate_beside_hopper(const DeviceInfo& card);

// To clear newly allocated memory. On the host the first touch of each page takes most of it.
double seconds_to_clear(Device device, std::size_t bytes);

}  // namespace warpglass
