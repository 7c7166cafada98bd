#pragma once

#include "engine/test_card.hpp"

namespace warpglass {

// The mode in which this device carries this payload fastest, by a measurement of about 0.1 s.
Mode fastest_mode(Interop& interop, Size picture, Payload payload);

// A payload of the same size as a scene's outputs, and of the kind that most of them are.
Payload payload_of(Scene& scene);

// The fastest mode for the running scene.
Mode fastest_mode(Engine& engine);

// Options for another Interop on the same device, which never falls back and never prints.
InteropOptions strict_options(Device device, std::optional<Mode> mode = std::nullopt);

std::vector<Mode> available_modes(Interop& interop);

}  // namespace warpglass
