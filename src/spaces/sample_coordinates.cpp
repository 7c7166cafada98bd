#include "spaces/sample_coordinates.hpp"

#include <cmath>

#include "core/extent_text.hpp"
#include "core/input_error.hpp"

namespace warpglass {
namespace {

template <ExtentOf Of>
std::string checked_extent(const std::string& text) {
    if (text == "auto" || (Of != ExtentOf::volume && is_plane_extent(text)) ||
        (Of != ExtentOf::plane && is_volume_extent(text)))
        return text;
    const std::string plane(Of != ExtentOf::volume ? plane_extent_form : ""),
        volume(Of != ExtentOf::plane ? volume_extent_form : "");
    throw InputError("extent cannot be '" + text + "': it must be auto, or " + plane +
                     (Of == ExtentOf::either ? ", or " : "") + volume);
}

std::vector<double> extent_in(const Settings& settings) {
    return settings.has(keys::extent.name) ? parse_number_list(settings[keys::extent]).value_or(std::vector<double>())
                                           : std::vector<double>();
}

// Along one axis, from the outer edge of the first sample to that of the last.
Interval edges_of(const ArrayFacts& facts, std::size_t axis, std::int64_t count) {
    const double spacing = facts.spacing[0] == 0 ? 1 : facts.spacing.at(axis),
                 first = facts.origin.at(axis) - spacing / 2;
    return {first, first + spacing * static_cast<double>(count)};
}

}  // namespace

Parameter extent_parameter(ExtentOf of) {
    return {
        .key = keys::extent,
        .label = "Extent",
        .kind = Parameter::Kind::text,
        .initial = "auto",
        .normalise = of == ExtentOf::plane    ? checked_extent<ExtentOf::plane>
                     : of == ExtentOf::volume ? checked_extent<ExtentOf::volume>
                                              : checked_extent<ExtentOf::either>,
        .section = Parameter::Section::legend,
        .help =
            "The coordinates of the outer edges: LEFT,RIGHT,BOTTOM,TOP in a plane, and X0,X1,Y0,Y1,Z0,Z1 in a volume."};
}

Parameter origin_parameter() {
    return {
        .key = keys::origin,
        .label = "First row",
        .kind = Parameter::Kind::choice,
        .initial = "auto",
        .choices = {{"auto"}, {"upper"}, {"lower"}},
        .section = Parameter::Section::legend,
        .help = "Whether row 0 lies at the top or at the bottom. auto is as the field below has it, or else upper."};
}

std::vector<Parameter> sample_coordinate_parameters(ExtentOf of) {
    return {extent_parameter(of),
            origin_parameter(),
            {.key = keys::aspect,
             .label = "Aspect",
             .kind = Parameter::Kind::choice,
             .initial = "natural",
             .choices = {{"natural"}, {"equal"}, {"auto"}},
             .section = Parameter::Section::legend,
             .help = "equal gives both axes one scale, and auto fills the tile. natural is equal, unless an extent is "
                     "over 12 times as long as it is wide."}};
}

SampleCoordinates SampleCoordinates::of(const Settings& settings, const ArrayFacts& facts, Size size) {
    SampleCoordinates coordinates{.aspect = settings[keys::aspect]};
    if (const std::vector<double> given = extent_in(settings); given.size() == 4) {
        coordinates.extent = {given[0], given[1], given[2], given[3]};
    } else if (facts.spacing[0] != 0 && !facts.is_anatomical) {
        const Interval across = edges_of(facts, 0, size.width), down = edges_of(facts, 1, size.height);
        coordinates.extent = {across.low, across.high, std::min(down.low, down.high), std::max(down.low, down.high)};
        coordinates.starts_at_bottom = down.width() > 0;
    }
    if (settings[keys::origin] != "auto") coordinates.starts_at_bottom = settings[keys::origin] == "lower";
    return coordinates;
}

SampleArea SampleCoordinates::over(const SampleArea& below) const {
    const auto [left, right, bottom, top] =
        extent.value_or(std::array{below.left, below.right, below.bottom, below.top});
    return {left, right, bottom, top, starts_at_bottom.value_or(below.starts_at_bottom)};
}

Box box_of_voxels(const Settings& settings, const ArrayFacts& facts, std::array<std::int64_t, 3> counts) {
    const std::vector<double> given = extent_in(settings);
    ArrayFacts rising = facts;
    Box box;
    for (std::size_t axis = 0; axis < box.size(); ++axis) {
        rising.spacing.at(axis) = std::abs(facts.spacing.at(axis));
        box.at(axis) = given.size() == 6 ? Interval{given[2 * axis], given[2 * axis + 1]}
                                         : edges_of(rising, axis, counts.at(axis));
    }
    return box;
}

}  // namespace warpglass
