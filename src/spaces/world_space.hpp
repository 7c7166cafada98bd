#pragma once

#include "spaces/followed_box.hpp"
#include "spaces/space.hpp"

namespace warpglass {

// Orbits data in three dimensions. Its legend lies beside the layers' area.
class WorldSpace final : public Space {
public:
    explicit WorldSpace(const ViewContext& context) : has_data_units_(!context.name.empty()) {}

    void frame(const Framing& framing, const Page& page) override;
    void update(const Settings& settings) override;
    void report(ParameterReport& report) const override;
    Rect layer_area(Size /*picture*/) const override { return area_; }
    std::vector<Viewpoint> viewpoints() const override { return {viewpoint()}; }
    bool steer(const Pointer& pointer) override;
    std::string controls() const override { return "Drag to orbit, right-drag to pan, scroll to zoom."; }
    void step(int count) override;
    bool is_still() const override { return !framing_.may_turn || !orbit_.is_turning(); }
    void draw_legend(Overlay& overlay, const Page& page) override;
    void exchange_state(StateArchive& archive) override;

private:
    Viewpoint viewpoint() const;

    void set_home(UpAxis up);

    bool has_data_units_;
    std::optional<double> field_of_view_;  // in degrees
    WorldFraming framing_;
    Rect area_{0, 0, 1, 1};
    FollowedBox box_;
    OrbitController orbit_{framing_.home, framing_.limits, UpAxis::z};
};

// The first view of a box that fills this picture, as a world would give it.
Viewpoint home_viewpoint(const Box& box, Size picture);

}  // namespace warpglass
