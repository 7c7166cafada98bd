#include "engine/auto_mode.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/stopwatch.hpp"
#include "interop/mode_traits.hpp"
#include "scenes/arrays/scene.hpp"

namespace warpglass {
namespace {

// Beyond this a path through the host is bound by the bus, and setting it up at full size would take too long.
constexpr std::size_t max_host_bytes = std::size_t{8} << 20;
constexpr double milliseconds_per_mode = 20;
// Closer than this, the earlier candidate stays, so that the choice does not flip from run to run.
constexpr double clear_win = 0.96;
constexpr double far_behind = 3;

Payload shrunk_to(Payload payload, std::size_t bytes) {
    if (payload.bytes() <= bytes) return payload;
    const double share = static_cast<double>(bytes) / static_cast<double>(payload.bytes());
    int& side = payload.is_image ? payload.size.height : payload.size.width;
    side = std::max(1, static_cast<int>(side * share));
    return payload;
}

// The best of a few short runs. Gives up early on a mode that is far behind the rival.
double frame_milliseconds(Engine& trial, double rival) {
    const auto run = [&](int frames) {
        const Stopwatch stopwatch;
        for (int frame = 0; frame < frames; ++frame) trial.frame();
        trial.finish();
        return stopwatch.milliseconds() / frames;
    };
    run(1);  // pays for first touches
    double best = run(1);
    if (best > far_behind * rival) return best;
    const int frames = std::clamp(static_cast<int>(milliseconds_per_mode / 2 / best), 1, 16);
    for (const Stopwatch total; total.milliseconds() < milliseconds_per_mode;) best = std::min(best, run(frames));
    return best;
}

}  // namespace

InteropOptions strict_options(Device device, std::optional<Mode> mode) {
    return {.backend = device.backend(),
            .device = device.index(),
            .mode = mode,
            .strict = true,
            .warn = [](const std::string& /*warning*/) {}};
}

Mode fastest_mode(Interop& interop, Size picture, Payload payload) {
    Mode fastest = interop.mode();
    double fastest_time = std::numeric_limits<double>::infinity();
    Engine trial(strict_options(interop.device(), fastest), picture);
    trial.load(test_card(Payload::image({1, 1})));
    for (const Mode mode : modes_fastest_first) {
        if (mode == Mode::surface && !payload.is_image) continue;  // it carries vertices as interop does
        const bool adds_a_copy = traits_of(mode).transfer == ModeTraits::Transfer::device_copy;
        if (adds_a_copy && interop.status(Mode::interop).available) continue;
        if (!interop.status(mode).available) continue;
        const bool through_host = traits_of(mode).goes_through_host();
        const Payload tried = through_host ? shrunk_to(payload, max_host_bytes) : payload;
        const double scale = static_cast<double>(payload.bytes()) / static_cast<double>(tried.bytes());
        try {
            trial.configure(test_card(tried).settings);
            trial.interop().set_mode(mode);
            const double time = frame_milliseconds(trial, fastest_time / scale) * scale;
            if (time < fastest_time * clear_win) {
                fastest = mode;
                fastest_time = time;
            }
            // The remaining modes cross the same bus, and add a copy by the CPU.
            if (through_host && time > far_behind * fastest_time) break;
        } catch (const Error& error) {
            // A mode that fails here is no candidate.
            if (is_sticky(error)) throw;
        }
    }
    return fastest;
}

Payload payload_of(Scene& scene) {
    std::size_t image_bytes = 0;
    std::size_t vertex_bytes = 0;
    for (const Use& output : scene.outputs()) {
        (output.resource->is_image() ? image_bytes : vertex_bytes) += output.resource->bytes();
    }
    const auto bytes = static_cast<double>(image_bytes + vertex_bytes);
    const int side = std::max(1, static_cast<int>(std::sqrt(bytes / sizeof(uchar4))));
    return vertex_bytes > image_bytes ? Payload::vertices(static_cast<int>(std::ceil(bytes / sizeof(float4))))
                                      : Payload::image({side, side});
}

Mode fastest_mode(Engine& engine) {
    // Beside a running program, a trial would measure that program's load, and add to it.
    if (engine.arrays() != nullptr && engine.arrays()->program() != nullptr) {
        return *std::ranges::find_if(modes_fastest_first,
                                     [&](Mode mode) { return engine.interop().status(mode).available; });
    }
    return fastest_mode(engine.interop(), engine.target().size(), payload_of(engine.scene()));
}

std::vector<Mode> available_modes(Interop& interop) {
    std::vector<Mode> modes;
    for (const Mode mode : all_modes) {
        if (interop.status(mode).available) modes.push_back(mode);
    }
    return modes;
}

}  // namespace warpglass
