#pragma once

#include <array>
#include <glm/vec3.hpp>

#include "kernels/volume/lattice.hpp"
#include "spaces/framing.hpp"
#include "state/state_archive.hpp"
#include "views/camera/plane_controller.hpp"

namespace warpglass {

enum class Axis { x, y, z };

namespace keys {
inline constexpr Key<Axis> slice_axis{"axis"};
inline constexpr Key<int> slice_indices[3]{{"slice_x"}, {"slice_y"}, {"slice_z"}};
}  // namespace keys

// Where one or three slices lie in the picture and in the volume. The panes share a zoom, a centre and a crosshair.
// A pane is named by the axis that it cuts. Places in it are (column, row) of its layer, with a voxel's middle at i +
// 0.5.
class SlicePanes {
public:
    // The pane across z lies like an image, with its first row at the top. The other two have z up.
    static int across(int pane) { return pane == 0 ? 1 : 0; }
    static int down(int pane) { return pane == 2 ? 1 : 2; }

    void update(const Settings& settings);
    void report(ParameterReport& report) const;
    // The panes fill the area, with gaps between them. A margin of 0.1 leaves a tenth of each one's size around it.
    void lay_out(const SliceFraming& framing, Rect area, glm::vec2 gap, float margin);

    std::span<const int> shown() const { return std::span(order_).first(are_three_ ? 3 : 1); }
    bool are_three() const { return are_three_; }
    // The one that `axis` names, or that the ruler was last drawn in.
    int active() const { return active_; }
    void activate(int pane) { active_ = pane; }
    std::optional<int> pane_at(glm::vec2 position) const;

    int layer(int axis) const;
    // The index that a setting asks for, if the volume has no such layer.
    std::optional<int> missing_layer(int axis) const;
    void move_crosshair(int pane, glm::vec2 position);
    bool steer(int pane, const Pointer& pointer, Tools tools);

    glm::dvec2 layer_size(int pane) const { return {size_.along(across(pane)), size_.along(down(pane))}; }
    glm::dvec2 spacing(int pane) const { return {spacing_[across(pane)], spacing_[down(pane)]}; }
    glm::dvec2 place_at(int pane, glm::dvec2 position) const;
    glm::dvec2 position_of(int pane, glm::dvec2 place) const;
    // The pixels that a pane's voxels cover.
    Rect covered(int pane) const;

    void exchange_state(StateArchive& archive);

private:
    glm::dvec2 content(int pane) const;
    void link_to(int pane);

    volume::Lattice size_;
    glm::dvec3 spacing_{1};
    bool are_three_ = false;
    int active_ = 2;
    std::array<int, 3> order_{2, 1, 0};
    std::array<Rect, 3> cells_{};
    std::array<PlaneController, 3> cameras_;

    int axis_setting_ = 2;
    glm::vec3 usual_places_{0.5F};
    std::array<int, 3> layer_settings_{-1, -1, -1};
    std::array<int, 3> layers_{-1, -1, -1};  // -1 for the usual place
};

}  // namespace warpglass
