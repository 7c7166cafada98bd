#include "control/edit_control.hpp"

#include <fmt/format.h>

#include "opening/reading.hpp"

namespace warpglass {
namespace {

Editor::Command command_for(UndoHistory::Direction direction) {
    return direction == UndoHistory::Direction::undo ? Editor::Command::undo : Editor::Command::redo;
}

}  // namespace

void EditControl::adopt_settings() {
    Settings settings = host_.engine()->setup().settings;
    const Settings before = settings;
    settings.assign(editor()->assignments(before));
    if (!settings.changes_from(before).empty()) host_.engine()->configure(settings);
}

void EditControl::perform(Editor::Command command) {
    playback_.wake();
    if (can(command)) host_.attempt([&] { editor()->perform(command); });
}

bool EditControl::can_restore(UndoHistory::Direction direction) const {
    return can(command_for(direction)) || switcher_.can_restore(direction);
}

void EditControl::restore(UndoHistory::Direction direction) {
    if (!can(command_for(direction))) {
        const auto leave = [this, direction] { switcher_.restore(direction); };
        const bool loses_edits = can(Editor::Command::redo) && host_.engine()->scene().edits() > 0;
        if (!loses_edits || !switcher_.can_restore(direction)) return leave();
        return switcher_.ask(
            {"Go back further?",
             "That brings back the scene before this one, and your edits can then no longer be redone.", "Go back",
             leave});
    }
    // A run would leave the state at once, and with it the way forward.
    playback_.paused = true;
    host_.attempt([&] {
        editor()->perform(command_for(direction));
        adopt_settings();
    });
}

bool EditControl::rewind_to_edited_start() {
    bool rewinds = editor() != nullptr;
    if (!rewinds) return false;
    host_.attempt([&] {
        rewinds = editor()->rewind_to_edited_start();
        adopt_settings();
    });
    if (rewinds) {
        playback_.paused = true;
        host_.tell("back at the start, with your edits; another Reset drops them", false);
    }
    return rewinds;
}

std::optional<std::string> EditControl::copy() {
    std::optional<std::string> text;
    const auto copy = [&] {
        host_.with_progress("Copying", [&](Progress& progress) { text = editor()->copy(progress); });
    };
    if (editor() != nullptr && host_.attempt(copy))
        host_.tell(can(Editor::Command::erase) ? "copied the selection as RLE" : "copied the pattern as RLE", false);
    return text;
}

void EditControl::paste(const std::string& text) {
    host_.attempt([&] {
        host_.with_progress("Pasting", [&](Progress& progress) {
            with_file_context("the clipboard", [&] { editor()->paste(text, progress); });
        });
    });
}

void EditControl::go_to(std::int64_t generation) {
    constexpr std::size_t grain = 8, longest_piece = 1 << 20;
    playback_.paused = true;
    playback_.wake();
    host_.attempt([&] {
        Engine& engine = *host_.engine();
        const std::int64_t steps = editor()->rewind_for(generation);
        adopt_settings();
        host_.with_progress(fmt::format("Going to generation {}", generation), [&](Progress& progress) {
            in_pieces(progress, steps, grain, [&](std::size_t first, std::size_t end) {
                for (; first < end; first += longest_piece)
                    engine.step(static_cast<int>(std::min(end - first, longest_piece)));
                engine.stream().synchronize();
            });
        });
    });
}

}  // namespace warpglass
