// From linear light to the values that a display takes, both from 0 to 1.
#pragma once

#include <cmath>

#include "warpglass/compute/types.hpp"

namespace warpglass {

WARPGLASS_HD float encode_srgb(float light) {
    return light < 0.0031308F ? 12.92F * light : 1.055F * std::pow(light, 1 / 2.4F) - 0.055F;
}

// A gamma of 2, which is within 0.04 of that and costs one instruction. shaders/common/srgb.glsl has the same.
WARPGLASS_HD float encode_srgb_fast(float light) {
    return std::sqrt(light);
}

}  // namespace warpglass
