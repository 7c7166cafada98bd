#pragma once

#include "state/settings.hpp"

namespace warpglass {

// KEY=VALUE or NAME/KEY=VALUE texts, with matplotlib's spellings turned into our own. A scene keeps those of its own
// keys that are spelt like them, as a live kernel's `alpha` may be. For the scene of arrays, pass null.
std::vector<std::string> respelt(std::span<const std::string> assignments, const Settings* scene);

}  // namespace warpglass
