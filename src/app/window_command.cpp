#include <fmt/format.h>

#include "app/commands.hpp"
#include "app/main_loop.hpp"
#include "app/window_start.hpp"
#include "bench/columns.hpp"
#include "gl/error_log.hpp"
#include "present/window.hpp"

namespace warpglass {
namespace {

// A file or a scene on the command line that does not open ends the program, as any wrong argument does.
bool has_started(AppController& app, bool was_named) {
    if (const std::optional<FileLoader::Failure> failure = was_named ? app.files.take_failure() : std::nullopt)
        std::rethrow_exception(failure->error);
    return !app.files.is_busy() && !app.switcher.question();
}

}  // namespace

void run_window(const Options& options) {
    Preferences preferences = Preferences::load();
    // Everything is destroyed before the context that it lives in.
    Window window(options.size.value_or(preferences.window), Window::Visibility::shown);
    if (preferences.maximised && !options.size) window.maximise();
    std::optional<gl::ErrorLog> gl_errors;
    if (options.gl_debug) gl_errors.emplace();
    const std::unique_ptr<AppController> app = start_app(options, preferences, window.size());
    app->benchmark.on_end = [](const bench::Report& report) {
        fmt::print("{}", bench::to_text(report));
        std::fflush(stdout);
    };
    MainLoop loop(window, *app);
    ui::PanelLayout& panel = loop.interface().panel_layout();
    panel = {preferences.panel, preferences.panel_width, preferences.collapsed};

    if (options.asks_for_program) loop.interface().choose_program(options.request.assignments);
    const bool was_named = options.request.names_a_source();
    bool started = false;
    for (int frames_left = options.frames.value_or(1);
         frames_left > 0 && !loop.interface().wants_to_quit() && !interrupted();) {
        loop.interface().file_dialogs().shows_failures = started || !was_named;
        const bool was_shown = loop.run_frame();
        // Nobody is there to ask in a run of a fixed length.
        if (options.frames && !started) app->switcher.answer(true);
        started = started || has_started(*app, was_named);
        if (gl_errors) gl_errors->throw_if_any();
        if (options.frames && started && was_shown) --frames_left;
    }
    app->benchmark.stop();
    app->capture.stop_recording();

    remember(*app, options, preferences);
    preferences.panel = panel.is_shown;
    preferences.panel_width = panel.width;
    preferences.collapsed = panel.collapsed;
    if (!options.size) {
        preferences.maximised = window.is_maximised();
        if (!preferences.maximised && window.size().area() > 0) preferences.window = window.unscaled_size();
    }
    preferences.save();
}

}  // namespace warpglass
