#include "app/options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <limits>
#include <set>

#include "app/output_names.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"
#include "feed/feed.hpp"
#include "opening/watching.hpp"
#include "platform/file.hpp"
#include "recording/recorder.hpp"
#include "scenes/registry.hpp"
#include "web/limits.hpp"

namespace warpglass {
namespace {

// Options as typed, before they are looked up.
struct Words {
    std::string scene;
    std::string mode;
    std::string backend = "auto";
    std::string size;
    std::string camera_path;
};

// CLI11 alone would read 010 as octal, and clamp what is too large.
template <class Integer>
CLI::Validator count_from(Integer min) {
    const auto to_decimal = [min](std::string& text) {
        const std::optional<Integer> number = parse_number<Integer>(text);
        if (!number || *number < min) {
            return fmt::format("'{}' is not a whole number from {} to {}", text, min,
                               std::numeric_limits<Integer>::max());
        }
        text = std::to_string(*number);
        return std::string();
    };
    return {to_decimal, ""};
}

void add_device_options(CLI::App& command, Options& options, Words& words) {
    command.add_option("--backend", words.backend, "Where kernels run")
        ->transform(CLI::IsMember({"auto", "cuda", "cpu"}, CLI::ignore_case));
    command
        .add_option("--device", options.interop.device,
                    "The CUDA device that computes (default: the one that drives GL)")
        ->transform(count_from(0));
}

void add_source_options(CLI::App& command, Options& options, Words& words) {
    command.add_option(
        "FILE", options.request.more_paths,
        "Data, a pattern, a kernel, a saved state, or a folder of numbered files. Several arrays open side by side");
    command.add_option("--scene", words.scene, "The scene; `warpglass list` shows them")->type_name("NAME");
    command.add_option("--seed", options.request.seed, "The random seed")->transform(count_from<std::uint64_t>(0));
    command.add_flag("--trust", options.request.trusted, "Let a saved state run the live kernel that it holds");
}

void add_attach_option(CLI::App& command, Options& options) {
    command.add_option("--attach", options.request.program, "Show the arrays of a running program")
        ->type_name("PID")
        ->transform(count_from(1))
        ->excludes("FILE", "--scene");
}

void add_scene_options(CLI::App& command, Options& options, Words& words) {
    std::vector<std::string> modes{"auto"};
    for (const Mode mode : all_modes) modes.emplace_back(name_of(mode));
    command.add_option("--mode", words.mode, "The buffer mode")->transform(CLI::IsMember(modes, CLI::ignore_case));
    command.add_flag("--strict", options.interop.strict, "Fail where the run would have fallen back");
    command.add_option("--set", options.request.assignments, "A scene parameter; may repeat")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
    command.add_option("--size", words.size, "The size of the picture")->type_name("WxH");
    command.add_option("--frames", options.frames, "Run this many frames at a fixed time step, then exit")
        ->transform(count_from(1));
    command.add_flag("--gl-debug", options.gl_debug, "Fail on any OpenGL error");
}

void add_render_options(CLI::App& command, Options& options, Words& words) {
    command.add_option("--steps", options.steps, "Advance exactly this many steps, then draw one frame")
        ->transform(count_from(0))
        ->excludes("--frames");
    command.add_option("--screenshot", options.screenshot, "Save the last frame, as PNG or PDF")->type_name("F.png");
    command.add_option("--save", options.saves, "Save the state (.wgs) or the scene's data, by extension; may repeat")
        ->type_name("F")
        ->allow_extra_args(false);
    command.add_option("--record", options.record, "Save every frame, as video or for F.png as numbered pictures")
        ->type_name("F.mp4")
        ->excludes("--steps");
    command
        .add_option("--save-every", options.save_every,
                    "Save after every N steps: --save F.ext writes F-00001.ext and so on")
        ->type_name("N")
        ->transform(count_from(1));
    command
        .add_option("--stats", options.stats, "Save the scene's figures at each of those steps, or else in each frame")
        ->type_name("F.csv");
    command.add_option("--camera-path", words.camera_path, "Move the camera through these views, as in '0,20;360,20'")
        ->type_name("VIEWS")
        ->excludes("--steps");
}

void add_attach_options(CLI::App& command, Options& options) {
    command.add_option("PID", options.request.program, "Its process; by default the only one, or a choice")
        ->transform(count_from(1));
    command.add_flag("--list", options.lists_programs, "Name your running programs")->excludes("PID");
    command.add_flag("--no-window", options.has_no_window, "Only take the screenshots that the program asks for");
}

void add_serve_options(CLI::App& command, web::ServerOptions& server) {
    command.add_option("--port", server.port, "The port; 0 is any that is free (default: 8470 if that is free)")
        ->transform(count_from(0))
        ->check(CLI::Range(0, 65535));
    command.add_option("--host", server.host, "Listen on this address, and not on loopback alone")
        ->type_name("ADDRESS");
    command.add_option("--allow-host", server.allowed_names, "The name of a proxy that browsers may use; may repeat")
        ->type_name("NAME")
        ->allow_extra_args(false);
}

void add_bench_options(CLI::App& command, Options& options) {
    command.add_option("--suite", options.suites, "Run only this suite; may repeat")
        ->transform(CLI::IsMember({"transport", "kernels", "scenes"}, CLI::ignore_case));
    command.add_option("--filter", options.filter, "Run only the cases whose name holds this text");
    command.add_flag("--quick", options.quick, "Fewer cases and samples: under 30 seconds");
    command.add_option("--output", options.outputs, "Save the results as .json, .csv or .html; may repeat")
        ->type_name("F");
    command.add_option("--compare", options.compare, "Mark changes from an earlier run")->type_name("OLD.json");
}

void look_up(const Words& words, Options& options) {
    Request& request = options.request;
    if (!request.more_paths.empty()) {
        request.path = request.more_paths.front();
        request.more_paths.erase(request.more_paths.begin());
    }
    if (!words.scene.empty()) request.scene = &scene_named(options.scenes, words.scene);
    options.names_a_mode = !words.mode.empty();
    options.interop.mode = mode_named(words.mode);
    if (words.backend != "auto") options.interop.backend = words.backend == "cpu" ? Backend::cpu : Backend::cuda;
    if (!words.size.empty()) options.size = parse_picture_size(words.size, "--size");
    if (options.command == Command::serve && options.size.value_or(Size{}).area() > web::max_picture_pixels)
        throw InputError("--size is too large for a browser: the limit is the area of 5120x2880");
    // A wrong parameter is the user's to fix, whether or not this machine can open a context.
    if (request.program) {
        open_program(*request.program, request.assignments, Backend::cpu);
    } else if (!request.assignments.empty() && request.path.empty() && options.command != Command::attach) {
        if (request.scene == nullptr) request.scene = options.scenes.data();
        if (!request.scene->takes_code())
            default_setup(*request.scene, nullptr, Backend::cpu).assign(request.assignments);
    }
    if (!words.camera_path.empty()) options.camera_path = CameraPath(words.camera_path);
    if (options.save_every && options.saves.empty() && options.stats.empty())
        throw InputError("--save-every needs --save or --stats");
    if (!options.stats.empty()) {
        if (platform::extension_of(options.stats) != ".csv")
            throw InputError(fmt::format("--stats cannot be '{}': its name must end in .csv", options.stats));
        platform::require_writable(options.stats);
    }
    if (!options.record.empty()) Recorder::require_recordable(options.record);
    if (!options.screenshot.empty()) {
        if (const std::string ending = platform::extension_of(options.screenshot);
            ending != ".png" && ending != ".pdf") {
            throw InputError(
                fmt::format("--screenshot cannot be '{}': its name must end in .png or .pdf", options.screenshot));
        }
        platform::require_writable(options.screenshot);
    }
    // A name that is given twice is saved once.
    std::set<std::string> named;
    std::erase_if(options.saves, [&](const std::string& path) { return !named.insert(path).second; });
    require_separate_outputs(options);
}

}  // namespace

ProgramDevice Options::first_device() const {
    if (request.program) return {interop, gpu_of_program(*request.program)};
    return {interop, asks_for_program ? std::optional(protocol::Gpu{}) : std::nullopt};
}

std::optional<Options> parse_options(int argc, const char* const* argv, std::span<const SceneInfo> scenes) {
    Options options;
    options.scenes = scenes;
    Words words;

    CLI::App window(
        "CUDA simulations in mapped OpenGL buffers, and a viewer for your own arrays.\nWith no command, opens the "
        "window.",
        "warpglass");
    window.set_version_flag("--version", "warpglass " WARPGLASS_VERSION);
    window.require_subcommand(0, 1);
    add_source_options(window, options, words);
    add_scene_options(window, options, words);
    add_device_options(window, options, words);
    const auto add_command = [&](const char* name, const char* description, Command command) -> CLI::App& {
        CLI::App& added = *window.add_subcommand(name, description);
        added.callback([&options, command] { options.command = command; });
        add_device_options(added, options, words);
        added.add_flag("--json", options.json, "Print one JSON document");
        return added;
    };
    CLI::App& render = add_command("render", "Run a scene with no window and no X server", Command::render);
    add_source_options(render, options, words);
    add_attach_option(render, options);
    add_scene_options(render, options, words);
    add_render_options(render, options, words);
    CLI::App& attach = add_command("attach", "Open the window on a running program", Command::attach);
    add_attach_options(attach, options);
    add_scene_options(attach, options, words);
    CLI::App& serve = add_command("serve", "Show the app in a browser, from a machine with no screen", Command::serve);
    add_source_options(serve, options, words);
    add_attach_option(serve, options);
    add_scene_options(serve, options, words);
    add_serve_options(serve, options.server);
    // The help leaves it out, since it is for the programs that start a server.
    serve.add_flag("--background", options.goes_to_background)->group("");
    add_bench_options(add_command("bench", "Measure the buffer modes, kernels and scenes", Command::bench), options);
    add_command("doctor", "Say what works on this machine, why not, and what to do", Command::doctor);
    add_command("list", "Show the scenes with their parameters, and the modes", Command::list);

    try {
        window.parse(argc, argv);
    } catch (const CLI::Success& request) {
        window.exit(request);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        throw InputError(fmt::format("{} (see --help)", error.what()));
    }
    look_up(words, options);
    return options;
}

}  // namespace warpglass
