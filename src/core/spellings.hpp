// matplotlib's spellings of parameters, which both a program's calls and --set take.
#pragma once

#include <span>
#include <utility>

#include "core/text.hpp"

namespace warpglass {

// Each key of matplotlib's, and then our own.
inline constexpr std::pair<std::string_view, std::string_view> other_spellings[]{
    {"cmap", "colour_map"}, {"color_map", "colour_map"},  {"vmin", "low"},      {"vmax", "high"},
    {"color", "colour"},    {"color_by", "colour_by"},    {"alpha", "opacity"}, {"linewidth", "line_width"},
    {"lw", "line_width"},   {"interpolation", "sampling"}};

inline std::string_view own_key(std::string_view key) {
    for (const auto& [other, own] : other_spellings) {
        if (other == key) return own;
    }
    return key;
}

// The key and value in our own spelling, and after them `reverse` for a colour map that needs it.
inline std::vector<std::pair<std::string, std::string>> in_own_spelling(std::string_view given,
                                                                        std::string_view value) {
    const std::string key(own_key(given));
    if (key != "colour_map") return {{key, std::string(key == "sampling" && value == "none" ? "nearest" : value)}};
    const bool has_ending = lower_case(value).ends_with("_r");
    if (has_ending) value.remove_suffix(2);
    const std::string name = lower_case(value);
    const bool starts_white = name == "greys" || name == "grays" || name == "binary";
    if (starts_white || name == "gray") value = "grey";
    if (has_ending == starts_white) return {{key, std::string(value)}};
    return {{key, std::string(value)}, {"reverse", "true"}};
}

// The `window` that these keys call for, or empty. As in matplotlib, one end alone leaves the other to the data.
inline std::string_view window_for(std::span<const std::string> given_keys) {
    const auto has = [&](std::string_view key) { return std::ranges::count(given_keys, key) > 0; };
    if (has("window") || (!has("vmin") && !has("vmax"))) return "";
    return !has("vmax") && !has("high") ? "from-low" : !has("vmin") && !has("low") ? "to-high" : "locked";
}

}  // namespace warpglass
