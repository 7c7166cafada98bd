// What the built-in picture shows. The eye is on the lake and looks along z, with y up; lengths are in kilometres.
// On the screen, u and v are the slopes of a ray to the right and upwards. Colours are linear.
#pragma once

#include "core/vec3.hpp"

namespace warpglass::image {

struct Scenery {
    static constexpr float shore = 3;
    static constexpr float farthest = 15;

    unsigned seed;

    WARPGLASS_HD unsigned bits(int x, int y) const {
        unsigned mixed = static_cast<unsigned>(x) * 0x8da6b343U + static_cast<unsigned>(y) * 0xd8163841U + seed;
        mixed = (mixed ^ mixed >> 15) * 0x2c1b3c6dU;
        return (mixed ^ mixed >> 13) * 0x297a2d39U;
    }
    WARPGLASS_HD float chance(int x, int y) const { return static_cast<float>(bits(x, y) >> 8) * 0x1p-24F; }

    // floor() is a call on the CPU.
    WARPGLASS_HD static int cell(float at) { return static_cast<int>(at) - (at < 0 ? 1 : 0); }

    // Gradient noise, from about -1 to 1.
    WARPGLASS_HD float noise(float x, float y) const {
        const int left = cell(x), top = cell(y);
        x -= static_cast<float>(left);
        y -= static_cast<float>(top);
        const auto corner = [&](int i, int j) {
            const unsigned slope = bits(left + i, top + j);
            return (static_cast<float>(slope >> 24) - 127.5F) * (x - static_cast<float>(i)) +
                   (static_cast<float>(slope >> 16 & 255) - 127.5F) * (y - static_cast<float>(j));
        };
        const float across = x * x * (3 - 2 * x);
        return mix(mix(corner(0, 0), corner(1, 0), across), mix(corner(0, 1), corner(1, 1), across),
                   y * y * (3 - 2 * y)) /
               64;
    }

    // Each octave is twice as fine, and turned so that no grid shows.
    WARPGLASS_HD static void next_octave(float& x, float& y) {
        const float turned = 1.6F * x - 1.2F * y + 17.3F;
        y = 1.2F * x + 1.6F * y + 5.1F;
        x = turned;
    }

    WARPGLASS_HD float billows(float x, float y, int octaves) const {
        float sum = 0, size = 0.5F;
        for (int i = 0; i < octaves; ++i, size *= 0.55F, next_octave(x, y)) sum += size * noise(x, y);
        return sum;
    }

    WARPGLASS_HD static float peak(float x, float z, float radius) {
        const float rise = max(1 - std::sqrt(x * x + z * z) / radius, 0);
        return rise * (0.35F + 0.65F * rise);
    }

    // Folded noise makes the ridges, and each octave is roughest on the crests of the last.
    WARPGLASS_HD float height(float x, float z, int octaves) const {
        const float massif = max(max(3.7F * peak(x - 0.9F, z - 10, 4.6F), 2.7F * peak(x + 2.3F, z - 11.5F, 4.2F)),
                                 max(2.5F * peak(x - 4.3F, z - 9, 4), 2.2F * peak(x + 6.6F, z - 13, 4.5F)));
        const float foothills = 1.1F * peak(x + 4, z - 5, 3.6F) + 0.9F * peak(x - 4, z - 5.2F, 3.2F);
        const float bulk = (massif + foothills + 0.12F) * smoothstep(shore, shore + 1.5F, z);
        float sum = 0, size = 0.5F, crest = 1;
        x *= 0.55F;
        z *= 0.55F;
        for (int i = 0; i < octaves; ++i, size *= 0.47F, next_octave(x, z)) {
            const float ridge = 1 - std::abs(noise(x, z));
            sum += size * crest * (ridge * ridge - 0.45F);
            crest = 0.45F + 0.6F * ridge;
        }
        return bulk * 0.93F + sum * min(bulk * 1.3F, 1.15F);
    }

    WARPGLASS_HD static Vec3 clear_sky(float u, float v) {
        const float sunward = smoothstep(0.8F, -0.9F, u);
        const Vec3 low = mix(Vec3{0.85F, 0.33F, 0.36F}, Vec3{2.1F, 0.95F, 0.28F}, sunward);
        const Vec3 middle = mix(Vec3{0.16F, 0.15F, 0.42F}, Vec3{0.55F, 0.34F, 0.46F}, sunward);
        return mix(mix(low, middle, smoothstep(0, 0.3F, v)), Vec3{0.025F, 0.065F, 0.23F},
                   smoothstep(0.1F, 0.56F, v + 0.06F * u));
    }

    // A sheet of cloud glows on the side where it thins towards the sun.
    WARPGLASS_HD Vec3 sky(float u, float v) const {
        const float distance = 1 / (v + 0.1F);
        const float x = u * distance * 0.9F + 40, z = distance * 1.7F + u;
        const float swirl = 0.35F * noise(x * 1.3F, z * 1.3F);
        const float depth = billows(x + swirl, z - swirl, 7);
        const float lit = smoothstep(-0.22F, 0.2F, depth - billows(x + swirl - 0.1F, z - swirl + 0.14F, 3));
        const Vec3 glow =
            mix(Vec3{1.05F, 0.27F, 0.3F}, Vec3{2.2F, 0.75F, 0.25F}, smoothstep(0.6F, -0.5F, u + 1.5F * v - 0.3F));
        const Vec3 clear = clear_sky(u, v);
        const Vec3 cloud = mix(clear * 0.45F + Vec3{0.05F, 0.02F, 0.05F}, glow, lit * lit);
        return mix(clear, cloud, 0.9F * smoothstep(-0.02F, 0.4F, depth) * smoothstep(0.03F, 0.2F, v));
    }

    // Only the heights still see the sun.
    WARPGLASS_HD Vec3 land(float u, float v, float z) const {
        const float x = u * z, y = v * z, nudge = 0.0007F * z;
        const float here = height(x, z, 8);
        const Vec3 normal = normalize({here - height(x + nudge, z, 8), nudge, here - height(x, z + nudge, 8)});
        const Vec3 sun{-0.93F, 0.2F, -0.31F};
        float sunlight = max(dot(normal, sun), 0) * smoothstep(0.45F, 1.7F, y);
        for (float away = 0.15F; away < 5 && sunlight > 0; away *= 1.7F)
            sunlight *=
                smoothstep(-0.12F, 0.04F, (here + sun.y * away - height(x + sun.x * away, z + sun.z * away, 4)) / away);

        const float mottle = noise(x * 9, z * 5 + y * 9);
        const float snow = smoothstep(0.42F, 0.56F, normal.y + 0.1F * mottle + min(0.55F * (y - 1.25F), 0.03F));
        const Vec3 bare =
            mix(Vec3{0.025F, 0.06F, 0.045F}, Vec3{0.2F, 0.16F, 0.16F}, smoothstep(0.4F, 0.9F, y + 0.15F * mottle));
        const Vec3 light = Vec3{3.9F, 1.25F, 0.42F} * sunlight +
                           Vec3{0.11F, 0.15F, 0.36F} * (0.45F + 0.55F * normal.y - 0.25F * normal.x);
        const Vec3 colour = mix(bare, Vec3{0.9F, 0.9F, 0.95F}, snow) * light;

        const float haze = 1 - std::exp(-z * z * 0.013F * std::exp(-y * 1.5F) - 0.008F * z);
        const Vec3 air = mix(Vec3{0.13F, 0.15F, 0.36F}, Vec3{0.75F, 0.36F, 0.34F}, smoothstep(0.15F, -0.9F, u));
        return mix(colour, air, haze);
    }

    // How much of a pixel a row of firs covers. They stand `tall` high at most, and `pixel` is its size.
    WARPGLASS_HD float firs(float u, float v, float tall, int row, float pixel) const {
        const float spacing = 0.2F * tall;
        float cover = 0;
        for (int tree = cell(u / spacing) - 1; v < tall && tree <= cell(u / spacing) + 1; ++tree) {
            const float trunk = (static_cast<float>(tree) + chance(tree, row)) * spacing;
            const float stand = smoothstep(1.5F * tall, 4.2F * tall,
                                           std::abs(trunk + 0.03F) + 0.08F * noise(trunk * 7, static_cast<float>(row)));
            const float below_top = tall * stand * (0.5F + 0.5F * chance(tree, row + 1)) - v;
            if (below_top < 0) continue;
            const float out = std::abs(u - trunk);
            const float boughs = noise((below_top - 0.45F * out) / tall * 48, trunk * 900 + (u - trunk) / tall * 22);
            cover = max(cover, clamp((below_top * (0.17F + 0.13F * boughs) - out) / pixel + 0.5F, 0.0F, 1.0F));
        }
        return cover;
    }

    // Mist lies on the water, between rows of trees that are darker the nearer they stand.
    WARPGLASS_HD Vec3 with_shore(Vec3 colour, float u, float v, float pixel) const {
        constexpr float tallest = 0.19F;
        if (v > tallest) return colour;
        const Vec3 mist = mix(Vec3{0.3F, 0.27F, 0.5F}, Vec3{1.1F, 0.55F, 0.42F}, smoothstep(0.4F, -0.8F, u));
        const float wisps = std::exp(-v * 42) * clamp(0.7F + billows(u * 5, v * 45, 3), 0.0F, 1.0F);
        float tall = tallest / 8, pale = 0.3F;
        for (int row = 0; row < 4; ++row, tall *= 2, pale *= 0.42F) {
            colour = mix(colour, mist, wisps * pale * 2.4F);
            colour =
                mix(colour, mix(Vec3{0.003F, 0.008F, 0.014F}, mist, pale - 0.018F), firs(u, v, tall, 2 * row, pixel));
        }
        return colour;
    }
};

}  // namespace warpglass::image
