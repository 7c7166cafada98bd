// From the values of a field to colours.
#pragma once

#include "kernels/field/sampling.hpp"
#include "kernels/values/colour_maps.hpp"

namespace warpglass::field {

// What is shown of a vector.
enum class VectorPart { magnitude, x, y, phase, hue };
enum class Highlight { none, clipped, threshold };

// Where the hue of a direction lies along the cyclic map. The angle is in radians.
WARPGLASS_HD float place_of_angle(float angle) {
    return angle * 0.15915494F + 0.5F;
}

struct Shading {
    LevelSampler values;
    ColourScale colours;
    VectorPart part = VectorPart::magnitude;  // Only phase and hue matter here, and they need Form::direction.
    float opaque = 1;                         // the alpha that hides what is behind
    Highlight highlight = Highlight::none;
    float threshold = 0;  // as a working value
    float tint_opacity = 0;

    // The working value that a colour map or a height follows.
    WARPGLASS_HD float level(Vec3 value) const {
        if (part == VectorPart::hue || !is_finite(value.z)) return value.z;
        if (part == VectorPart::phase) return colours.rebase.to_working(std::atan2(value.y, value.x));
        return value.y + 0.2126F * (value.x - value.y) + 0.0722F * (value.z - value.y);  // luma, and exact for grey
    }

    // Colour and alpha from 0 to 1.
    WARPGLASS_HD Vec4 operator()(Vec4 sampled) const {
        Vec3 value = sampled.xyz;
        if (!is_finite_colour(value)) {
            const bool has_nan = is_nan(value.x) || is_nan(value.y) || is_nan(value.z);
            return {has_nan ? ColourScale::nan_colour() : colours.infinity_colour(), 1};
        }
        const float grey = level(value);
        if (part >= VectorPart::phase) value = {grey, grey, grey};
        Vec3 colour;
        if (part == VectorPart::hue) {
            ColourScale wheel = colours;
            wheel.map = ColourMap::cyclic;
            colour = wheel.at_tone(place_of_angle(std::atan2(sampled.xyz.y, sampled.xyz.x))) * colours.tone(grey);
        } else if (colours.map == ColourMap::none) {
            colour = {colours.tone(value.x), colours.tone(value.y), colours.tone(value.z)};
        } else {
            colour = colours.at_tone(colours.tone(grey));
        }
        return {highlighted(value, grey, colour), clamp(sampled.w / opaque, 0.0F, 1.0F)};
    }

private:
    WARPGLASS_HD Vec3 highlighted(Vec3 value, float grey, Vec3 colour) const {
        if (highlight == Highlight::threshold && grey >= threshold)
            return mix(colour, Vec3{0.1F, 1, 0.45F}, tint_opacity);
        if (highlight != Highlight::clipped) return colour;
        const Vec3 place{colours.scale.place(value.x), colours.scale.place(value.y), colours.scale.place(value.z)};
        if (max(max(place.x, place.y), place.z) >= 1) return mix(colour, Vec3{1, 0, 0.1F}, tint_opacity);
        if (min(min(place.x, place.y), place.z) <= 0) return mix(colour, Vec3{0, 0.4F, 1}, tint_opacity);
        return colour;
    }
};

// Tints from RGBA bytes, over the field.
struct Mask {
    LevelSampler colours;
    float opacity = 0;  // 0 for no mask

    WARPGLASS_HD Vec4 over(Vec4 shown, float x, float y) const {
        if (opacity == 0) return shown;
        const Vec4 tint = colours(x, y);
        return blend(shown, {tint.xyz * (1.0F / 255), 1}, tint.w / 255 * opacity);
    }
};

}  // namespace warpglass::field
