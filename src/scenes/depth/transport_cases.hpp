#pragma once

#include <vector>

#include "scenes/transport_case.hpp"

namespace warpglass::depth {

std::vector<TransportCase> transport_cases(Size picture);

}  // namespace warpglass::depth
