#pragma once

#include "kernels/field/shading.hpp"
#include "views/legend/overlay.hpp"

namespace warpglass {

// The colour of each direction, in the top right corner of an area. As on a field's axes, y points down.
inline void draw_hue_wheel(Overlay& overlay, Rect area) {
    constexpr int pieces = 60;
    const float em = overlay.em(), radius = 1.7F * em;
    const glm::vec2 centre{area.right - 4 * em, area.top + 3.2F * em};
    const auto angle_at = [](int piece) { return 6.2831853F * (static_cast<float>(piece) / pieces - 0.5F); };
    const auto rim_at = [&](int piece) {
        return centre + radius * glm::vec2(std::cos(angle_at(piece)), std::sin(angle_at(piece)));
    };
    overlay.fill(Rect::between(centre - 2.6F * em, centre + 3.4F * em), inks::card);
    for (int piece = 0; piece < pieces; ++piece) {
        const Vec3 colour = map_colour(ColourMap::cyclic, field::place_of_angle(angle_at(piece)));
        overlay.line(rim_at(piece), rim_at(piece + 1), 0.7F * em, {colour.x, colour.y, colour.z, 1});
    }
    overlay.text(centre + glm::vec2(2.75F * em, 0), "x", {{0.5F, 0.5F}});
    overlay.text(centre + glm::vec2(0, 2.65F * em), "y", {{0.5F, 0.5F}});
}

}  // namespace warpglass
