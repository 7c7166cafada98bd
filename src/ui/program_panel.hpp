#pragma once

#include "ui/parameter_editor.hpp"

namespace warpglass::ui {

// The panel's section for the program that the app watches.
class ProgramPanel {
public:
    ProgramPanel(AppController& app, DeferredActions& later, ParameterEditor& editor)
        : app_(app), later_(later), editor_(editor) {}

    // Its name, what watching costs it, Pause and Step, and its own controls. A compact one has no costs.
    void draw(bool is_compact);

private:
    void draw_figures(const Feed& feed);
    void draw_control(std::size_t index, const FeedControl& control);

    AppController& app_;
    DeferredActions& later_;
    ParameterEditor& editor_;
};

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
