#include "io/cf_axes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "io/volume.hpp"

namespace warpglass::io {
namespace {

using Axis = Dimension::Axis;

bool is_among(const std::string& word, std::string_view words) {
    return !word.empty() && words.find(" " + lower_case(word) + " ") != words.npos;
}

constexpr std::string_view angle_names = " lon longitude lat latitude grid_longitude grid_latitude ";

Axis axis_named(const std::string& name) {
    if (is_among(name, " t time times time_counter valid_time month ")) return Axis::time;
    if (is_among(name, " x lon longitude grid_longitude projection_x_coordinate west_east ")) return Axis::x;
    if (is_among(name, " y lat latitude grid_latitude projection_y_coordinate south_north ")) return Axis::y;
    return is_among(name, " z lev level plev depth height altitude bottom_top ") ? Axis::z : Axis::unknown;
}

bool are_in_order(const std::vector<double>& places) {
    return !places.empty() && std::ranges::all_of(places, is_finite<double>) &&
           (std::ranges::is_sorted(places) || std::ranges::is_sorted(places, std::greater()));
}

// The step between coordinates that lie within a tenth of it from even places, or else 0.
double even_step(const std::vector<double>& places) {
    if (places.size() < 2) return 0;
    const double step = (places.back() - places.front()) / static_cast<double>(places.size() - 1);
    for (std::size_t i = 0; i < places.size(); ++i) {
        if (!(std::abs(places.front() + step * static_cast<double>(i) - places[i]) < 0.1 * std::abs(step))) return 0;
    }
    return step;
}

// An array whose axes move together with their dimensions.
struct NamedAxes {
    ArrayView array;
    std::vector<Dimension> dimensions;

    void move(int from, int to) {
        array = array.with_axis_moved(from, to);
        Dimension moved = std::move(dimensions[from]);
        dimensions.erase(dimensions.begin() + from);
        dimensions.insert(dimensions.begin() + to, std::move(moved));
    }

    void drop_single_places() {
        for (int axis = array.rank - 1; axis >= 0; --axis) {
            if (array.shape[axis] == 1) dimensions.erase(dimensions.begin() + axis);
        }
        array = array.squeezed();
    }

    // Only known axes move past each other. Of two, time and a height are drawn with the height upright.
    void sort() {
        const auto rank_of = [&](Axis axis) { return array.rank == 2 && axis == Axis::time ? Axis::y : axis; };
        const auto count = [&](Axis axis) { return std::ranges::count(dimensions, axis, &Dimension::axis); };
        const bool has_plane = count(Axis::x) + count(Axis::y) + count(Axis::z) > 1;
        for (int next = 1; next < array.rank; ++next) {
            for (int at = next; at > 0; --at) {
                const Axis before = rank_of(dimensions[at - 1].axis), own = rank_of(dimensions[at].axis);
                const bool may_pass =
                    has_plane || own == Axis::time || (own != Axis::unknown && before != Axis::unknown);
                if (own >= before || !may_pass) break;
                move(at, at - 1);
            }
        }
    }

    // Of RGB or RGBA, or else -1.
    int channel_axis() const {
        for (int axis = 0; axis < array.rank; ++axis) {
            if ((array.shape[axis] == 3 || array.shape[axis] == 4) &&
                is_among(dimensions[axis].name, " rgb rgba colour color "))
                return axis;
        }
        return -1;
    }

    // Returns true if it had to be reversed.
    bool make_rise(int axis, bool must_rise) {
        Dimension& dimension = dimensions[axis];
        std::vector<double>& places = dimension.places;
        const bool is_reversed = places.empty()
                                     ? dimension.runs_north && !must_rise
                                     : (must_rise ? places.front() > places.back() : places.front() < places.back());
        if (!is_reversed || (!places.empty() && !dimension.is_ordered())) return false;
        array = array.slice(axis, array.shape[axis] - 1, array.shape[axis], -1);
        std::ranges::reverse(places);
        return true;
    }
};

std::string unused_notice(const Dimension& dimension, const char* lack) {
    const std::string cause =
        dimension.is_ordered()
            ? fmt::format(", from {:g} to {:g}, is not {}", dimension.places.front(), dimension.places.back(), lack)
            : " is out of order or has missing values";
    return fmt::format("its coordinate {}{}, so that axis shows indices", excerpt(dimension.name), cause);
}

void arrange_curve(Dataset& dataset, NamedAxes& axes) {
    Dimension& along = axes.dimensions.front();
    dataset.x_label = label_with_units(along.name, "index");
    if (along.places.empty()) return;
    std::vector<double> rising = along.places;
    if (rising.front() > rising.back()) std::ranges::reverse(rising);
    if (!are_steps(rising) || is_complex(axes.array.type))
        return dataset.notices.push_back(unused_notice(along, "of whole numbers"));
    axes.make_rise(0, true);
    dataset.x_label = along.label;
    dataset.steps = std::move(along.places);
}

void arrange_plane(Dataset& dataset, NamedAxes& axes) {
    std::string units[2];
    for (const int i : {0, 1}) {
        const int axis = axes.array.rank - 1 - i;
        const Dimension& dimension = axes.dimensions[axis];
        const bool is_reversed = axes.make_rise(axis, i == 0 || dimension.grows_down);
        const double step = even_step(dimension.places), last = static_cast<double>(axes.array.shape[axis] - 1);
        // An axis without even coordinates shows the file's own indices.
        dataset.spacing[i] = step != 0 ? step : is_reversed ? -1 : 1;
        dataset.origin[i] = step != 0 ? dimension.places.front() : is_reversed ? last : 0;
        (i == 0 ? dataset.x_label : dataset.y_label) =
            step != 0 ? dimension.label : label_with_units(dimension.name, "index");
        units[i] = step == 0                      ? "index"
                   : dimension.is_angle           ? "degrees"
                   : dimension.axis == Axis::time ? "time"
                                                  : dimension.units;
        if (step == 0 && !dimension.places.empty())
            dataset.notices.push_back(unused_notice(dimension, "evenly spaced"));
    }
    dataset.spacing[2] = std::abs(dataset.spacing[0]);
    dataset.has_unlike_axes = units[0] != units[1];
}

void arrange_volume(Dataset& dataset, NamedAxes& axes) {
    std::array<double, 3> spacing{}, origin{};
    bool has_coordinates = false, has_one_unit = true;
    for (int i = 0; i < 3; ++i) {
        const int axis = axes.array.rank - 1 - i;
        const Dimension& dimension = axes.dimensions[axis];
        axes.make_rise(axis, !dimension.grows_down);
        has_coordinates |= !dimension.places.empty();
        has_one_unit &= dimension.units == axes.dimensions.back().units && dimension.axis != Axis::time;
        spacing[i] = std::abs(even_step(dimension.places));
        if (spacing[i] != 0) origin[i] = dimension.places.front() * (dimension.grows_down ? -1 : 1);
    }
    const auto [finest, coarsest] = std::ranges::minmax(spacing);
    if (has_one_unit && finest > 0 && coarsest <= Volume::max_stretch * finest) {
        dataset.spacing = spacing;
        dataset.origin = origin;
    } else if (has_coordinates) {
        dataset.notices.emplace_back(
            "its coordinates are not evenly spaced in one unit, so its voxels are cubes: set spacing");
    }
}

// Degrees and heights share no scale, so levels of a map are no volume.
ArrayKind usual_kind_of(const NamedAxes& axes) {
    if (axes.array.rank < 3) return axes.array.rank == 2 ? ArrayKind::image : ArrayKind::plot;
    const std::span<const Dimension> last = std::span(axes.dimensions).last(3);
    const bool is_in_space =
        std::ranges::none_of(last, [](const Dimension& each) { return each.is_angle || each.axis == Axis::time; });
    const bool is_deep =
        last[0].axis == Axis::z || usual_kind(axes.array.lengths(), axes.array.type) == ArrayKind::volume;
    return is_in_space && is_deep ? ArrayKind::volume : ArrayKind::image;
}

// A short last axis that nothing describes may hold colours or components, which the shape tells.
bool is_described(const NamedAxes& axes) {
    const auto is_known = [](const Dimension& each) {
        return each.axis != Axis::unknown || !each.places.empty() || each.runs_north;
    };
    if (axes.array.rank < 2) return axes.array.rank == 1;
    const bool has_plane =
        axes.array.rank > 2 && is_known(axes.dimensions.end()[-2]) && is_known(axes.dimensions.end()[-3]);
    return std::ranges::any_of(axes.dimensions, is_known) &&
           (is_known(axes.dimensions.back()) || axes.array.shape[axes.array.rank - 1] > 4 || has_plane);
}

}  // namespace

Dimension::Dimension(std::string own_name)
    : name(std::move(own_name)), axis(axis_named(name)), is_angle(is_among(name, angle_names)) {}

void Dimension::describe(const std::string& coordinate, const Attributes& attributes) {
    label = cf_label(coordinate, attributes);
    units = attributes("units").text;
    const std::string standard = attributes("standard_name").text, positive = lower_case(attributes("positive").text);
    for (const std::string& word : {coordinate, standard, attributes("axis").text}) {
        if (axis_named(word) != Axis::unknown) axis = axis_named(word);
    }
    const bool is_pressure = is_among(units, " pa hpa kpa mb mbar millibar millibars bar dbar decibar atm ");
    if (is_pressure || !positive.empty()) axis = Axis::z;
    if (is_among(units, " degrees_east degree_east degree_e degrees_e degreee degreese ")) axis = Axis::x;
    if (is_among(units, " degrees_north degree_north degree_n degrees_n degreen degreesn ")) axis = Axis::y;
    if (units.find(" since ") != units.npos) axis = Axis::time;
    is_angle |= lower_case(units).starts_with("degree") || is_among(standard, angle_names);
    grows_down =
        positive.empty() ? is_pressure || is_among(coordinate, " depth ") || standard == "depth" : positive == "down";
}

void Dimension::set_places(const HostArray& values) {
    const ArrayView view = values.view();
    places.resize(view.count());
    for (std::int64_t i = 0; i < view.count(); ++i) places[i] = load_scalar<double>(view.type, view.at_flat(i));
    if (!is_angle || axis != Axis::x) return;
    // Longitudes run on across the meridian at which their numbers start again.
    std::vector<double> running = places;
    for (std::size_t i = 1; i < running.size(); ++i)
        running[i] -= 360 * std::round((running[i] - running[i - 1]) / 360);
    if (!is_ordered() && are_in_order(running)) places = std::move(running);
}

bool Dimension::is_ordered() const {
    return are_in_order(places);
}

void arrange_axes(Dataset& dataset, std::vector<Dimension> dimensions, std::optional<ArrayKind> wanted,
                  Progress& progress) {
    NamedAxes axes{dataset.array.view(), std::move(dimensions)};
    axes.drop_single_places();
    if (!is_described(axes)) {
        const auto placed = std::ranges::find(axes.dimensions, false, [](auto& each) { return each.places.empty(); });
        if (placed != axes.dimensions.end())
            dataset.notices.push_back(fmt::format("its coordinate {} is not applied", excerpt(placed->name)));
        return;
    }
    const ArrayView stored = axes.array;
    axes.sort();
    const int channels = axes.array.rank > 2 ? axes.channel_axis() : -1;
    const ArrayKind kind = wanted.value_or(channels >= 0 ? ArrayKind::image : usual_kind_of(axes));
    const int own_axes = kind == ArrayKind::volume  ? std::clamp(axes.array.rank, 2, 3)
                         : kind == ArrayKind::image ? 2
                                                    : 1;
    // Other views take the array by its shape.
    if (own_axes > axes.array.rank || (own_axes == 1 && (kind != ArrayKind::plot || axes.array.rank > 1))) return;
    (own_axes == 3 ? arrange_volume : own_axes == 2 ? arrange_plane : arrange_curve)(dataset, axes);
    dataset.kind = kind;
    const bool has_colours = own_axes == 2 && channels >= 0 && channels < axes.array.rank - 2;
    if (has_colours) axes.move(channels, axes.array.rank - 1);
    dataset.axes = has_colours ? Dataset::Axes::picture : Dataset::Axes::grid;
    dataset.is_measured = !has_colours;
    for (int axis = 0; axis < axes.array.rank - own_axes - (has_colours ? 1 : 0); ++axis) {
        dataset.notices.push_back(fmt::format("its {} axis has {} places, and one is shown: set index{}",
                                              excerpt(axes.dimensions[axis].name), axes.array.shape[axis], axis));
    }
    if (std::ranges::equal(axes.array.strides, stored.strides)) {
        dataset.array.shape = axes.array.lengths();
    } else {
        dataset.array = packed(axes.array, progress);
    }
}

}  // namespace warpglass::io
