#include "state/transfer.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/input_error.hpp"

namespace warpglass::volume {
namespace {

constexpr std::pair<std::string_view, std::string_view> presets[] = {
    // A view puts one that suits its data in the place of this one.
    {"auto", "0:440154:0,0.25:3b528b:0.004,0.5:21908c:0.06,0.75:5dc963:0.3,1:fde725:1"},
    {"lily",
     "0:000000:0,0.12:d8a0c0:0,0.2:fff0ec:0.06,0.29:fff4e8:0.3,0.38:ff9cc4:0.26,0.5:f82880:0.36,"
     "0.6:ff7828:0.4,0.7:ffc820:1"},
    {"ember", "0:000000:0,0.1:40105c:0,0.3:c02c50:0.03,0.55:ff8c28:0.2,1:fff6c8:1"},
    {"ice", "0:000000:0,0.1:103c8c:0,0.3:38a0e8:0.06,0.6:b4f0ff:0.25,1:ffffff:1"},
    {"bone", "0:000000:0,0.2:782820:0,0.32:d87860:0.02,0.42:f0d8b4:0.6,1:ffffff:1"},
    {"grey", "0:000000:0,0.1:1a1a1a:0,1:ffffff:0.5"}};

// Takes the text up to the separator, and the separator.
std::string_view take(std::string_view& text, char separator) {
    const std::string_view part = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
    return part;
}

template <class T, class... Base>
bool read(std::string_view text, T& number, Base... base) {
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number, base...);
    return error == std::errc() && stop == text.data() + text.size();
}

Transfer::Point parse_point(std::string_view text) {
    std::string_view rest = text;
    const std::string_view position = take(rest, ':');
    const std::string_view digits = take(rest, ':');
    Transfer::Point point;
    unsigned rgb = 0;
    if (!read(position, point.position) || digits.size() != 6 || !read(digits, rgb, 16) || !read(rest, point.opacity)) {
        throw InputError(fmt::format("transfer: '{}' is neither a point like 0.5:ff8000:0.2 nor one of {}", text,
                                     fmt::join(Transfer::preset_names(), ", ")));
    }
    if (!(point.position >= 0 && point.position <= 1 && point.opacity >= 0 && point.opacity <= 1))
        throw InputError(fmt::format("transfer: the position and opacity of '{}' must be from 0 to 1", text));
    for (int channel = 0; channel < 3; ++channel)
        point.colour[channel] = static_cast<float>((rgb >> (16 - 8 * channel)) & 255) / 255;
    return point;
}

}  // namespace

Transfer Transfer::parse(const std::string& text) {
    std::string_view rest = text;
    for (const auto& [name, points] : presets) {
        if (name == text) rest = points;
    }
    Transfer transfer;
    do {
        if (transfer.points.size() == max_points)
            throw InputError(fmt::format("transfer: there can be at most {} points", max_points));
        transfer.points.push_back(parse_point(take(rest, ',')));
    } while (!rest.empty());
    std::ranges::stable_sort(transfer.points, {}, &Point::position);
    return transfer;
}

std::vector<std::string> Transfer::preset_names() {
    std::vector<std::string> names;
    for (const auto& preset : presets) names.emplace_back(preset.first);
    return names;
}

std::string Transfer::text() const {
    std::string text;
    for (const Point& point : points) {
        long rgb = 0;
        for (const float channel : point.colour) rgb = rgb << 8 | std::lround(channel * 255);
        text += fmt::format("{}{:.4g}:{:06x}:{:.3g}", text.empty() ? "" : ",", point.position, rgb, point.opacity);
    }
    return text;
}

Transfer::Point Transfer::at(float position) const {
    const auto after = std::ranges::upper_bound(points, position, {}, &Point::position);
    Point point = after == points.begin() ? *after : after[-1];
    if (after != points.begin() && after != points.end()) {
        const float share = (position - point.position) / (after->position - point.position);
        for (int channel = 0; channel < 3; ++channel)
            point.colour[channel] = std::lerp(point.colour[channel], after->colour[channel], share);
        point.opacity = std::lerp(point.opacity, after->opacity, share);
    }
    point.position = position;
    return point;
}

}  // namespace warpglass::volume
