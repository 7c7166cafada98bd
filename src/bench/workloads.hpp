#pragma once

#include "bench/case.hpp"
#include "engine/test_card.hpp"

namespace warpglass::bench {

inline constexpr Size bench_picture{1920, 1080};

// Whole frames of one scene in each mode. The variants share the scene, and must agree on its outputs.
std::vector<Variant> scene_variants(Device device, std::span<const Mode> modes,
                                    const std::function<SceneSetup()>& setup, Size picture,
                                    std::shared_ptr<const SceneState> state = nullptr);

Variant transport_variant(Device device, Mode mode, Payload payload);
// Map a PBO or VBO, run the kernel, unmap, copy the PBO to a texture, draw.
Variant textbook_variant(Device device, Payload payload);
Variant transport_variant(Device device, Mode mode, const TransportCase& transport);
Variant kernel_variant(Device device, const KernelCase& kernel);

// Throws Error unless these are the payload's test pattern for this stamp.
std::string check_test_pattern(Payload payload, unsigned stamp, std::span<const std::byte> seen);

}  // namespace warpglass::bench
