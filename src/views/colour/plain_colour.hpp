// One colour for all points, triangles or curves.
#pragma once

#include "core/colour_text.hpp"
#include "core/input_error.hpp"
#include "core/vec3.hpp"
#include "state/settings.hpp"

namespace warpglass {

namespace keys {
inline constexpr Key<std::string> colour{"colour"};
}  // namespace keys

inline Parameter plain_colour_parameter() {
    return {
        .key = keys::colour,
        .label = "Colour",
        .kind = Parameter::Kind::text,
        .initial = "auto",
        .choices = {{"auto"}, {"white"}, {"red"}, {"orange"}, {"yellow"}, {"lime"}, {"cyan"}},
        .normalise =
            [](const std::string& text) {
                if (lower_case(text) == "auto" || parse_colour(text)) return lower_case(text);
                throw InputError("colour cannot be '" + text + "': it must be auto, or " + std::string(colour_forms));
            },
        .section = Parameter::Section::colour,
        .help = "One colour for all: " + std::string(colour_forms) + "."};
}

// Nothing for `auto`.
inline std::optional<Vec3> plain_colour(const Settings& settings) {
    const auto channels = parse_colour(settings[keys::colour]);
    return channels ? std::optional(Vec3{(*channels)[0], (*channels)[1], (*channels)[2]}) : std::nullopt;
}

}  // namespace warpglass
