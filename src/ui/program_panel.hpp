#pragma once

#include "ui/parameter_editor.hpp"

namespace warpglass::ui {

// The panel's sections for a running program. Its scene is the app's.
class ProgramPanel {
public:
    ProgramPanel(AppController& app, DeferredActions& later, FileDialogs& dialogs, ParameterEditor& editor)
        : app_(app), later_(later), dialogs_(dialogs), editor_(editor) {}

    // Its name, what watching costs it, Pause and Step, and its own controls.
    void draw_program();
    void draw_arrays();

private:
    void draw_figures(const Feed& feed);
    void draw_control(std::size_t index, const FeedControl& control);
    void draw_array_row(program::ShownArray& array);
    void defer(std::function<void(ProgramScene&)> action);

    AppController& app_;
    DeferredActions& later_;
    FileDialogs& dialogs_;
    ParameterEditor& editor_;
};

// Over the picture, so that screenshots and videos are free of them.
void draw_tile_marks(const AppController& app, Area scene_area);

// Offers the user's running programs.
class ProgramChooser {
public:
    // The settings are for whichever is chosen.
    void open(std::vector<std::string> assignments);
    void close() { is_open_ = false; }
    void draw(AppController& app, Area scene_area);

private:
    bool is_open_ = false;
    std::vector<std::string> assignments_;
    std::vector<RunningProgram> programs_;
    std::optional<Stopwatch> since_listing_;
};

}  // namespace warpglass::ui
