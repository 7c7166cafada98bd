#include "io/grid.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>

#include "core/input_error.hpp"
#include "io/raster.hpp"
#include "io/volume.hpp"

namespace warpglass::io {
namespace {

using Role = GridAxis::Role;

// Axes of one voxel make way. If more than three are still left, the slowest get sliders, unless the fastest is short
// enough to be components.
void leave_three_in_space(std::vector<GridAxis>& axes, std::vector<std::string>& notices) {
    const auto excess = [&] { return std::ranges::count(axes, Role::space, &GridAxis::role) > 3; };
    for (const bool has_spacing : {false, true}) {
        for (auto axis = axes.rbegin(); axis != axes.rend() && excess(); ++axis) {
            if (std::isnan(axis->spacing) != has_spacing && (axis->size == 1 || !has_spacing) &&
                (axis->size == 1 || std::ranges::any_of(axes, [](const GridAxis& each) { return each.spacing > 0; })))
                axis->role = axis->role == Role::space ? Role::other : axis->role;
        }
    }
    if (!excess()) return;
    const bool starts_short = axes.front().size <= 4 && axes.back().size > 4;
    if (starts_short) axes.front().role = Role::other;
    for (auto axis = axes.rbegin(); excess(); ++axis) axis->role = axis->role == Role::space ? Role::other : axis->role;
    notices.push_back(fmt::format("the file does not say which axes lie in space, so its {} is taken not to",
                                  starts_short ? "first" : "last"));
}

}  // namespace

void GridAxis::set_step(const std::array<double, 3>& step) {
    spacing = std::hypot(step[0], step[1], step[2]);
    for (int i = 0; i < 3 && std::isnormal(spacing); ++i) direction[i] = step[i] / spacing;
}

Grid::Grid(std::vector<GridAxis> axes, ElementType type, ArrayKind flat_kind, const GridSpace& space) : type_(type) {
    leave_three_in_space(axes, facts_.notices);
    std::vector<Placed> spatial, others;
    ArrayShape lengths;
    for (const GridAxis& axis : axes) {
        if (axis.role == Role::space) spatial.push_back({axis});
        lengths.push_back(axis.size);
    }
    spatial.resize(3);
    const bool is_flat = spatial[2].axis.size == 1;
    const auto is_extra = [](const GridAxis& axis) { return axis.role != Role::space && axis.size > 1; };
    facts_.kind = !is_flat ? ArrayKind::volume : std::ranges::any_of(axes, is_extra) ? ArrayKind::image : flat_kind;

    Volume::Dimensions shape{{spatial[0].axis.size, spatial[1].axis.size, spatial[2].axis.size}};
    const auto known = std::ranges::find_if(spatial, [](const Placed& each) { return !std::isnan(each.axis.spacing); });
    const double usual = known == spatial.end() ? 1 : known->axis.spacing;
    for (int i = 0; i < 3; ++i)
        shape.spacing[i] = std::abs(std::isnan(spatial[i].axis.spacing) ? usual : spatial[i].axis.spacing);
    if (facts_.kind == ArrayKind::volume) {
        checked_voxels(shape);
    } else {
        Raster::shaped(shape.size[0], shape.size[1], 1, type, 0);
    }
    bytes_ = checked_bytes(lengths, type, Dataset::max_unpacked_bytes);

    auto stride = static_cast<std::int64_t>(size_of(type));
    for (std::size_t index = 0, placed = 0; index < axes.size(); stride *= axes[index++].size) {
        if (is_extra(axes[index])) others.push_back({axes[index], stride});
        if (axes[index].role == Role::space) spatial[placed++].stride = stride;
    }
    for (int i = 0; i < 3; ++i) {
        spatial[i].is_reversed = spatial[i].axis.spacing < 0;
        spatial[i].axis.spacing = shape.spacing[i];
    }
    orient(spatial, space);
    for (int i = 0; i < 3; ++i) facts_.spacing[i] = spatial[i].axis.spacing;
    if (!space.unit.empty()) {
        facts_.x_label = label_with_units("x", space.unit);
        facts_.y_label = label_with_units("y", space.unit);
    }

    const auto channels = std::ranges::find_if(others, [&](const Placed& each) {
        const GridAxis& axis = each.axis;
        return is_flat &&
               ((axis.role == Role::colour && axis.size <= 4) || (axis.role == Role::vector && axis.size == 2));
    });
    facts_.axes = Dataset::Axes::grid;
    if (channels != others.end()) {
        facts_.axes = channels->axis.role == Role::colour ? Dataset::Axes::picture : Dataset::Axes::by_shape;
        order_.push_back(*channels);
        others.erase(channels);
    }
    order_.insert(order_.end(), spatial.begin(), spatial.end() - (facts_.kind == ArrayKind::image ? 1 : 0));
    order_.insert(order_.end(), others.begin(), others.end());
    std::ranges::reverse(order_);
    if (order_.size() >= ArrayView::max_rank)
        throw InputError(fmt::format("its {} axes are too many: the limit is 7", order_.size()));
    for (std::size_t index = 0; index < others.size(); ++index) {
        const GridAxis& axis = order_[index].axis;
        facts_.notices.push_back(fmt::format("its {} axis has {} places, and one is shown: set index{}",
                                             axis.name.empty() ? "further" : axis.name, axis.size, index));
    }
}

// A single slice stays as it is stored, like an image.
void Grid::orient(std::vector<Placed>& spatial, const GridSpace& space) {
    if (std::ranges::any_of(spatial, [](const Placed& each) { return each.axis.size == 1; })) {
        for (Placed& each : spatial) each.is_reversed = false;
        return;
    }
    const std::vector<Placed> stored = spatial;
    double best_fit = 0;
    std::array<int, 3> trial{0, 1, 2};
    do {
        double fit = 1;
        for (int i = 0; i < 3; ++i) fit *= std::abs(stored[trial[i]].axis.direction[i]);
        if (!(fit > best_fit)) continue;
        best_fit = fit;
        for (int i = 0; i < 3; ++i) {
            spatial[i] = stored[trial[i]];
            spatial[i].is_reversed = (spatial[i].axis.direction[i] < 0) != space.is_opposed[i];
        }
    } while (std::ranges::next_permutation(trial).found);
    facts_.is_anatomical = best_fit > 0 && space.is_anatomical;
    if (best_fit > 0) place(spatial, space);
}

// The box lies around the middle of the voxels, and the directions turn it about that.
void Grid::place(const std::vector<Placed>& spatial, const GridSpace& space) {
    ArrayFacts::Directions directions{};
    double least_cosine = 1;
    for (int i = 0; i < 3; ++i) {
        const double sign = space.is_opposed[i] ? -1 : 1;
        double middle = space.origin[i];
        for (int axis = 0; axis < 3; ++axis) {
            const GridAxis& along = spatial[axis].axis;
            middle += along.direction[i] * along.spacing * static_cast<double>(along.size - 1) / 2;
            directions[axis][i] = along.direction[i] * (spatial[axis].is_reversed ? -sign : sign);
        }
        facts_.origin[i] = sign * middle - spatial[i].axis.spacing * static_cast<double>(spatial[i].axis.size - 1) / 2;
        least_cosine = std::min(least_cosine, directions[i][i]);
    }
    const double degrees = std::acos(least_cosine) * 180 / std::numbers::pi;
    if (degrees < 0.05) return;
    if (!are_near_axes(directions))
        return facts_.notices.push_back("its axes lie nearly in one plane, so their directions are not applied");
    facts_.directions = directions;
    facts_.notices.push_back(fmt::format(
        "it is oblique by {:.3g} degrees: views in space turn it so, and slices follow its own grid", degrees));
}

Dataset Grid::decode(std::string_view values, std::endian order, Progress& progress) const {
    if (values.size() < bytes_)
        throw InputError(
            fmt::format("the data end early: they need {} bytes, and there are {}", bytes_, values.size()));
    ArrayView laid{reinterpret_cast<const std::byte*>(values.data()), type_};
    for (const auto& [axis, stride, is_reversed] : order_) {
        laid.shape[laid.rank] = axis.size;
        laid.strides[laid.rank++] = is_reversed ? -stride : stride;
        if (is_reversed) laid.data += stride * (axis.size - 1);
    }
    Dataset dataset = facts_;
    dataset.array = packed(laid, progress, order);
    return dataset;
}

}  // namespace warpglass::io
