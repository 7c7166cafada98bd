#pragma once

#include "engine/test_card.hpp"

namespace warpglass {

// The mode in which this device carries this payload fastest, by a measurement of about 0.1 s.
Mode fastest_mode(Interop& interop, Size picture, Payload payload);

// The same for a payload like the running scene's outputs.
Mode fastest_mode(Engine& engine);

// Options for another Interop on the same device, which never falls back and never prints.
InteropOptions strict_options(Device device, std::optional<Mode> mode = std::nullopt);

}  // namespace warpglass
