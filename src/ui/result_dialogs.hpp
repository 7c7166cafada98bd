// The dialogs in which a run gives results.
#pragma once

#include "ui/file_dialogs.hpp"
#include "ui/slider.hpp"

namespace warpglass::ui {

// Plots one of the scene's figures over its steps.
class FigureDialog {
public:
    void draw(const FigureLog& log, FileDialogs& files, Area area);

    bool is_open = false;

private:
    std::string key_;
};

// Takes a video's size, and the views that its camera passes through.
class VideoDialog {
public:
    // Returns text for the clipboard, if the user has asked for it.
    std::optional<std::string> draw(AppController& app, DeferredActions& later, Area area);

    bool is_open = false;

private:
    RecordingPlan plan() const;

    std::array<char, 32> size_{};
    double seconds_ = 10;
    CameraPath path_;
    const SceneInfo* scene_ = nullptr;  // in which the path was marked
    Sliders sliders_;
};

}  // namespace warpglass::ui
