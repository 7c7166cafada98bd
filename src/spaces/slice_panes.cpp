#include "spaces/slice_panes.hpp"

#include <algorithm>
#include <glm/common.hpp>

#include "io/volume.hpp"
#include "kernels/volume/voxels.hpp"

namespace warpglass {
namespace {

// Between a pane's shares from its top left corner and the shares of the volume's axes.
glm::dvec2 flipped_for(int pane, glm::dvec2 share) {
    return {share.x, pane == 2 ? share.y : 1 - share.y};
}

// Panes in rows of this many, as large as they fit.
struct PaneGrid {
    int columns = 1;
    std::array<double, 3> widths{}, heights{};  // of the contents, in each column and row
    glm::dvec2 zoom{};                          // at which they fill the area, each way

    PaneGrid(std::span<const glm::dvec2> contents, int in_a_row, glm::dvec2 area, glm::dvec2 gap) : columns(in_a_row) {
        const int count = static_cast<int>(contents.size());
        for (int i = 0; i < count; ++i) {
            widths[i % columns] = std::max(widths[i % columns], contents[i].x);
            heights[i / columns] = std::max(heights[i / columns], contents[i].y);
        }
        const glm::dvec2 room = glm::max(area - gap * glm::dvec2(columns - 1, (count - 1) / columns), 1.0);
        zoom = room / glm::dvec2(widths[0] + widths[1] + widths[2], heights[0] + heights[1] + heights[2]);
    }

    double fitting_zoom() const { return std::min(zoom.x, zoom.y); }
};

}  // namespace

void SlicePanes::update(const Settings& settings) {
    const int axis = static_cast<int>(settings[keys::slice_axis]);
    if (std::exchange(axis_setting_, axis) != axis) active_ = axis;
    for (int i = 0; i < 3; ++i) {
        const int wanted = settings[keys::slice_indices[i]];
        if (std::exchange(layer_settings_[i], wanted) != wanted) layers_[i] = wanted;
    }
    for (PlaneController& camera : cameras_) {
        camera.update(settings);
        camera.update_magnification(settings);
    }
}

void SlicePanes::report(ParameterReport& report) const {
    cameras_[active_].report(report);
    report.limit_choices(keys::camera, 2);
    report.value(keys::magnification, cameras_[active_].camera().magnification);
    report.value(keys::slice_axis, std::string(1, "xyz"[active_]));
    for (int axis = 0; axis < 3; ++axis) {
        report.value(keys::slice_indices[axis], std::int64_t{layer(axis)});
        report.span(keys::slice_indices[axis], 0, size_.along(axis) - 1);
        report.hide(keys::slice_indices[axis], size_.along(axis) == 1 || (!are_three_ && axis != active_));
    }
}

// In units of the finest spacing.
glm::dvec2 SlicePanes::content(int pane) const {
    return layer_size(pane) * (spacing(pane) / std::min({spacing_.x, spacing_.y, spacing_.z}));
}

void SlicePanes::lay_out(const SliceFraming& framing, Rect area, glm::vec2 gap, float margin) {
    size_ = volume::lattice_of(framing.voxels);
    spacing_ = framing.spacing;
    are_three_ = framing.are_three;
    usual_places_ = framing.usual_places;
    std::optional<PaneGrid> best;
    for (int columns = are_three_ ? 3 : 1; columns > 0; --columns) {
        // In two columns, each pane shares an axis with its neighbour.
        const std::array order = !are_three_    ? std::array{active_, 0, 0}
                                 : columns == 2 ? std::array{1, 0, 2}
                                                : std::array{2, 1, 0};
        const std::array contents{content(order[0]), content(order[1]), content(order[2])};
        const PaneGrid grid({contents.data(), shown().size()}, columns, area.size(), gap);
        if (best && grid.fitting_zoom() <= best->fitting_zoom()) continue;
        best = grid;
        order_ = order;
    }
    cells_.fill(area);
    glm::dvec2 corner{area.left, area.top};
    for (int i = 0; i < static_cast<int>(shown().size()); ++i) {
        const glm::dvec2 cell =
            glm::dvec2(best->widths[i % best->columns], best->heights[i / best->columns]) * best->zoom;
        cells_[order_[i]] = Rect::between(glm::round(corner), glm::round(corner + cell));
        corner.x += cell.x + gap.x;
        if ((i + 1) % best->columns == 0) corner = {area.left, corner.y + cell.y + gap.y};
    }
    for (int pane = 0; pane < 3; ++pane) {
        // A float cannot place a much smaller viewport in the picture.
        const glm::vec2 half = glm::max(content(pane) * (best->fitting_zoom() / (1 + margin) / 2), 0.05);
        cameras_[pane].set_layout(
            {content(pane), Rect::between(cells_[pane].centre() - half, cells_[pane].centre() + half)});
    }
    link_to(active_);
}

// The other panes take this one's zoom and centre. Along the axis that it cuts, they zoom about the crosshair.
void SlicePanes::link_to(int pane) {
    const PlaneCamera leader = cameras_[pane].camera();
    const int other = pane == 0 ? 1 : 0;
    const PlaneCamera before = cameras_[other].camera();
    glm::dvec3 centre;
    centre[pane] = flipped_for(other, before.centre)[across(other) == pane ? 0 : 1];
    if (leader.magnification != before.magnification) {
        const double crosshair = (layer(pane) + 0.5) / size_.along(pane);
        centre[pane] =
            std::clamp(std::lerp(crosshair, centre[pane], before.magnification / leader.magnification), 0.0, 1.0);
    }
    centre[across(pane)] = flipped_for(pane, leader.centre).x;
    centre[down(pane)] = flipped_for(pane, leader.centre).y;
    for (int each = 0; each < 3; ++each) {
        if (each != pane)
            cameras_[each].restore(
                {flipped_for(each, {centre[across(each)], centre[down(each)]}), leader.magnification});
    }
}

std::optional<int> SlicePanes::pane_at(glm::vec2 position) const {
    for (const int pane : shown()) {
        if (cells_[pane].contains(position)) return pane;
    }
    return std::nullopt;
}

int SlicePanes::layer(int axis) const {
    const int count = size_.along(axis);
    return std::min(
        layers_[axis] >= 0 ? layers_[axis] : static_cast<int>(usual_places_[axis] * static_cast<float>(count)),
        count - 1);
}

std::optional<int> SlicePanes::missing_layer(int axis) const {
    return layers_[axis] == layer_settings_[axis] && layers_[axis] >= size_.along(axis) ? std::optional(layers_[axis])
                                                                                        : std::nullopt;
}

void SlicePanes::move_crosshair(int pane, glm::vec2 position) {
    const glm::dvec2 voxel = glm::clamp(place_at(pane, position), glm::dvec2(0), layer_size(pane) - 1.0);
    layers_[across(pane)] = static_cast<int>(voxel.x);
    layers_[down(pane)] = static_cast<int>(voxel.y);
}

bool SlicePanes::steer(int pane, const Pointer& pointer, Tools tools) {
    if (!cameras_[pane].steer(pointer, tools)) return false;
    link_to(pane);
    return true;
}

glm::dvec2 SlicePanes::place_at(int pane, glm::dvec2 position) const {
    return flipped_for(pane, cameras_[pane].place_at(position) / content(pane)) * layer_size(pane);
}

glm::dvec2 SlicePanes::position_of(int pane, glm::dvec2 place) const {
    return cameras_[pane].position_of(flipped_for(pane, place / layer_size(pane)) * content(pane));
}

Rect SlicePanes::covered(int pane) const {
    const Rect& cell = cells_[pane];
    const auto within = [&](glm::dvec2 place) {
        return glm::vec2(glm::clamp(glm::round(cameras_[pane].position_of(place)), glm::dvec2(cell.left, cell.top),
                                    glm::dvec2(cell.right, cell.bottom)));
    };
    return Rect::between(within({0, 0}), within(content(pane)));
}

void SlicePanes::exchange_state(StateArchive& archive) {
    if (archive.lacks("panes")) return;
    struct {
        std::array<PlaneCamera, 3> cameras;
        std::array<int, 3> layers;
        int active;
    } state{{cameras_[0].camera(), cameras_[1].camera(), cameras_[2].camera()}, layers_, active_};
    archive.value("panes", state);
    if (!archive.is_loading()) return;
    const auto is_layer = [](int layer) { return layer >= -1 && layer < io::Volume::longest_side; };
    archive.require(state.active >= 0 && state.active < 3 && std::ranges::all_of(state.layers, is_layer), "panes",
                    "an axis or a layer is out of range");
    for (int pane = 0; pane < 3; ++pane) cameras_[pane].restore(state.cameras[pane]);
    layers_ = state.layers;
    active_ = state.active;
}

}  // namespace warpglass
