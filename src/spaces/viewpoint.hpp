#pragma once

#include <optional>

#include "kernels/points/projection.hpp"
#include "kernels/values/placed_points.hpp"
#include "spaces/sample_coordinates.hpp"
#include "views/camera/orbit_controller.hpp"
#include "views/legend/page_style.hpp"
#include "views/legend/ticks.hpp"
#include "views/rect.hpp"

namespace warpglass {

// Where a space puts the data in one frame. It is all that a layer knows of the camera.
struct Viewpoint {
    Size picture;   // that layers draw
    Rect viewport;  // the part of it in which they may
    // From the data's coordinates into a ball of radius about 1. In a flat space it leads to pixels from the
    // viewport's middle, with y up.
    Placement placement{};
    std::optional<OrbitCamera> orbit{};  // A flat space has none.
    UpAxis up = UpAxis::z;
    Interval steps{};                     // of a plot: those at the viewport's two sides
    AxisScale values{};                   // and those at its bottom and its top
    std::optional<SampleArea> samples{};  // of the field or the grid that a plane is framed on
    int columns = 1;                      // of that grid
    int slice_axis = 2;                   // of a slice: the axis that it cuts
    int slice_index = 0;
    std::optional<glm::vec2> pointer{};  // if it lies in the viewport
    bool has_legend = false;
    PageStyle style{};
    float em = 11;           // the height of text, which lines take their widths from
    Vec3 contrast{1, 1, 1};  // stands out from the lowest layer

    bool is_flat() const { return !orbit; }
    // Between positions in the picture and the data's x and y, in a flat space.
    glm::dvec2 data_at(glm::dvec2 position) const;
    glm::dvec2 position_of(glm::dvec2 data) const;

    // Of a place in the data. Nothing if it lies behind the eye.
    std::optional<glm::vec2> projected(glm::dvec3 data) const;
    glm::dvec3 unplaced(glm::vec3 placed) const;
    // These take placed coordinates.
    glm::mat4 to_world() const { return upright(up); }
    glm::mat4 view() const;
    glm::mat4 projection() const;
    points::Projection to_pixels(const glm::mat4& placed_from_own = glm::mat4(1)) const;
    // Through the pointer, which must be there.
    Ray ray() const;
    // The size of a placed unit at a depth of 1, in pixels.
    float focal_length() const;
};

}  // namespace warpglass
