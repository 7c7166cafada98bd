#include "error.hpp"

#include <algorithm>
#include <array>

namespace warpglass {

bool CudaError::sticky() const {
    constexpr std::array sticky_codes{226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911};
    return std::ranges::find(sticky_codes, code_) != sticky_codes.end();
}

}  // namespace warpglass
