#include "app/commands.hpp"
#include "app/interactive_run.hpp"
#include "present/window.hpp"

namespace warpglass {

void run_window(const Options& options) {
    Preferences preferences = Preferences::load();
    // Everything is destroyed before the context that it lives in.
    Window window(options.size.value_or(preferences.window), Window::Visibility::shown, !options.size);
    if (preferences.maximised && !options.size) window.maximise();
    InteractiveRun run(window, options, options.first_device(), preferences, window.size());
    const DisplayLoss loss([&] { run.app().save_unsaved_work(Preferences::folder()); });
    while (run.run_frame()) {
    }
    run.finish();
    if (!options.size) {
        preferences.maximised = window.is_maximised();
        if (!preferences.maximised && window.size().area() > 0) preferences.window = window.unscaled_size();
    }
    preferences.save();
    run.throw_if_work_was_lost();
}

}  // namespace warpglass
