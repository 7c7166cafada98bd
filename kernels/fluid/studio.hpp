// The room around the tank. Here lengths are in tank widths, and the floor is at y = 0.
#pragma once

#include "core/vec3.hpp"

namespace warpglass::fluid {

// Where the tank stands in the room.
struct Pose {
    Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};  // its axes
    Vec3 corner;
    float width = 1;  // in spacings

    WARPGLASS_HD Vec3 turn_to_room(Vec3 v) const { return x * v.x + y * v.y + z * v.z; }
    WARPGLASS_HD Vec3 turn_to_tank(Vec3 v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
    WARPGLASS_HD Ray to_room(const Ray& ray) const {
        return {corner + turn_to_room(ray.origin) * (1 / width), turn_to_room(ray.direction)};
    }
    WARPGLASS_HD Ray to_tank(const Ray& ray) const {
        return {turn_to_tank(ray.origin - corner) * width, turn_to_tank(ray.direction)};
    }
};

WARPGLASS_HD Vec3 to_lamp() {
    return {-0.34F, 0.86F, -0.3805F};
}

// Covers the part of the floor that the tank can shade.
struct FloorMap {
    static constexpr float half_length = 2.25F, half_width = 1.75F;

    float density;  // texels to a unit of length
    Size size;

    WARPGLASS_HD Vec3 place_of(int x, int y) const {
        return {static_cast<float>(x) / density - half_length, 0, static_cast<float>(y) / density - half_width};
    }

    // Calls visit(texel, weight) for the four texels around a place, unless it lies off the map.
    template <class Visit>
    WARPGLASS_HD void around(Vec3 place, const Visit& visit) const {
        const float u = (place.x + half_length) * density, v = (place.z + half_width) * density;
        if (!(u >= 0 && v >= 0 && u < static_cast<float>(size.width - 1) && v < static_cast<float>(size.height - 1))) {
            return;
        }
        const int x = static_cast<int>(u), y = static_cast<int>(v);
        const float right = u - static_cast<float>(x), up = v - static_cast<float>(y);
        const int texel = y * size.width + x;
        visit(texel, (1 - right) * (1 - up));
        visit(texel + 1, right * (1 - up));
        visit(texel + size.width, (1 - right) * up);
        visit(texel + size.width + 1, right * up);
    }
};

struct TankLighting {
    FloorMap map;
    const Vec4* lamplight;  // what the water adds to the lamp's light on the floor: -1 in full shadow

    // `blur` is the width of a pixel's beam at the ray's origin, which then widens by `spread`.
    WARPGLASS_HD Vec3 radiance(const Ray& ray, float blur, float spread) const {
        if (ray.direction.y > -1e-3F) return ceiling(ray.direction);
        const float distance = max(ray.origin.y, 0) / -ray.direction.y;
        const Vec3 place = ray.at(distance);
        const float squared = 0.6F * place.x * place.x + place.z * place.z;
        if (squared > 64) return backdrop();
        Vec3 lamp{1, 1, 1};
        map.around(place, [&](int texel, float weight) { lamp += lamplight[texel].xyz * weight; });
        const Vec3 light = lamp * Vec3{0.92F, 0.88F, 0.8F} + Vec3{0.1F, 0.17F, 0.28F};
        const float falloff = 1 / (1 + 0.7F * squared + 1.1F * squared * squared);
        const float footprint = (blur + spread * distance) * inverse_root(-ray.direction.y);
        return mix(backdrop(), light * tiles(place, footprint), falloff * smoothstep(64, 9, squared));
    }

private:
    WARPGLASS_HD static Vec3 backdrop() { return {0.006F, 0.015F, 0.036F}; }

    // A glow overhead, the lamp, and two long soft boxes that show the water's shape.
    WARPGLASS_HD static Vec3 ceiling(Vec3 direction) {
        const float behind = smoothstep(0.55F, 0.6F, direction.y) * smoothstep(0.75F, 0.68F, direction.y) *
                             smoothstep(-0.45F, -0.6F, direction.z);
        const float beside = smoothstep(0.2F, 0.3F, direction.y) * smoothstep(0.75F, 0.85F, direction.x);
        const float lamp = smoothstep(0.975F, 0.992F, dot(direction, to_lamp()));
        return backdrop() + Vec3{0.3F, 0.6F, 1} * (1.2F * smoothstep(0.02F, 0.7F, direction.y)) +
               Vec3{0.9F, 0.97F, 1} * (6 * behind + 4 * beside) + Vec3{1, 0.93F, 0.8F} * (28 * lamp);
    }

    // A triangle wave steepened into a square one, as sharp as the footprint allows.
    WARPGLASS_HD static float tiles(Vec3 place, float footprint) {
        constexpr float period = 0.25F;
        const float sharpness = period / (footprint + 1e-4F);
        const auto stripe = [&](float along) {
            const float cycles = along / period + 64.25F;
            const float triangle = std::fabs(cycles - static_cast<float>(static_cast<int>(cycles)) - 0.5F) - 0.25F;
            return clamp(2 * triangle * sharpness, -1.0F, 1.0F);
        };
        return 0.74F + 0.1F * stripe(place.x) * stripe(place.z);
    }
};

}  // namespace warpglass::fluid
