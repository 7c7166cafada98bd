#pragma once

#include "kernels/points/projection.hpp"
#include "kernels/values/placed_points.hpp"
#include "views/camera/orbit_controller.hpp"
#include "views/camera/plane_controller.hpp"
#include "views/camera/point_bounds.hpp"
#include "views/legend/legend.hpp"

namespace warpglass {

namespace keys {
inline constexpr Key<UpAxis> up{"up"};
}  // namespace keys

// `camera`, `turn`, `zoom`, `up` and `bounds`.
std::vector<Parameter> data_camera_parameters(UpAxis initial_up);

// Looks at data in their own coordinates: from an orbit, or straight down with y up. It places the box that it frames
// in a ball of radius 1, or in the picture's pixels. That box follows the data until the user pans or zooms.
class DataCamera {
public:
    explicit DataCamera(Size picture);

    // Call both after a change of either. The viewport is for the flat view.
    void arrange(bool is_flat, Size picture, Rect viewport);
    void update(const Settings& settings);
    void follow(const Box& box);
    void report(ParameterReport& report) const;
    void steer(const Pointer& pointer);
    void advance(int steps);
    bool is_turning() const { return !is_flat_ && orbit_.is_turning(); }
    std::string controls() const;
    void exchange_state(StateArchive& archive);

    bool is_flat() const { return is_flat_; }
    const OrbitCamera& orbit() const { return orbit_.camera(); }
    Rect viewport() const { return is_flat_ ? plane_.layout().viewport : Rect::of(picture_); }

    Placement placement() const;
    // These take placed coordinates.
    glm::mat4 to_world() const { return upright(orbit_.up()); }
    glm::mat4 view() const;
    glm::mat4 projection() const;
    points::Projection to_pixels() const;
    Ray ray(const Pointer& pointer) const;
    // The size of a placed unit at a depth of 1, in pixels.
    float focal_length() const;

    // The colours may be null.
    void draw_legend(Overlay& overlay, const Legend& legend, const ColourMapping* colours) const;

private:
    struct Frame {
        Box box;
        std::int64_t follows_data = 1;
    };

    void lay_out_plane(Rect viewport);
    // The flat view's width and height, in the data's units.
    glm::dvec2 flat_extent() const;
    glm::dvec2 data_at(glm::dvec2 position) const;

    bool is_flat_ = false;
    Size picture_;
    Frame frame_;
    OrbitController orbit_;
    PlaneController plane_;
};

}  // namespace warpglass
