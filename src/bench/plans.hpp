#pragma once

#include "bench/runner.hpp"
#include "engine/engine.hpp"

namespace warpglass::bench {

struct Selection {
    std::vector<std::string> suites{};  // all if empty
    std::string filter{};
    bool quick = false;
};

// The plan runs on the Interop's device, but does not keep or disturb it. Throws InputError if no case is selected.
Plan plan_suites(Interop& interop, std::span<const SceneInfo> scenes, const Selection& selection);

// Runs a copy of the engine's scene, as it is now, in every mode.
Plan plan_comparison(Engine& engine);

}  // namespace warpglass::bench
