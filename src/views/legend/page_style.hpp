// How a picture of data looks apart from the data: its ground, its inks and the size of its text.
#pragma once

#include <algorithm>
#include <cmath>
#include <glm/vec4.hpp>

#include "kernels/values/colour_maps.hpp"

namespace warpglass {

// sRGB and opacity, from 0 to 1.
using Ink = glm::vec4;

inline Ink ink_of(Vec3 colour, float opacity = 1) {
    return {colour.x, colour.y, colour.z, opacity};
}

// White or nearly black, whichever stands out from a colour.
inline Vec3 contrast_to(Vec3 colour) {
    return dot(colour, {0.2126F, 0.7152F, 0.0722F}) > 0.56F ? Vec3{0.08F, 0.09F, 0.12F} : Vec3{1, 1, 1};
}

struct Inks {
    Ink text, label, line, card, grid;
    Vec3 background, between_tiles;
};

enum class Theme { dark, light };

struct PageStyle {
    Theme theme = Theme::dark;
    // The picture is one of this fraction of its size, enlarged for print.
    float scale = 1;

    bool operator==(const PageStyle&) const = default;
    bool is_light() const { return theme == Theme::light; }

    const Inks& inks() const {
        static const Inks dark{{0.9F, 0.91F, 0.94F, 1},        {0.68F, 0.71F, 0.77F, 1}, {0.42F, 0.45F, 0.52F, 1},
                               {0.055F, 0.06F, 0.075F, 0.85F}, {1, 1, 1, 0.07F},         background_colour(),
                               {0.11F, 0.125F, 0.155F}};
        static const Inks light{{0.06F, 0.07F, 0.09F, 1},
                                {0.17F, 0.18F, 0.22F, 1},
                                {0.25F, 0.27F, 0.31F, 1},
                                {1, 1, 1, 0.85F},
                                {0, 0, 0, 0.1F},
                                {1, 1, 1},
                                {1, 1, 1}};
        return is_light() ? light : dark;
    }

    Size unscaled(Size picture) const {
        return {static_cast<int>(static_cast<float>(picture.width) / scale),
                static_cast<int>(static_cast<float>(picture.height) / scale)};
    }
    // The height of ordinary text in a picture of this size, in pixels. Legends measure everything by it.
    float text_size(Size picture) const {
        const auto [width, height] = unscaled(picture);
        return std::round(
            scale * std::round(std::clamp(static_cast<float>(std::min(height, width * 3 / 4)) / 54, 11.0F, 128.0F)));
    }
    // In such a picture, axes and colour bars give only their ends.
    bool is_small(Size picture) const {
        return unscaled(picture).width < 320 || unscaled(picture).height < (is_light() ? 130 : 200);
    }
    bool has_room_for_brief_legend(Size picture) const {
        return unscaled(picture).width >= 120 && unscaled(picture).height >= 72;
    }
};

}  // namespace warpglass
