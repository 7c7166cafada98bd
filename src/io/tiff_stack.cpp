#include "io/tiff_stack.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/text.hpp"

namespace warpglass::io {
namespace {

using Role = GridAxis::Role;

std::string_view value_after(std::string_view text, std::string_view label, std::string_view ends) {
    const std::size_t at = text.find(label);
    if (at == text.npos) return {};
    text.remove_prefix(at + label.size());
    return text.substr(0, text.find_first_of(ends));
}

std::int64_t count_in(std::string_view text) {
    return std::max(parse_number<std::int32_t>(trimmed(text)).value_or(1), 1);
}

double length_in(std::string_view text) {
    const double length = std::abs(parse_number<double>(text).value_or(NAN));
    return std::isnormal(length) ? length : NAN;
}

// ImageJ escapes the letters that ASCII lacks.
std::string unit_named(std::string_view name) {
    for (const std::string_view micrometre : {"um", "micron", "microns", "\\u00B5m", "\\u00b5m", "\u03bcm", "\xb5m"}) {
        if (name == micrometre) return "µm";
    }
    return name == "\\u00C5" ? "Å" : name == "pixel" || name == "pixels" ? "" : std::string(name);
}

// Whole numbers, so that their ratios are exact.
double picometres_in(std::string_view unit) {
    constexpr std::pair<std::string_view, double> units[]{
        {"km", 1e15}, {"m", 1e12},     {"dm", 1e11}, {"cm", 1e10},  {"mm", 1e9},     {"µm", 1e6},   {"nm", 1e3},
        {"Å", 100},   {"\u212b", 100}, {"pm", 1},    {"in", 254e8}, {"inch", 254e8}, {"ft", 3048e8}};
    const auto* found = std::ranges::find(units, unit, &std::pair<std::string_view, double>::first);
    return found == std::end(units) ? NAN : found->second;
}

TiffStack imagej_stack(std::string_view description, std::array<double, 2> resolution) {
    const auto value = [&](const std::string& key) { return value_after(description, "\n" + key + "=", "\r\n"); };
    const auto number = [&](const std::string& key, double absent) {
        const double given = parse_number<double>(value(key)).value_or(absent);
        return std::isfinite(given) ? given : absent;
    };
    TiffStack stack{.axes = {{count_in(value("channels")), Role::other, "channel"},
                             {count_in(value("slices")), Role::space, "", length_in(value("spacing"))},
                             {count_in(value("frames")), Role::other, "time"}},
                    .is_imagej = true};
    std::vector<GridAxis>& axes = stack.axes;
    if (std::ranges::count(axes, 1, &GridAxis::size) == 3) axes[1].size = count_in(value("images"));
    // ImageJ leaves out a spacing of one unit.
    if (std::isnan(axes[1].spacing) && !value("unit").empty()) axes[1].spacing = 1;
    for (const int i : {0, 1}) stack.pixel_size[i] = resolution[i] > 0 ? 1 / resolution[i] : NAN;
    const auto unit = [&](const char* key) { return std::string(value(value(key).empty() ? "unit" : key)); };
    stack.set_units({unit("unit"), unit("yunit"), unit("zunit")});
    for (const int i : {0, 1})
        stack.origin[i] = -number(i == 0 ? "xorigin" : "yorigin", 0) * (resolution[i] > 0 ? stack.pixel_size[i] : 1);

    // The function 0 is a straight line.
    if (value("cf") == "0") {
        stack.calibration = {number("c1", 1), number("c0", 0)};
        stack.value_unit = value("vunit");
    } else if (!value("cf").empty()) {
        stack.notices.push_back(fmt::format(
            "its ImageJ calibration, function {}, is no straight line and is not applied", excerpt(value("cf"))));
    }
    return stack;
}

// {"shape": [4, 5, 32, 48], "axes": "TZYX"}
std::vector<std::int64_t> shape_in(std::string_view description) {
    std::string_view text = value_after(description, "\"shape\": [", "]");
    std::vector<std::int64_t> shape;
    for (; !text.empty() && shape.size() < 32; text.remove_prefix(std::min(text.find(','), text.size() - 1) + 1))
        shape.push_back(count_in(text.substr(0, text.find(','))));
    return shape;
}

double samples_in(const std::vector<std::int64_t>& shape) {
    return std::accumulate(shape.begin(), shape.end(), 1.0, std::multiplies<double>());
}

std::vector<GridAxis> shaped_axes(std::string_view description, double page_samples) {
    const std::vector<std::int64_t> shape = shape_in(description);
    const std::string_view letters = value_after(description, "\"axes\": \"", "\"");
    std::vector<GridAxis> axes;
    for (double left = samples_in(shape); left > page_samples && axes.size() < shape.size();) {
        const char letter = axes.size() < letters.size() ? letters[axes.size()] : '?';
        axes.push_back({shape[axes.size()], Role::other, letter == 'T' ? "time" : letter == 'C' ? "channel" : ""});
        left /= static_cast<double>(axes.back().size);
    }
    const std::size_t z = letters.find('Z') < axes.size() ? letters.find('Z') : axes.size() - 1;
    if (!axes.empty() && axes[z].name.empty()) axes[z].role = Role::space;
    std::ranges::reverse(axes);
    return axes;
}

}  // namespace

TiffStack describe_stack(std::string_view description, std::int64_t pages, double page_samples,
                         std::array<double, 2> resolution) {
    TiffStack stack = description.starts_with("ImageJ=") ? imagej_stack(description, resolution)
                                                         : TiffStack{shaped_axes(description, page_samples)};
    // ImageJ writes a stack of over 4 GiB behind a single page, and tifffile one that it is told to truncate.
    const bool is_behind_one =
        pages == 1 && (stack.is_imagej || description.find("\"truncated\": true") != description.npos);
    stack.is_guess = stack.count() != pages && !is_behind_one;
    if (stack.is_guess && stack.count() > 1)
        stack.notices.push_back(fmt::format("its description counts {} pages, and it has {}", stack.count(), pages));
    if (stack.is_guess) stack.axes = {{pages}};
    // A printer's resolution tells only the shape of a pixel.
    if (const double ratio = resolution[0] / resolution[1];
        !stack.is_imagej && ratio > 0.01 && ratio < 100 && std::abs(ratio - 1) > 0.01)
        stack.pixel_size = {1, ratio};
    return stack;
}

bool describes_shaped_stack(std::string_view description, double page_samples) {
    return samples_in(shape_in(description)) > page_samples;
}

void TiffStack::set_units(const std::array<std::string, 3>& units) {
    unit = unit_named(units[0]);
    const auto convert = [&](double& length, const std::string& given) {
        const std::string own = unit_named(given);
        if (own == unit || std::isnan(length)) return;
        const double ratio = picometres_in(own) / picometres_in(unit);
        if (!std::isnan(ratio)) return void(length *= ratio);
        notices.push_back(fmt::format("its units {} and {} cannot be compared, and are taken to be the same",
                                      excerpt(units[0]), excerpt(given)));
    };
    convert(pixel_size[1], units[1]);
    for (GridAxis& axis : axes) convert(axis.spacing, units[2]);
}

std::int64_t TiffStack::count() const {
    double count = 1;
    for (const GridAxis& axis : axes) count *= static_cast<double>(axis.size);
    return static_cast<std::int64_t>(std::min(count, 1e18));
}

}  // namespace warpglass::io
