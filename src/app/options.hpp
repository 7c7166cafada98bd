#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/engine.hpp"

namespace warpglass {

enum class Command { window, render, bench, doctor, list };

// The command line, checked.
struct Options {
    Command command = Command::window;
    std::span<const SceneInfo> scenes;

    const SceneInfo* scene = nullptr;  // null if the user named none
    std::vector<std::string> assignments;
    std::uint64_t seed = default_seed;
    std::optional<Size> size;
    InteropOptions interop;  // no mode means auto
    bool gl_debug = false;

    std::optional<int> steps;
    std::optional<int> frames;
    std::string screenshot;
    std::string record;
    bool json = false;

    std::vector<std::string> suites;
    std::string filter;
    bool quick = false;
    std::vector<std::string> outputs;
    std::string compare;

    // If the user asked for nothing in particular, a scene that cannot start gives way to the next.
    void load_scene(Engine& engine) const;
};

// Throws InputError. Returns nothing after printing the help or the version.
std::optional<Options> parse_options(int argc, const char* const* argv, std::span<const SceneInfo> scenes);

}  // namespace warpglass
