#include "ui/interface.hpp"

#include <algorithm>

#include "opening/saving.hpp"
#include "ui/imgui_layer.hpp"
#include "ui/scrub_bar.hpp"

namespace warpglass::ui {
namespace {

struct Shortcut {
    KeyCode key;
    input::Modifiers modifiers;
    Action action;
};

constexpr input::Modifiers control{.control = true};
constexpr Shortcut shortcuts[]{{key_for(' '), {}, Action::pause},          {key_for('n'), {}, Action::step},
                               {key_for('r'), {}, Action::reset},          {key_for('b'), {}, Action::benchmark},
                               {key_for('p'), {}, Action::toggle_panel},   {KeyCode::f1, {}, Action::help},
                               {KeyCode::f11, {}, Action::record},         {KeyCode::f12, {}, Action::screenshot},
                               {key_for('o'), control, Action::open},      {key_for('s'), control, Action::save},
                               {key_for('c'), control, Action::copy},      {key_for('v'), control, Action::paste},
                               {key_for('z'), control, Action::undo},      {key_for('y'), control, Action::redo},
                               {key_for('z'), {true, true}, Action::redo}, {key_for('q'), control, Action::quit},
                               {key_for('x'), control, Action::cut}};

}  // namespace

void Interface::draw() {
    panel_.is_compact = is_embedded_ && app_.program.source() != nullptr;
    if (!panel_.is_compact) draw_menu_bar();
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    const float top = panel_.is_compact ? 0 : ImGui::GetFrameHeight();
    const float left = panel_.width();
    scene_area_ = {{left, top}, {std::max(1.0F, display.x - left), std::max(1.0F, display.y - top)}};
    if (left > 0) panel_.draw({{0, top}, {left, scene_area_.size.y}});
    scene_area_.size.y = std::max(1.0F, scene_area_.size.y - draw_scrub_bar(app_, later_, scene_area_));
    scene_area_.size.x = std::max(1.0F, scene_area_.size.x - draw_tile_scroll_bar(app_, later_, scene_area_));
    draw_tile_marks(app_, scene_area_);
    draw_dialogs();
    program_chooser_.draw(app_, scene_area_);
    file_dialogs_.draw(scene_area_);
    draw_status_cards(app_, scene_area_, panel_.present_layout().is_shown);
}

void Interface::press(input::KeyPressed press, input::Modifiers modifiers) {
    if (press.key == KeyCode::escape) return press.is_repeat ? void() : dismiss();
    // Keys that were meant for a dialog must not reach the scene.
    if (!lost_by_quitting_.empty() || app_.switcher.question()) {
        if (press.key != KeyCode::enter || press.is_repeat) return;
        return lost_by_quitting_.empty() ? app_.switcher.answer(true) : save_and_quit();
    }
    if (file_dialogs_.is_open() && !modifiers.control) return;

    if (app_.is_ready() && !press.is_repeat && press_edit_key(app_.edit, press.key, modifiers)) return;

    constexpr std::pair<KeyCode, int> moves[]{
        {KeyCode::left, -1}, {KeyCode::right, 1}, {KeyCode::home, -INT32_MAX}, {KeyCode::end, INT32_MAX}};
    for (const auto& [key, places] : moves) {
        if (press.key == key && !modifiers.control)
            app_.move_timeline_by(std::int64_t{places} * (modifiers.shift ? 10 : 1));
    }
    const int digit = static_cast<int>(press.key) - '1';
    if (!modifiers.control && !press.is_repeat && digit >= 0 && digit < std::ssize(all_modes))
        app_.select_mode(all_modes.at(digit));
    for (const Shortcut& shortcut : shortcuts) {
        const bool matches = shortcut.key == press.key && shortcut.modifiers == modifiers;
        if (matches && (!press.is_repeat || shortcut.action == Action::step)) perform(shortcut.action);
    }
}

// Closes the one thing that is uppermost.
void Interface::dismiss() {
    if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return ImGuiLayer::close_menus();
    if (!lost_by_quitting_.empty()) return lost_by_quitting_.clear();
    if (app_.switcher.question()) return app_.switcher.answer(false);
    if (file_dialogs_.is_open()) return file_dialogs_.dismiss();
    if (app_.benchmark.running() != nullptr) return app_.benchmark.stop();
    app_.edit.perform(Editor::Command::deselect);
    app_.continue_on_cpu();  // if that is the open question
    app_.files.cancel();
    program_chooser_.close();
    show_benchmark_ = show_keys_ = show_doctor_ = show_about_ = figure_dialog_.is_open = video_dialog_.is_open = false;
}

void Interface::perform(Action action) {
    using Direction = UndoHistory::Direction;
    switch (action) {
        case Action::toggle_panel: panel_.present_layout().is_shown ^= true; return;
        case Action::help: show_keys_ = !show_keys_; return;
        case Action::quit: return quit_if_saved();
        default: break;
    }
    if (!app_.is_ready()) return;
    app_.playback.wake();
    switch (action) {
        case Action::open: return file_dialogs_.ask_to_open();
        case Action::save: return file_dialogs_.ask_to_save(saved_state_format);
        case Action::cut:
        case Action::copy:
            if (const auto pattern = app_.edit.copy()) {
                clipboard_.set(*pattern);
                if (action == Action::cut) app_.edit.perform(Editor::Command::erase);
            }
            return;
        case Action::paste:
            return app_.edit.editor() != nullptr ? app_.edit.paste(clipboard_.get()) : perform(Action::open_clipboard);
        case Action::open_clipboard: return app_.files.paste(clipboard_.get());
        case Action::undo: return app_.edit.restore(Direction::undo);
        case Action::redo: return app_.edit.restore(Direction::redo);
        case Action::pause: app_.playback.paused = !app_.playback.paused; return;
        case Action::step: return app_.playback.step_once();
        case Action::reset: return app_.reset();
        case Action::screenshot: return app_.capture.take_screenshot();
        case Action::record:
            return app_.capture.recorder() != nullptr ? app_.capture.stop_recording()
                                                      : app_.capture.start_recording(".mp4");
        case Action::benchmark: show_benchmark_ = true; return app_.benchmark.compare_modes();
        default: return;
    }
}

void Interface::quit_if_saved() {
    app_.benchmark.stop();
    lost_by_quitting_ = app_.unsaved_work();
    quit_ = lost_by_quitting_.empty();
}

void Interface::save_and_quit() {
    lost_by_quitting_.clear();
    if (app_.show_unsaved_work()) file_dialogs_.ask_to_save(saved_state_format, [this] { quit_if_saved(); });
}

}  // namespace warpglass::ui
