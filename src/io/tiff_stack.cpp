#include "io/tiff_stack.hpp"

#include <algorithm>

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

std::vector<GridAxis> imagej_axes(std::string_view description) {
    const auto value = [&](const std::string& key) { return value_after(description, "\n" + key + "=", "\r\n"); };
    std::vector<GridAxis> axes{{count_in(value("channels")), Role::other, "channel"},
                               {count_in(value("slices")), Role::space, "", length_in(value("spacing"))},
                               {count_in(value("frames")), Role::other, "time"}};
    if (std::ranges::count(axes, 1, &GridAxis::size) == 3) axes[1].size = count_in(value("images"));
    // ImageJ leaves out a spacing of one unit.
    if (std::isnan(axes[1].spacing) && !value("unit").empty()) axes[1].spacing = 1;
    return axes;
}

std::vector<GridAxis> ome_axes(std::string_view pixels, std::int64_t pages) {
    const auto value = [&](const std::string& key) { return value_after(pixels, " " + key + "=\"", "\""); };
    const std::int64_t slices = count_in(value("SizeZ")), times = count_in(value("SizeT"));
    std::vector<GridAxis> axes;
    for (const char letter : value("DimensionOrder").substr(0, 5)) {
        if (letter == 'Z') axes.push_back({slices, Role::space, "", length_in(value("PhysicalSizeZ"))});
        if (letter == 'T') axes.push_back({times, Role::other, "time"});
        // Its count of channels includes those within a page.
        if (letter == 'C') axes.push_back({std::max<std::int64_t>(pages / slices / times, 1), Role::other, "channel"});
    }
    return axes;
}

// {"shape": [4, 5, 32, 48], "axes": "TZYX"}
std::vector<GridAxis> shaped_axes(std::string_view description, std::int64_t pages) {
    std::string_view shape = value_after(description, "\"shape\": [", "]");
    const std::string_view letters = value_after(description, "\"axes\": \"", "\"");
    std::vector<GridAxis> axes;
    for (std::int64_t count = 1; count < pages && !shape.empty() && axes.size() < ArrayView::max_rank;) {
        const char letter = axes.size() < letters.size() ? letters[axes.size()] : '?';
        const char* name = letter == 'T' ? "time" : letter == 'C' ? "channel" : "";
        axes.push_back({count_in(shape.substr(0, shape.find(','))), Role::other, name});
        shape.remove_prefix(std::min(shape.find(','), shape.size() - 1) + 1);
        count *= axes.back().size;
    }
    const std::size_t z = letters.find('Z') < axes.size() ? letters.find('Z') : axes.size() - 1;
    if (!axes.empty() && axes[z].name.empty()) axes[z].role = Role::space;
    std::ranges::reverse(axes);
    return axes;
}

}  // namespace

TiffStack::TiffStack(std::string_view description, std::int64_t pages) : is_imagej(description.starts_with("ImageJ=")) {
    if (is_imagej) {
        axes = imagej_axes(description);
    } else if (const std::string_view pixels = value_after(description, "<Pixels", ">"); !pixels.empty()) {
        axes = ome_axes(pixels, pages);
        pixel_size = {length_in(value_after(pixels, " PhysicalSizeX=\"", "\"")),
                      length_in(value_after(pixels, " PhysicalSizeY=\"", "\""))};
    } else {
        axes = shaped_axes(description, pages);
    }
    // ImageJ writes a stack of over 4 GiB behind a single page.
    is_guess = count() != pages && !(is_imagej && pages == 1);
    if (is_guess) axes = {{pages}};
}

std::int64_t TiffStack::count() const {
    double count = 1;
    for (const GridAxis& axis : axes) count *= static_cast<double>(axis.size);
    return static_cast<std::int64_t>(std::min(count, 1e18));
}

}  // namespace warpglass::io
