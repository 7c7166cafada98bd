// What a layer asks of its space: which kind of space it is to be, and what its camera is to frame.
#pragma once

#include <optional>
#include <span>
#include <variant>

#include "kernels/values/scalars.hpp"
#include "spaces/sample_coordinates.hpp"
#include "views/camera/orbit_controller.hpp"
#include "views/legend/ticks.hpp"

namespace warpglass {

struct PlaneFraming {
    struct Samples {
        Size size;  // of one cell
        int cells = 1;
        SampleCoordinates coordinates{};
        std::span<const std::string> row_labels{};  // in place of the numbers along y
    };

    std::optional<Samples> samples{};
    std::optional<Scalars> measured{};  // those that a ruler reads
    bool fills_picture = false;         // To fit is to leave no border, rather than to show it all.
    // Without samples: the box around scattered data, with y up.
    Box box{};
};

struct WorldFraming {
    Box box{};
    // The data's length that counts as 1 in `camera`. Without one it is half of the box's diagonal, and the box stops
    // following the data when the user pans or zooms.
    std::optional<double> unit{};
    // Most data leave the corners of their box empty.
    OrbitCamera home = camera_on_ball(0.95F);
    OrbitLimits limits{.min_distance = 1e-3F};
    bool has_y_down = false;  // as the rows of a field have
    bool may_turn = true;
};

struct PlotFraming {
    Interval steps;           // of the first and the last sample
    AxisScale values;         // from the bottom of the plot to its top, with no margin
    bool is_locked = false;   // by the user, so other layers do not widen it
    double min_positive = 0;  // of the values, in case another layer makes the scale logarithmic
    bool are_bins = false;    // Values run across, and their counts up.
};

// One plane through a volume, or one across each axis.
struct SliceFraming {
    ArrayView voxels;  // (z, y, x)
    glm::dvec3 spacing{1};
    bool are_three = false;
    bool is_anatomical = false;
    glm::vec3 usual_places{0.5F};  // of the slices, from the first layer at 0 to the last at 1
};

using Framing = std::variant<PlaneFraming, WorldFraming, PlotFraming, SliceFraming>;

// Makes the first hold the second too, if they are of one kind.
void widen(Framing& whole, const Framing& other);

}  // namespace warpglass
