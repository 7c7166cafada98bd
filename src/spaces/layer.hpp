#pragma once

#include "core/array_facts.hpp"
#include "core/series.hpp"
#include "kernels/screen_part.hpp"
#include "spaces/framing.hpp"
#include "spaces/viewpoint.hpp"
#include "views/legend/legend.hpp"

namespace warpglass {

// Arrays on the stream's device, with their axes as lay_out() orders them.
struct LayerData {
    ArrayView array;
    ArrayView values{};  // for points and vertices: one value or one RGB colour each; optional
    // For a mesh its faces, for lines their segments, for points their vectors, and for boxes their texts; optional.
    ArrayView extra{};
    std::optional<Series> series{};  // for one curve; without it, the samples lie at their indices
    // For a field: a label for each pixel, in host memory; optional. They do not change while their address stays.
    std::span<const std::uint32_t> labels{};
    ArrayFacts facts{};
};

// An element under the pointer.
struct Pick {
    ArrayShape index;                      // in the layer's array, without the axis of its channels or coordinates
    std::optional<glm::dvec3> position{};  // if that is not simply the pointer's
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

    // Its place among the layers of its space.
    struct Company {
        bool is_shared = false;
        bool is_overlay = false;      // It is not the lowest.
        int first_colour = 0;         // among the colours that tell layers apart
        std::optional<Box> volume{};  // the outer edges of the first volume among them

        bool operator==(const Company&) const = default;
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
    // While it shares a world it draws with depth, and while it shares a flat space it is painted.
    virtual void set_company(const Company& /*company*/, const PageStyle& /*style*/) {}
    virtual std::optional<Box> volume_box() const { return std::nullopt; }
    virtual int colours_taken() const { return 0; }
    // The range of its own values.
    virtual ValueWindow& window() = 0;
    virtual std::int64_t not_finite() { return window().figures().not_finite(); }
    // Null unless there is a colour bar to draw.
    virtual const ColourMapping* legend_colours() const { return nullptr; }
    // What those colours stand for, if other layers may stand for the same.
    virtual std::string quantity() const { return {}; }
    virtual std::vector<KeyEntry> key() const { return {}; }
    // For the corner of its tile: what it has made of the data, where the user might expect otherwise.
    virtual std::string note() const { return {}; }
    // Of a whole picture, if that is not the page's.
    virtual std::optional<Vec3> background() const { return std::nullopt; }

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
    // What lies below all layers of its space, as a raw curve does.
    virtual bool has_faint_part() const { return false; }
    virtual void paint_faint_part(const ScreenPart& /*screen*/, const Viewpoint& /*viewpoint*/) {}
    virtual void write(const Frame& /*frame*/, const Viewpoint& /*viewpoint*/) {}
    virtual void draw(const Canvas& /*canvas*/, const Viewpoint& /*viewpoint*/) {}
    // With depth, draw() is for solid surfaces, which the view may blend. The other two blend, and come in this order.
    virtual float surface_opacity() const { return 1; }
    virtual void draw_strokes(const Viewpoint& /*viewpoint*/) {}
    virtual void draw_fog(const Canvas& /*canvas*/, const Viewpoint& /*viewpoint*/) {}
    // What it adds to the legend. The overlay's picture is the viewpoint's.
    virtual void annotate(Overlay& /*overlay*/, const Viewpoint& /*viewpoint*/) {}

    virtual std::vector<Stat> stats() = 0;
    virtual std::vector<Stat> readout() = 0;
    virtual Histogram histogram() = 0;
    // The viewpoint has a pointer.
    virtual std::vector<Stat> probe(const Viewpoint& viewpoint) = 0;
    // The same, and as late.
    virtual std::optional<Pick> pick(const Viewpoint& /*viewpoint*/) { return std::nullopt; }
    virtual void exchange_state(StateArchive& /*archive*/) {}
};

}  // namespace warpglass
