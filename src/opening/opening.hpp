// From what a user asks for to a scene that is ready to load. None of it needs the GL context or its thread.
#pragma once

#include "engine/engine.hpp"

namespace warpglass {

struct Request {
    std::filesystem::path path{};                     // empty for a scene's built-in input
    std::vector<std::filesystem::path> more_paths{};  // that open beside it
    std::optional<std::string> contents{};            // in place of the file's, as from the clipboard
    const SceneInfo* scene = nullptr;                 // by default, the file picks it
    std::vector<std::string> assignments{};
    std::string array{};  // of the file, in place of the setting `array`, which gives some names other meanings
    // Like assignments, but dropped where they do not fit.
    std::vector<std::string> optional_settings{};
    std::uint64_t seed = default_seed;
    bool trusted = false;          // a saved state may run the code that it holds
    std::optional<int> program{};  // the process to attach to, in place of a file or a scene
    bool is_guest = false;         // of that program, whose other viewers stay

    bool names_a_source() const { return scene != nullptr || !path.empty() || program; }
};

struct Opened {
    SceneSetup setup;
    // These come with a saved state.
    std::optional<SceneState> state{};
    std::optional<Size> picture{};
    std::vector<std::string> changes{};  // what the user set on top, which applies once the state is in
    std::filesystem::path path{};
    bool trusted = false;
    std::vector<std::string> notices{};  // given once it has loaded

    // True if loading it would run code that the user has not seen.
    bool needs_trust() const { return state && !trusted && setup.info->takes_code(); }
    // Leaves the running scene as it was if it throws.
    void load_into(Engine& engine, Progress& progress = unwatched()) const;
};

// Throws InputError, starting with the file's name if there is one, or Error if the scene cannot run on the device.
Opened open(std::span<const SceneInfo> scenes, const Request& request, Device device, Progress& progress);

// For a user who asked for nothing in particular: a scene that cannot start gives way to the next.
void load_first_that_starts(Engine& engine, std::span<const SceneInfo> scenes, std::uint64_t seed, bool strict);

// A scene on its built-in input.
SceneSetup built_in(const SceneInfo& scene, Device device, const std::vector<std::string>& assignments = {},
                    std::uint64_t seed = default_seed);

}  // namespace warpglass
