#include "warpglass/compute/error.hpp"

#include <algorithm>
#include <array>

namespace warpglass {

bool is_sticky(const std::exception& error) {
    constexpr std::array sticky_codes{226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911};
    const auto* cuda_error = dynamic_cast<const CudaError*>(&error);
    return cuda_error != nullptr && std::ranges::find(sticky_codes, cuda_error->code()) != sticky_codes.end();
}

}  // namespace warpglass
