// Where the viewer of a running program computes.
#pragma once

#include "engine/engine.hpp"
#include "show/protocol.hpp"

namespace warpglass {

// Unless the user has named a back end or a device, the viewer takes the program's GPU once it has one, and the CPU
// until then. A context made any sooner could take an exclusive card from the program, or memory on another job's.
class ProgramDevice {
public:
    // Without a program's GPU, known or not, it starts where the user's options say.
    ProgramDevice(InteropOptions users, const std::optional<protocol::Gpu>& gpu = std::nullopt);

    const InteropOptions& options() const { return options_; }
    // If the engine's program has named its GPU, this returns the options to start again with.
    std::optional<InteropOptions> follow(Engine& engine);
    // The same for an engine that is to leave its program, and was on the CPU only for that program's sake.
    std::optional<InteropOptions> leave();

private:
    void choose(const protocol::Gpu& gpu);

    InteropOptions users_, options_;
    bool may_follow_;
    protocol::GpuId followed_{};
};

// Loads the engine's scene, as it is now, into another engine. It keeps a program attached meanwhile.
std::function<void(Engine&)> scene_loader(Engine& engine);

}  // namespace warpglass
