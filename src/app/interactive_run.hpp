#pragma once

#include "app/main_loop.hpp"
#include "app/options.hpp"
#include "app/preferences.hpp"
#include "gl/error_log.hpp"

namespace warpglass {

// The app from its first scene to its end, in a window or in a browser.
class InteractiveRun {
public:
    // Throws if a scene that the user named cannot start.
    InteractiveRun(Presenter& presenter, const Options& options, const ProgramDevice& device, Preferences& preferences,
                   Size picture);

    AppController& app() { return *app_; }
    // Opens the command line's file with nobody watching. Throws if it does not open.
    void await_file();
    // Returns false when the run is over. Throws if the command line's file does not open.
    bool run_frame();
    // Ends a benchmark and a recording, and notes in the preferences how the app was left.
    void finish();
    void throw_if_work_was_lost() const;

private:
    void check_start();

    const Options& options_;
    Preferences& preferences_;
    std::unique_ptr<gl::ErrorLog> gl_errors_;
    std::unique_ptr<AppController> app_;
    MainLoop loop_;
    int frames_ = 0;
    bool has_started_ = false;
    bool has_lost_work_ = false;
};

}  // namespace warpglass
