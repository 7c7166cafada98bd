#pragma once

#include "views/camera/data_camera.hpp"
#include "views/colour/element_colours.hpp"

namespace warpglass {

// What points and meshes have in common. Each can be drawn by its own camera, or by another's in a SharedSpace.
class GeometryView : public View {
public:
    void pointer(const Pointer& pointer) final {
        hover_ = pointer.is_inside ? std::optional(pointer) : std::nullopt;
        camera_.steer(pointer);
    }
    std::string controls() const final { return camera_.controls(); }
    void step(int count) final { camera_.advance(count); }
    void start_scans() final {
        bounds_.start_scans();
        colours_.start_scans();
    }
    void write(const Frame& frame) final {
        camera_.follow(refreshed_box());
        write_seen_by(camera_, frame);
    }
    void exchange_state(StateArchive& archive) final { camera_.exchange_state(archive); }

    DataCamera& camera() { return camera_; }
    const Legend& legend() const { return legend_; }
    // Null unless there is a colour bar to draw.
    virtual const ColourMapping* legend_colours() const { return colours_.for_legend(); }
    // Call it once in each frame.
    Box refreshed_box() {
        bounds_.refresh();
        return bounds_.box();
    }

    // While it is shared, draw_with_depth() takes the place of draw(). If it throws, all goes on as it was.
    virtual void set_shared(bool /*is_shared*/) {}
    virtual void write_seen_by(const DataCamera& camera, const Frame& frame) = 0;
    // Into the bound target, whose depth test is on.
    virtual void draw_with_depth(const DataCamera& camera) = 0;

protected:
    explicit GeometryView(const ViewContext& context)
        : bounds_(context), colours_(context), camera_(context.picture), legend_(context) {}

    PointBounds bounds_;
    ElementColours colours_;
    DataCamera camera_;
    Legend legend_;
    std::optional<Pointer> hover_;
};

}  // namespace warpglass
