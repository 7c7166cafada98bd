// Finding the element nearest to the eye.
#pragma once

#include "core/vec3.hpp"
#include "kernels/values/ordered_bits.hpp"
#include "kernels/values/queries.hpp"

namespace warpglass {

// The greatest key belongs to the nearest element, and 0 to none. The depth is not negative.
WARPGLASS_HD std::uint64_t depth_key(float depth, std::uint32_t index) {
    return std::uint64_t{~bits_as<std::uint32_t>(depth)} << 32 | index;
}

WARPGLASS_HD float depth_of(std::uint64_t key) {
    return bits_as<float>(~static_cast<std::uint32_t>(key >> 32));
}

WARPGLASS_HD std::uint32_t index_of_heaviest(Vec3 weights, const std::uint32_t (&indices)[3]) {
    return weights.x >= max(weights.y, weights.z) ? indices[0] : weights.y >= weights.z ? indices[1] : indices[2];
}

// If the ray meets the triangle, on either side, offers the corner that is closest to that place.
WARPGLASS_HD void pick_corner(Ray ray, const Vec3 (&corners)[3], const std::uint32_t (&indices)[3],
                              std::uint64_t* nearest) {
    const Vec3 first = corners[1] - corners[0], second = corners[2] - corners[0], start = ray.origin - corners[0];
    const Vec3 across = cross(ray.direction, second), along = cross(start, first);
    const float scale = 1 / dot(first, across);
    const float u = dot(start, across) * scale, v = dot(ray.direction, along) * scale,
                distance = dot(second, along) * scale;
    if (!(u >= 0 && v >= 0 && u + v <= 1 && distance > 0)) return;
    atomic_max(nearest, depth_key(distance, index_of_heaviest({1 - u - v, u, v}, indices)));
}

class PickQuery : public Query<std::uint64_t> {
public:
    using Query::Query;

    // offer(key) queues the work that raises the key, which is on the device.
    template <class Offer>
    void request(const Offer& offer) {
        if (!is_idle()) return;
        on_device_.clear(stream_);
        offer(on_device_.data());
        send();
    }

    // Nothing if the last pick to arrive found no element below this count.
    std::optional<std::int64_t> index(std::int64_t count) {
        const std::uint64_t key = latest().value_or(0);
        const std::int64_t found = static_cast<std::uint32_t>(key);
        return key != 0 && found < count ? std::optional(found) : std::nullopt;
    }
};

}  // namespace warpglass
