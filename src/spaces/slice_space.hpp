#pragma once

#include "spaces/slice_panes.hpp"
#include "spaces/space.hpp"
#include "views/legend/ruler.hpp"

namespace warpglass {

// One plane through a volume, or three that a crosshair links. Each counts voxels along its two axes.
class SliceSpace final : public Space {
public:
    explicit SliceSpace(const ViewContext& context) : warn_(context.warn), ruler_(context) {}

    void frame(const Framing& framing, const Page& page) override;
    void update(const Settings& settings) override;
    void report(ParameterReport& report) const override;
    std::vector<Viewpoint> viewpoints() const override;
    bool steer(const Pointer& pointer) override;
    std::string controls() const override;
    bool has_ruler() const override { return ruler_.is_set(); }
    void measure() override;
    void draw_legend(Overlay& overlay, const Page& page) override;
    std::vector<Stat> stats() override { return ruler_.stats(panes_.spacing(panes_.active())); }
    std::vector<Stat> readout() override { return stats(); }
    void exchange_state(StateArchive& archive) override;

private:
    void warn_of_missing_layers();
    void draw_crosshair(Overlay& overlay, int pane) const;
    void draw_labels(Overlay& overlay, int pane) const;

    std::function<void(const std::string&)> warn_;
    SliceFraming framing_;
    Size picture_;
    SlicePanes panes_;
    Ruler ruler_;
    std::optional<int> dragged_pane_;
    std::array<std::optional<int>, 3> missing_layers_{};  // that the user has been told of
};

}  // namespace warpglass
