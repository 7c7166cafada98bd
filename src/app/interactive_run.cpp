#include "app/interactive_run.hpp"

#include <cstdio>
#include <thread>

#include "app/commands.hpp"
#include "app/window_start.hpp"
#include "bench/columns.hpp"
#include "platform/signals.hpp"

namespace warpglass {

InteractiveRun::InteractiveRun(Presenter& presenter, const Options& options, const ProgramDevice& device,
                               Preferences& preferences, Size picture)
    : options_(options),
      preferences_(preferences),
      gl_errors_(options.gl_debug ? std::make_unique<gl::ErrorLog>() : nullptr),
      app_(start_app(options, device, preferences, picture)),
      loop_(presenter, *app_) {
    // The reader of the log may end first, as `tee` does at Ctrl+C.
    platform::ignore_broken_pipe_signal();
    app_->benchmark.on_end = [&options](const bench::Report& report) {
        if (!options.json) std::fputs(bench::to_text(report).c_str(), stdout);
        std::fflush(stdout);
    };
    loop_.interface().panel_layout() = {preferences.panel, preferences.panel_width, preferences.collapsed};
    if (options.asks_for_program) loop_.interface().choose_program(options.request.assignments);
}

// A file or a scene on the command line that does not open ends the program, as any wrong argument does.
void InteractiveRun::check_start() {
    if (has_started_) return;
    // Nobody is there to ask in a run of a fixed length.
    if (options_.frames) app_->switcher.answer(true);
    if (const auto failure = options_.request.names_a_source() ? app_->files.take_failure() : std::nullopt)
        std::rethrow_exception(failure->error);
    has_started_ = !app_->files.is_busy() && !app_->switcher.question();
}

void InteractiveRun::await_file() {
    while (app_->files.is_busy() && !interrupted()) {
        std::this_thread::sleep_for(std::chrono::milliseconds(5));
        app_->files.advance();
    }
    check_start();
}

bool InteractiveRun::run_frame() {
    loop_.interface().file_dialogs().shows_failures = has_started_ || !options_.request.names_a_source();
    const bool was_shown = loop_.run_frame();
    check_start();
    if (gl_errors_) gl_errors_->throw_if_any();
    if (options_.frames && has_started_ && was_shown && ++frames_ == *options_.frames) return false;
    return !loop_.interface().wants_to_quit() && !interrupted();
}

void InteractiveRun::finish() {
    app_->benchmark.stop();
    app_->capture.stop_recording();
    // Only the user can give up unsaved work, and a signal or a timeout has not asked them.
    if (!loop_.interface().wants_to_quit() && !options_.frames)
        has_lost_work_ = !app_->save_unsaved_work(Preferences::folder());
    remember(*app_, options_, preferences_);
    const ui::PanelLayout& panel = loop_.interface().panel_layout();
    preferences_.panel = panel.is_shown;
    preferences_.panel_width = panel.width;
    preferences_.collapsed = panel.collapsed;
}

void InteractiveRun::throw_if_work_was_lost() const {
    if (has_lost_work_) throw Error("some unsaved work could not be saved");
}

}  // namespace warpglass
