// One frame: pointer() -> step() -> draw_inputs() -> map outputs() -> write() -> unmap -> draw().
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "gl/render_target.hpp"
#include "scenes/document.hpp"
#include "scenes/kernel_case.hpp"
#include "scenes/transport_case.hpp"
#include "state/settings.hpp"
#include "state/state_archive.hpp"
#include "views/image_painter.hpp"
#include "views/pointer.hpp"
#include "warpglass/compute/stream.hpp"
#include "warpglass/interop/interop.hpp"

namespace warpglass {

// Both references outlive the scene. The stream's device is current in every call.
struct SceneContext {
    Interop& interop;
    const Stream& stream;
    std::uint64_t seed;
    Size picture;
    // What the scene's own reader made of the user's file, or null.
    std::shared_ptr<const Document> document{};
    // Tells the user something, at each call.
    std::function<void(const std::string&)> warn = [](const std::string&) {};
    // Valid only while the scene is being made. A long start reports to it at least five times a second.
    Progress& progress = unwatched();
};

// What a start will take, to within a factor of about three.
struct StartCost {
    double seconds = 0;     // until the first step has been taken
    std::size_t bytes = 0;  // of the device's memory
};

// The target is bound, with RGBA8 colour and depth, and holds anything. Blending and depth testing are off.
struct Canvas {
    const gl::RenderTarget& target;
    const ImagePainter& painter;
    Filter filter;
};

struct Stat {
    std::string key;  // in JSON
    std::string label;
    Value value;
    std::string unit{};
};

struct Histogram {
    struct Series {
        std::array<float, 3> colour;
        std::vector<float> counts;
    };

    std::vector<Series> series;
    double low = 0;  // the values at its two ends
    double high = 1;
};

// A scene owes only outputs(), write() and draw().
class Scene {
public:
    virtual ~Scene() = default;

    // Takes new values of the live parameters. If it throws, the scene goes on as it was.
    virtual void update(const Settings& /*settings*/) {}
    // The picture has a new size, 1x1 or more. If it throws, the scene goes on as it was.
    virtual void resize(Size /*picture*/) {}
    virtual void pointer(const Pointer& /*pointer*/) {}
    // Rises whenever the user changes the scene's data by hand, as by drawing cells. Moving the camera does not count.
    virtual std::uint64_t edits() const { return 0; }
    // Another frame would show the same picture, unless a parameter changes or the pointer acts.
    virtual bool is_still() const { return false; }

    // Steps in one frame, which stands for a sixtieth of a second.
    virtual int steps_per_frame() const { return 1; }
    // The result must not depend on how the steps are split between calls.
    virtual void step(int /*count*/) {}

    // For a scene whose kernels read what OpenGL draws. It lists those images as read_only outputs.
    virtual void draw_inputs() {}
    virtual std::span<const Use> outputs() = 0;
    // Also runs while paused, so it must not advance the simulation.
    virtual void write(const Frame& frame) = 0;
    virtual void draw(const Canvas& canvas) = 0;

    // Exact and current; may wait for the stream. A scene whose readout can be late must override it.
    virtual std::vector<Stat> stats() { return readout(); }
    // For the panel, a few times a second: never waits, so the values may be late.
    virtual std::vector<Stat> readout() { return {}; }
    // Shown under the readout, and on the same terms.
    virtual Histogram histogram() { return {}; }

    // Lists all that a scene made with the same settings, seed and document needs to go on from here, camera included.
    // Loading checks each value that sizes or indexes anything, and throws InputError; the scene is then discarded.
    virtual void exchange_state(StateArchive& /*archive*/) {}
    // The contents of a file in one of SceneInfo::exports.
    virtual std::string export_as(std::string_view /*extension*/, Progress& /*progress*/) { return {}; }
};

struct SceneInfo {
    std::string name;
    std::string title;
    std::string summary;   // one sentence
    std::string controls;  // what the mouse does, in one line
    std::vector<Parameter> parameters;
    // Throws InputError for settings that do not go together, or OutOfMemory.
    std::unique_ptr<Scene> (*create)(const SceneContext& context, const Settings& settings) = nullptr;
    std::vector<KernelCase> (*kernel_cases)(Device device) = nullptr;
    std::optional<FileReader> reader{};
    std::vector<ExportFormat> exports{};
    // Why the scene cannot run on a device; empty if it can.
    std::string (*obstacle)(Device device) = [](Device) { return std::string(); };

    // The document may be null. Quick, and never throws for settings that create() would refuse.
    StartCost (*start_cost)(const Settings& settings, const Document* document,
                            Device device) = [](const Settings&, const Document*, Device) { return StartCost{}; };
    // Its state is the result of its steps, so a long run is worth keeping.
    bool is_simulation = false;
    std::vector<TransportCase> (*transport_cases)(Size picture) = nullptr;

    bool takes_code() const { return reader && !reader->starters.empty(); }
    void require_available(Device device) const {
        if (const std::string why = obstacle(device); !why.empty())
            throw Error("the scene " + name + " cannot run: " + why);
    }
};

}  // namespace warpglass
