#include "show/parameter_rules.hpp"

#include <cstdio>

#include "core/colour_text.hpp"
#include "core/extent_text.hpp"

namespace warpglass::client {
namespace {

using protocol::Kind;
using Type = ParameterRule::Type;

constexpr Kinds plot = bit_of(Kind::plot), points = bit_of(Kind::points), image = bit_of(Kind::image),
                volume = bit_of(Kind::volume), mesh = bit_of(Kind::mesh);
constexpr Kinds grid = bit_of(Kind::grid), labels = bit_of(Kind::labels), vectors = bit_of(Kind::vectors),
                lines = bit_of(Kind::lines), boxes = bit_of(Kind::boxes), histogram = bit_of(Kind::histogram);
constexpr Kinds geometry = points | mesh | lines | boxes, fields = image | grid, plots = plot | histogram;
constexpr Kinds in_worlds = geometry | image | volume | vectors, coloured = in_worlds | grid, ranged = coloured | plots,
                all = ranged | labels;
constexpr double any_real = 1e307;

std::vector<double> numbers_in(std::string_view text) {
    return parse_number_list(text).value_or(std::vector<double>{});
}

bool is_any_text(std::string_view /*text*/) {
    return true;
}

bool is_real(std::string_view text) {
    return std::abs(parse_number<double>(text).value_or(NAN)) <= any_real;
}

bool is_share(std::string_view text) {
    const double number = parse_number<double>(text).value_or(-1);
    return number >= 0 && number <= 1;
}

bool is_field_of_view(std::string_view text) {
    const double degrees = parse_number<double>(text).value_or(0);
    return degrees >= 1 && degrees <= 120;
}

bool is_label_list(std::string_view text) {
    const auto labels = parse_number_list(text);
    return labels && labels->size() <= 8;
}

bool is_any_extent(std::string_view text) {
    return is_plane_extent(text) || is_volume_extent(text);
}

bool is_colour(std::string_view text) {
    return parse_colour(text).has_value();
}

template <std::size_t... Counts>
bool has_numbers(std::string_view text) {
    const std::size_t count = numbers_in(text).size();
    return ((count == Counts) || ...);
}

bool is_ruler(std::string_view text) {
    return text.empty() || has_numbers<4>(text);
}

bool is_box(std::string_view text) {
    const std::vector<double> ends = numbers_in(text);
    return (ends.size() == 4 || (ends.size() == 6 && ends[4] <= ends[5])) && ends[0] <= ends[1] && ends[2] <= ends[3];
}

bool is_direction(std::string_view text) {
    return has_numbers<3>(text) && numbers_in(text) != std::vector<double>(3);
}

bool is_spacing(std::string_view text) {
    return has_numbers<3>(text) && std::ranges::min(numbers_in(text)) > 0;
}

bool is_transfer(std::string_view text) {
    if (text.ends_with(',')) text.remove_suffix(1);
    return std::ranges::all_of(split(text, ','), [](std::string_view point) {
        const std::vector<std::string_view> parts = split(point, ':');
        return parts.size() == 3 && is_share(parts[0]) && is_colour("#" + std::string(parts[1])) && is_share(parts[2]);
    });
}

constexpr ParameterRule real(std::string_view key, Kinds kinds, double min, double max) {
    return {key, kinds, Type::real, min, max};
}

constexpr ParameterRule integer(std::string_view key, Kinds kinds, double min, double max) {
    return {key, kinds, Type::integer, min, max};
}

constexpr ParameterRule toggle(std::string_view key, Kinds kinds) {
    return {key, kinds, Type::toggle, 0, 0, "true false on off 1 0"};
}

constexpr ParameterRule text(std::string_view key, Kinds kinds, std::string_view words,
                             bool (*accepts_other)(std::string_view) = nullptr, std::string_view other_values = {}) {
    return {key, kinds, Type::text, 0, 0, words, accepts_other, other_values};
}

constexpr ParameterRule rules[]{
    text("kind", all, "auto plot points image volume mesh grid labels vectors lines boxes histogram"),
    text("group", all, "", is_any_text),
    text("compare", all, "", is_any_text),
    toggle("hidden", all),
    integer("index0", all, 0, INT32_MAX),
    integer("index1", all, 0, INT32_MAX),
    integer("index2", all, 0, INT32_MAX),
    integer("index3", all, 0, INT32_MAX),
    integer("index4", all, 0, INT32_MAX),
    integer("index5", all, 0, INT32_MAX),
    toggle("legend", all),
    text("title", all, "", is_any_text),

    text("label", all, "", is_any_text),
    text("xlabel", all, "", is_any_text),
    text("ylabel", all, "", is_any_text),
    text("window", ranged, "auto full trimmed locked from-low to-high"),
    real("low", ranged, -any_real, any_real),
    real("high", ranged, -any_real, any_real),
    toggle("log", ranged),
    text("colour_map", coloured,
         "auto viridis magma turbo cyclic diverging grey ember lagoon plasma inferno cividis twilight coolwarm RdBu "
         "RdYlBu Spectral seismic bwr Blues Greens Reds hot bone jet hsv none"),
    toggle("reverse", coloured),
    real("gamma", coloured, 0.2, 5),
    text("colour_by", geometry, "auto x y z nothing"),
    text("colour", all & ~fields, "auto", is_colour, colour_forms),

    text("camera", in_worlds, "auto fit x y z", has_numbers<2, 3, 6>, "YAW,PITCH[,DISTANCE[,X,Y,Z]]"),
    text("camera", plots, "auto fit", has_numbers<2>, "FIRST,LAST"),
    text("camera", grid | labels, "auto fit", has_numbers<2>, "X,Y"),
    text("fov", in_worlds & ~image, "auto", is_field_of_view, "from 1 to 120 degrees"),
    real("turn", in_worlds, -90, 90),
    real("zoom", (coloured | labels) & ~mesh, 1.0 / 16, 65536),
    text("up", geometry, "y z"),
    text("bounds", geometry, "auto", is_box, "X0,X1,Y0,Y1[,Z0,Z1] with the lesser of each pair first"),
    text("ruler", image | volume, "", is_ruler, "X0,Y0,X1,Y1"),

    text("extent", image | labels, "auto", is_plane_extent, plane_extent_form),
    text("extent", volume, "auto", is_volume_extent, volume_extent_form),
    text("extent", vectors, "auto", is_any_extent, "four numbers in a plane or six in a volume"),
    text("origin", fields | labels | vectors, "auto upper lower"),
    text("aspect", fields | labels | vectors, "natural equal auto"),
    text("parts", points | lines | labels, "auto one all"),
    text("classes", labels | boxes, "", is_any_text),
    real("line_width", geometry | plot | labels | vectors, 0.1, 10),
    real("opacity", ranged, 0, 1),
    real("smoothing", plot, 0, 0.999),
    integer("bins", histogram, 0, 255),
    text("style", labels, "filled outlines"),
    text("opacity", labels, "auto", is_share, "a number from 0 to 1"),
    text("ignore", labels, "auto none", is_label_list, "up to 8 labels"),
    real("density", vectors, 0.25, 3),
    text("vector_scale", points, "auto", is_real, "a number"),
    text("style", mesh, "faces edges"),
    text("style", points, "auto spheres nearest density"),
    real("size", points, 0.1, 10),
    toggle("wireframe", mesh),
    text("renderer", mesh | image | volume, "auto vbo cuda"),
    toggle("smooth", mesh | volume),

    text("row_labels", image, "", is_any_text),
    text("view", image, "flat surface"),
    real("relief", image, 0.01, 1),
    text("vector", image | vectors, "magnitude x y phase hue arrows streamlines"),
    text("vector", grid, "magnitude x y phase hue"),
    text("sampling", fields, "nearest bilinear bicubic"),
    text("filter", image, "none sobel bilateral knn nlm"),
    real("strength", image, 0.01, 100),
    integer("radius", image, 1, 10),
    real("gain", image, 0.25, 64),
    text("divider", image, "sweep", is_share, "a number from 0 to 1"),
    text("highlight", fields, "none clipped threshold"),
    real("threshold", fields, -any_real, any_real),

    text("view", volume, "slice mip composite path-trace surface slices"),
    text("transfer", volume, "auto lily ember ice bone grey", is_transfer, "POSITION:RRGGBB:OPACITY,..."),
    real("density", volume, 0.1, 4000),
    text("surface_value", volume, "auto", is_real, "a number"),
    text("axis", volume, "x y z"),
    integer("slice_x", volume, -1, 4095),
    integer("slice_y", volume, -1, 4095),
    integer("slice_z", volume, -1, 4095),
    toggle("mark_not_finite", volume),
    text("clip", volume, "none x -x y -y z -z", is_direction, "a direction X,Y,Z"),
    real("clip_at", volume, 0, 1),
    text("spacing", volume, "auto", is_spacing, "X,Y,Z above 0"),
    integer("bounces", volume, 1, 64),
    real("lamp", volume, -180, 180),
    toggle("floor", volume),
    text("shadows", volume, "fast traced"),
    real("sampling", volume, 0.25, 4),
    real("detail", volume, 0.1, 1),
};

}  // namespace

std::span<const ParameterRule> parameter_rules() {
    return rules;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start <= text.size(); start += parts.back().size() + 1)
        parts.push_back(text.substr(start, text.find(separator, start) - start));
    return parts;
}

bool ParameterRule::accepts(std::string_view value) const {
    if (type == Type::real || type == Type::integer) {
        const double number = parse_number<double>(value).value_or(NAN);
        return number >= min && number <= max && (type == Type::real || number == std::floor(number));
    }
    const auto is_value = [&](std::string_view word) { return !word.empty() && lower_case(word) == lower_case(value); };
    return std::ranges::any_of(split(words, ' '), is_value) || (accepts_other != nullptr && accepts_other(value));
}

std::string ParameterRule::valid_values() const {
    if (type == Type::toggle) return "true or false";
    if (type != Type::text) {
        char range[80];
        std::snprintf(range, sizeof range, " from %.10g to %.10g", min, max);
        return std::string(type == Type::real ? "a number" : "a whole number") + (max == any_real ? "" : range);
    }
    std::string list;
    for (const std::string_view word : split(words, ' ')) list.append(list.empty() ? "" : ", ").append(word);
    return other_values.empty() ? list : list.append(list.empty() ? "" : ", or ").append(other_values);
}

}  // namespace warpglass::client
