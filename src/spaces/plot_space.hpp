#pragma once

#include "spaces/space.hpp"
#include "views/camera/axis_controller.hpp"

namespace warpglass {

// Values over steps. The camera moves along the steps, and the layer says which values fit there.
class PlotSpace final : public Space {
public:
    void frame(const Framing& framing, const Page& page) override;
    void update(const Settings& settings) override { camera_.update(settings); }
    void report(ParameterReport& report) const override { camera_.report(report); }
    std::vector<Viewpoint> viewpoints() const override {
        return {{.picture = picture_, .viewport = camera_.area(), .steps = camera_.shown(), .values = values_}};
    }
    bool steer(const Pointer& pointer) override { return camera_.steer(pointer); }
    std::string controls() const override { return "Scroll to zoom, drag to pan."; }
    void draw_legend(Overlay& overlay, const Page& page) override;
    void exchange_state(StateArchive& archive) override {
        if (!archive.lacks("camera")) camera_.exchange_state(archive);
    }

private:
    PlotFraming framing_;
    AxisScale values_;  // with a margin
    Size picture_;
    AxisController camera_;
};

}  // namespace warpglass
