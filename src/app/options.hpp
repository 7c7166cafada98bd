#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "opening/opening.hpp"
#include "opening/program_device.hpp"
#include "recording/camera_path.hpp"
#include "web/server_options.hpp"

namespace warpglass {

enum class Command { window, render, attach, serve, bench, doctor, list };

// The command line, checked.
struct Options {
    Command command = Command::window;
    std::span<const SceneInfo> scenes;

    Request request;
    std::optional<Size> size;
    InteropOptions interop;  // no mode means auto
    bool names_a_mode = false;
    bool gl_debug = false;

    std::optional<int> steps;
    std::optional<int> frames;
    std::string screenshot;
    std::vector<std::string> saves;
    std::optional<int> save_every;
    std::string stats;
    std::string record;
    CameraPath camera_path;
    bool json = false;

    bool lists_programs = false;
    bool has_no_window = false;
    bool asks_for_program = false;  // The window offers a choice.

    web::ServerOptions server;
    bool goes_to_background = false;

    std::vector<std::string> suites;
    std::string filter;
    bool quick = false;
    std::vector<std::string> outputs;
    std::string compare;

    // It asks the program that is to be watched, if there is one, for its GPU.
    ProgramDevice first_device() const;
};

// Throws InputError. Returns nothing after printing the help or the version.
std::optional<Options> parse_options(int argc, const char* const* argv, std::span<const SceneInfo> scenes);

}  // namespace warpglass
