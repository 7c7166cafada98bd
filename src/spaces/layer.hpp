#pragma once

#include "core/array_facts.hpp"
#include "core/series.hpp"
#include "kernels/screen_part.hpp"
#include "spaces/framing.hpp"
#include "spaces/viewpoint.hpp"
#include "views/colour/colour_mapping.hpp"

namespace warpglass {

// Arrays on the stream's device, with their axes as lay_out() orders them.
struct LayerData {
    ArrayView array;
    ArrayView values{};              // for points and vertices: one value or one RGB colour each; optional
    ArrayView faces{};               // for a mesh: three indices each
    std::optional<Series> series{};  // for one curve; without it, the samples lie at their indices
    // For a field: a label for each pixel, in host memory; optional. They do not change while their address stays.
    std::span<const std::uint32_t> labels{};
    ArrayFacts facts{};
};

// Draws one array into a space, wherever the array comes from. It has no camera, and allocates nothing while the
// array's shape and its settings stay the same. What it shares with Renderable has the same contract as there.
// One frame: step() -> outputs() -> start_scans() -> refresh() -> paint(), or write() and draw() -> annotate().
class Layer {
public:
    enum class Drawing {
        painted,        // Kernels paint a part of an image, which tiles share.
        whole_picture,  // It fills its picture through outputs of its own.
        with_depth,     // It draws into a target whose depth test is on, perhaps beside other layers.
    };

    virtual ~Layer() = default;

    // Call it before all but update(), and whenever the elements change. The memory must stay valid, in the stream's
    // order, until the next call. Throws InputError for arrays that it cannot draw, and then keeps the last ones.
    virtual void show(const LayerData& data) = 0;
    virtual void update(const Settings& settings) = 0;
    virtual void report(ParameterReport& report) const = 0;
    virtual void resize(Size /*picture*/) {}
    virtual bool is_still() const = 0;

    virtual Framing framing() const = 0;
    virtual Drawing drawing() const = 0;
    // While it shares a world with other layers, it draws with depth.
    virtual void set_shared(bool /*is_shared*/) {}
    // The range of its own values.
    virtual ValueWindow& window() = 0;
    // Null unless there is a colour bar to draw.
    virtual const ColourMapping* legend_colours() const { return nullptr; }
    virtual Vec3 background() const { return background_colour(); }

    // Returns true if the drag is the layer's own, which the camera must then leave alone.
    virtual bool drag(const Pointer& /*pointer*/) { return false; }
    // A sentence on that drag, with a space after it.
    virtual std::string controls() const { return {}; }
    virtual void camera_moved() {}

    virtual void step(int /*count*/, const Viewpoint& /*viewpoint*/) {}
    virtual std::span<const Use> outputs() { return {}; }
    // Starts the scans of values that refresh() would wait for, so that many layers can share one wait.
    virtual void start_scans() { window().start_scans(); }
    // Brings its ranges up to date. The framing may follow them.
    virtual void refresh(const Viewpoint& viewpoint) = 0;
    // The viewpoint's positions count from the part's corner.
    virtual void paint(const ScreenPart& /*screen*/, const Viewpoint& /*viewpoint*/) {}
    virtual void write(const Frame& /*frame*/, const Viewpoint& /*viewpoint*/) {}
    virtual void draw(const Canvas& /*canvas*/, const Viewpoint& /*viewpoint*/) {}
    // What it adds to the legend of a flat space.
    virtual void annotate(Overlay& /*overlay*/, const Viewpoint& /*viewpoint*/) {}

    virtual std::vector<Stat> stats() = 0;
    virtual std::vector<Stat> readout() = 0;
    virtual Histogram histogram() = 0;
    // The viewpoint has a pointer.
    virtual std::vector<Stat> probe(const Viewpoint& viewpoint) = 0;
    virtual void exchange_state(StateArchive& /*archive*/) {}
};

}  // namespace warpglass
