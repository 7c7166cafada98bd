// Colours here are sRGB, from 0 to 1, as a display takes them.
#pragma once

#include "core/rounding.hpp"
#include "kernels/values/value_scale.hpp"
#include "warpglass/compute/texture.hpp"

namespace warpglass {

// `none` keeps a picture's own colours, and is grey for a scalar. `automatic` lets the view choose.
enum class ColourMap {
    automatic,
    viridis,
    magma,
    turbo,
    cyclic,
    diverging,
    grey,
    ember,
    lagoon,
    plasma,
    inferno,
    cividis,
    twilight,
    coolwarm,
    red_blue,
    red_yellow_blue,
    spectral,
    seismic,
    blue_white_red,
    blues,
    greens,
    reds,
    hot,
    bone,
    jet,
    hsv,
    none
};

// The place is from 0 to 1.
Vec3 map_colour(ColourMap map, float place);
// Row n is ColourMap n. Along x the centres of the first and the last texel lie at 0 and 1.
Texture2D<float4> make_colour_maps(const Stream& stream);

// Label 0 is clear, and labels that are near in number are far apart in hue.
uchar4 label_colour(std::uint32_t label);

WARPGLASS_HD uchar4 to_pixel(Vec3 colour) {
    return {to_byte(colour.x * 255), to_byte(colour.y * 255), to_byte(colour.z * 255), 255};
}

WARPGLASS_HD Vec3 from_pixel(uchar4 pixel) {
    return Vec3{static_cast<float>(pixel.x), static_cast<float>(pixel.y), static_cast<float>(pixel.z)} * (1.0F / 255);
}

// From 0xRRGGBB.
WARPGLASS_HD Vec3 from_rgb(std::uint32_t rgb) {
    return Vec3{static_cast<float>(rgb >> 16 & 255), static_cast<float>(rgb >> 8 & 255),
                static_cast<float>(rgb & 255)} *
           (1.0F / 255);
}

// What views of data are drawn on, in the dark theme.
WARPGLASS_HD Vec3 background_colour() {
    return {0.055F, 0.06F, 0.075F};
}

WARPGLASS_HD float tone_at(float place, float gamma, bool is_reversed) {
    const float tone = gamma == 1 ? place : std::pow(place, 1 / gamma);
    return is_reversed ? 1 - tone : tone;
}

// All that a kernel needs to colour a value.
struct ColourScale {
    Rebase rebase;
    ValueScale scale;
    float gamma = 1;
    ColourMap map = ColourMap::viridis;
    Sampler2D<float4> maps;
    bool is_reversed = false;
    const Vec3* palette = nullptr;  // in place of the map: palette_size colours from tone 0 to tone 1

    float2 used_tones{0, 1};  // of the map

    static constexpr int palette_size = 1024;

    // From 0 to 1, through the window and the gamma.
    WARPGLASS_HD float tone(float working) const {
        return tone_at(clamp(scale.place(working), 0.0F, 1.0F), gamma, is_reversed);
    }

    WARPGLASS_HD Vec3 at_tone(float tone) const {
        if (palette != nullptr) return palette[rounded<int>(clamp(tone, 0.0F, 1.0F) * (palette_size - 1))];
        if (map == ColourMap::none) return {tone, tone, tone};
        const float4 mapped = maps(mix(used_tones.x, used_tones.y, tone), static_cast<float>(map) + 0.5F);
        return {mapped.x, mapped.y, mapped.z};
    }

    // No map holds these two colours, except that hsv comes near the first.
    WARPGLASS_HD static Vec3 nan_colour() { return {1, 0.1F, 0.85F}; }
    WARPGLASS_HD Vec3 infinity_colour() const {
        const bool has_cyan =
            map == ColourMap::turbo || map == ColourMap::cyclic || map == ColourMap::jet || map == ColourMap::hsv;
        return has_cyan ? Vec3{1, 1, 1} : Vec3{0, 1, 1};
    }

    WARPGLASS_HD Vec3 operator()(float working) const {
        if (is_finite(working)) return at_tone(tone(working));
        return is_nan(working) ? nan_colour() : infinity_colour();
    }
};

}  // namespace warpglass
