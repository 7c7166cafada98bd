// What views and scenes have in common.
// One frame: pointer() -> step() -> map outputs() -> write() -> unmap -> draw().
#pragma once

#include <array>
#include <optional>
#include <span>

#include "gl/render_target.hpp"
#include "state/parameter_report.hpp"
#include "state/settings.hpp"
#include "state/state_archive.hpp"
#include "views/image_painter.hpp"
#include "views/legend/overlay.hpp"
#include "views/pointer.hpp"
#include "warpglass/interop/interop.hpp"

namespace warpglass {

// The target is bound, with RGBA8 colour and depth, and holds anything. Blending and depth testing are off.
struct Canvas {
    const gl::RenderTarget& target;
    const ImagePainter& painter;
    Filter filter;
    Overlay& overlay;  // What is added to it is drawn over the picture, once draw() has returned.
};

struct Stat {
    // The steps since a value was measured. Empty while it only stands in for one that has yet to arrive.
    using Age = std::optional<std::int64_t>;

    std::string key;  // in JSON
    std::string label;
    Value value;
    std::string unit{};
    Age age = 0;
};

inline void append(std::vector<Stat>& stats, const std::vector<Stat>& more) {
    stats.insert(stats.end(), more.begin(), more.end());
}

struct Histogram {
    struct Series {
        std::array<float, 3> colour;
        std::vector<float> counts;
    };

    std::vector<Series> series;
    double low = 0;  // the values at its two ends
    double high = 1;
};

// Only outputs(), write() and draw() are owed. No query changes how a frame is computed.
class Renderable {
public:
    virtual ~Renderable() = default;

    // Takes new values of the live parameters. If it throws, all goes on as it was.
    virtual void update(const Settings& /*settings*/) {}
    // Tells the panel where the mouse or the data have taken its parameters.
    virtual void report(ParameterReport& /*report*/) const {}
    // The picture has a new size, 1x1 or more. If it throws, all goes on as it was.
    virtual void resize(Size /*picture*/) {}
    virtual void pointer(const Pointer& /*pointer*/) {}
    // What the mouse does just now, in one line.
    virtual std::string controls() const { return {}; }
    // Another frame would show the same picture, unless a parameter changes or the pointer acts.
    virtual bool is_still() const { return false; }

    // The result must not depend on how the steps are split between calls.
    virtual void step(int /*count*/) {}
    virtual std::span<const Use> outputs() = 0;
    // Also runs while paused, so it must not advance anything.
    virtual void write(const Frame& frame) = 0;
    virtual void draw(const Canvas& canvas) = 0;

    // Exact and current; may wait for the stream. Override it if the readout can be late.
    virtual std::vector<Stat> stats() { return readout(); }
    // For the panel, a few times a second: never waits, so the values may be late.
    virtual std::vector<Stat> readout() { return {}; }
    // Never waits, so the counts may be a frame old.
    virtual Histogram histogram() { return {}; }
    // What lies under the pointer, in every frame. Never waits, so it may be a frame or two old.
    virtual std::vector<Stat> probe() { return {}; }

    // Lists all that another, made with the same settings, seed and data, needs to go on from here, camera included.
    // Loading checks each value that sizes or indexes anything, and throws InputError; the object is then discarded.
    virtual void exchange_state(StateArchive& /*archive*/) {}
};

}  // namespace warpglass
