#pragma once

#include "layers/point_bounds.hpp"
#include "spaces/layer.hpp"
#include "views/colour/element_colours.hpp"

namespace warpglass {

// `camera`, `turn`, `zoom`, `up` and `bounds`.
std::vector<Parameter> geometry_camera_parameters();

// What points and meshes have in common: rows of positions, a box around them, and their colours.
class GeometryLayer : public Layer {
public:
    Framing framing() const final {
        return is_flat() ? Framing(PlaneFraming{.box = bounds_.box()}) : WorldFraming{bounds_.box()};
    }
    ValueWindow& window() final { return colours_; }
    const ColourMapping* legend_colours() const override { return colours_.for_legend(); }
    void start_scans() final {
        bounds_.start_scans();
        colours_.start_scans();
    }

protected:
    explicit GeometryLayer(const ViewContext& context) : bounds_(context), colours_(context) {}

    virtual bool is_flat() const { return false; }

    PositionsAndValues rows_;
    PointBounds bounds_;
    ElementColours colours_;
};

}  // namespace warpglass
