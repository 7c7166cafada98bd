#pragma once

#include "control/playback.hpp"
#include "control/scene_switcher.hpp"

namespace warpglass {

// The Edit menu: undoing, the clipboard, and the commands of a scene that has an editor.
class EditControl {
public:
    EditControl(EngineHost& host, SceneSwitcher& switcher, Playback& playback)
        : host_(host), switcher_(switcher), playback_(playback) {}

    // Null if the scene has none.
    Editor* editor() const { return host_.engine() != nullptr ? host_.engine()->scene().editor() : nullptr; }
    bool can(Editor::Command command) const { return editor() != nullptr && editor()->can(command); }
    void perform(Editor::Command command);

    // The scene's own edits and runs come first, and then the scenes that were replaced.
    bool can_restore(UndoHistory::Direction direction) const;
    void restore(UndoHistory::Direction direction);

    // What Reset does first, as in Golly. Returns false if the scene must restart instead.
    bool rewind_to_edited_start();

    // Nothing if there is no editor, or it failed.
    std::optional<std::string> copy();
    // The scene must have an editor for these.
    void paste(const std::string& text);
    void go_to(std::int64_t generation);

private:
    void adopt_settings();

    EngineHost& host_;
    SceneSwitcher& switcher_;
    Playback& playback_;
};

}  // namespace warpglass
