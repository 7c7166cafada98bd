#pragma once

#include <array>
#include <string>
#include <vector>

#include "core/vec3.hpp"

namespace warpglass::volume {

// Colour and opacity for each of a volume's values: straight lines between points, and level beyond the outer ones.
struct Transfer {
    static constexpr std::size_t max_points = 32;

    struct Point {
        float position = 0;             // 0 at the low end of the window and 1 at its high end
        std::array<float, 3> colour{};  // as displayed
        float opacity = 0;
    };

    std::vector<Point> points;  // one or more, in order of position

    // A preset's name, or POSITION:RRGGBB:OPACITY,... Throws InputError with the cause.
    static Transfer parse(const std::string& text);
    static std::vector<std::string> preset_names();

    std::string text() const;
    Point at(float position) const;
    Vec3 colour_at(float position) const {
        const auto [red, green, blue] = at(position).colour;
        return {red, green, blue};
    }
};

}  // namespace warpglass::volume
