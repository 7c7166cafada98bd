// What surrounds a volume: a lamp, a sky, a glossy floor and a backdrop.
#pragma once

#include "kernels/volume/lattice.hpp"

namespace warpglass::volume {

constexpr float pi = 3.14159265F;

// Even over the sphere, for two numbers that are even from 0 to 1.
WARPGLASS_HD Vec3 on_sphere(float height, float turn) {
    const float z = 1 - 2 * height;
    const float level = std::sqrt(max(1 - z * z, 0));
    return {level * std::cos(2 * pi * turn), level * std::sin(2 * pi * turn), z};
}

struct StudioLighting {
    static constexpr float lamp_radius = 0.14F;  // radians
    static constexpr float pool_radius = 1.5F;   // of the light on the floor
    static constexpr float no_floor = 1e9F;

    Vec3 to_lamp{0, 0, 1};
    bool has_floor = false;
    float floor_height = 0;

    // The lamp's azimuth is in radians, from -y towards x.
    static StudioLighting around(Vec3 extent, float azimuth, bool has_floor) {
        return {{0.6F * std::sin(azimuth), -0.6F * std::cos(azimuth), 0.8F}, has_floor, -extent.z / 2};
    }

    // What a white surface gives back when it faces the lamp.
    WARPGLASS_HD static Vec3 lamp() { return {1.9F, 1.72F, 1.5F}; }
    // It lights the volume, but the eye sees the backdrop in its place.
    WARPGLASS_HD static Vec3 sky() { return {0.5F, 0.58F, 0.8F}; }
    WARPGLASS_HD static float sky_strength(Vec3 direction) { return 0.75F + 0.65F * direction.z; }
    WARPGLASS_HD static Vec3 backdrop() { return {0.0022F, 0.0036F, 0.0075F}; }

    // It cannot be seen from below.
    WARPGLASS_HD float floor_distance(const Ray& ray) const {
        if (!has_floor || ray.direction.z > -1e-6F || ray.origin.z < floor_height) return no_floor;
        return (floor_height - ray.origin.z) / ray.direction.z;
    }
    WARPGLASS_HD static Vec3 floor_colour(Vec3 place) {
        const float lit = max(1 - (place.x * place.x + place.y * place.y) / (pool_radius * pool_radius), 0);
        return Vec3{0.006F, 0.022F, 0.034F} * (lit * lit * lit);
    }
    WARPGLASS_HD static float floor_gloss(Vec3 direction) {
        const float grazing = 1 + direction.z;
        return 0.05F + 0.4F * grazing * grazing * grazing;
    }
    WARPGLASS_HD static Vec3 mirrored(Vec3 direction) { return {direction.x, direction.y, -direction.z}; }
};

// To a gamma of 2. The dither, from 0 to 1, keeps bands out of the dark.
WARPGLASS_HD uchar4 encode(Vec3 colour, float dither) {
    const auto channel = [&](float part) {
        return static_cast<unsigned char>(min(std::sqrt(max(part, 0)) * 255 + dither, 255));
    };
    return {channel(colour.x), channel(colour.y), channel(colour.z), 255};
}

// Rolls the highlights off first.
WARPGLASS_HD uchar4 tone_map(Vec3 light, float dither) {
    const auto shoulder = [](float part) { return part * inverse_root(1 + part * part); };
    return encode({shoulder(light.x), shoulder(light.y), shoulder(light.z)}, dither);
}

}  // namespace warpglass::volume
