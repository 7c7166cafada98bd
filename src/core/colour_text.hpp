// Colours as matplotlib's users write them.
#pragma once

#include <array>
#include <cstdint>

#include "core/text.hpp"

namespace warpglass {

// sRGB from 0 to 1, of a common name, C0 to C9, #RRGGBB, or R,G,B from 0 to 1.
inline std::optional<std::array<float, 3>> parse_colour(std::string_view given) {
    struct Named {
        std::string_view name;
        std::uint32_t rgb;
        std::string_view short_name{};
    };
    static constexpr Named named[]{{"white", 0xffffff, "w"},
                                   {"black", 0x000000, "k"},
                                   {"red", 0xff0000, "r"},
                                   {"green", 0x008000, "g"},
                                   {"blue", 0x0000ff, "b"},
                                   {"cyan", 0x00ffff, "c"},
                                   {"magenta", 0xff00ff, "m"},
                                   {"yellow", 0xffff00, "y"},
                                   {"grey", 0x808080, "gray"},
                                   {"orange", 0xffa500},
                                   {"purple", 0x800080},
                                   {"brown", 0xa52a2a},
                                   {"pink", 0xffc0cb},
                                   {"lime", 0x00ff00},
                                   {"gold", 0xffd700},
                                   {"tab:blue", 0x1f77b4, "c0"},
                                   {"tab:orange", 0xff7f0e, "c1"},
                                   {"tab:green", 0x2ca02c, "c2"},
                                   {"tab:red", 0xd62728, "c3"},
                                   {"tab:purple", 0x9467bd, "c4"},
                                   {"tab:brown", 0x8c564b, "c5"},
                                   {"tab:pink", 0xe377c2, "c6"},
                                   {"tab:gray", 0x7f7f7f, "c7"},
                                   {"tab:olive", 0xbcbd22, "c8"},
                                   {"tab:cyan", 0x17becf, "c9"}};
    const auto channels_of = [](std::uint32_t rgb) {
        const auto channel = [rgb](int shift) { return static_cast<float>(rgb >> shift & 255) / 255; };
        return std::array{channel(16), channel(8), channel(0)};
    };
    const std::string text = lower_case(given);
    for (const Named& colour : named) {
        if (text == colour.name || (!text.empty() && text == colour.short_name)) return channels_of(colour.rgb);
    }
    if (std::uint32_t rgb = 0; text.size() == 7 && text[0] == '#') {
        const char* end = text.data() + text.size();
        return std::from_chars(text.data() + 1, end, rgb, 16).ptr == end ? std::optional(channels_of(rgb))
                                                                         : std::nullopt;
    }
    const std::vector<double> numbers = parse_number_list(text).value_or(std::vector<double>{});
    if (numbers.size() != 3 || std::ranges::min(numbers) < 0 || std::ranges::max(numbers) > 1) return std::nullopt;
    return std::array{static_cast<float>(numbers[0]), static_cast<float>(numbers[1]), static_cast<float>(numbers[2])};
}

inline constexpr std::string_view colour_forms = "a name such as white or C1, #RRGGBB, or R,G,B from 0 to 1";

}  // namespace warpglass
