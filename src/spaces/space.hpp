#pragma once

#include "spaces/framing.hpp"
#include "spaces/viewpoint.hpp"
#include "views/legend/legend.hpp"

namespace warpglass {

// One camera in the data's own coordinates, with the axes that explain it. What it shares with Renderable has the same
// contract as there.
class Space {
public:
    // What surrounds the data in the picture.
    struct Page {
        Size picture;
        const Legend& legend;
    };

    virtual ~Space() = default;

    // Call it before the rest, and after any change of either. The framing is of the space's own kind.
    virtual void frame(const Framing& framing, const Page& page) = 0;
    virtual void update(const Settings& settings) = 0;
    virtual void report(ParameterReport& report) const = 0;

    // The part of the picture that layers take for the whole of theirs.
    virtual Rect layer_area(Size picture) const { return Rect::of(picture); }
    // One, or one for each slice. They have no pointer yet.
    virtual std::vector<Viewpoint> viewpoints() const = 0;

    // Its position is in the layers' area. Returns true if the camera has moved.
    virtual bool steer(const Pointer& pointer) = 0;
    virtual std::string controls() const = 0;
    virtual void step(int /*count*/) {}
    virtual bool is_still() const { return true; }

    virtual bool has_ruler() const { return false; }
    // Reads the values under its ruler, in each frame.
    virtual void measure() {}
    virtual void draw_legend(Overlay& overlay, const Page& page) = 0;
    virtual std::vector<Stat> stats() { return {}; }
    virtual std::vector<Stat> readout() { return {}; }
    // It may come before frame(). Any block may be missing.
    virtual void exchange_state(StateArchive& archive) = 0;
};

}  // namespace warpglass
