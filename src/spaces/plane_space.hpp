#pragma once

#include "spaces/followed_box.hpp"
#include "spaces/space.hpp"
#include "views/camera/plane_controller.hpp"
#include "views/legend/ruler.hpp"

namespace warpglass {

// Looks straight down on a field's samples, or on scattered data.
class PlaneSpace final : public Space {
public:
    explicit PlaneSpace(const ViewContext& context) : ruler_(context) {}

    void frame(const Framing& framing, const Page& page) override;
    void update(const Settings& settings) override;
    void report(ParameterReport& report) const override;
    std::vector<Viewpoint> viewpoints() const override { return {viewpoint()}; }
    bool steer(const Pointer& pointer) override;
    std::string controls() const override;
    bool has_ruler() const override { return ruler_.is_set(); }
    void measure() override;
    void draw_legend(Overlay& overlay, const Page& page) override;
    std::vector<Stat> stats() override { return ruler_.stats(); }
    std::vector<Stat> readout() override;
    void exchange_state(StateArchive& archive) override;

    // Takes the pan and zoom of another.
    void look_as(const PlaneSpace& other) { camera_.restore(other.camera_.camera()); }

private:
    Viewpoint viewpoint() const;

    Size picture_;
    std::optional<Scalars> samples_;
    FollowedBox box_;
    // The data's coordinates in the middle of the camera's content, and their change from its top left to its bottom
    // right.
    glm::dvec2 middle_{}, extent_{1};
    PlaneController camera_;
    Ruler ruler_;
};

}  // namespace warpglass
