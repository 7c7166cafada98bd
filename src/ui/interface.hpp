#pragma once

#include "core/input_event.hpp"
#include "ui/result_dialogs.hpp"
#include "ui/side_panel.hpp"

namespace warpglass::ui {

enum class Action {
    open,
    save,
    cut,
    copy,
    paste,
    open_clipboard,
    undo,
    redo,
    pause,
    step,
    reset,
    benchmark,
    screenshot,
    record,
    toggle_panel,
    help,
    quit
};

struct Clipboard {
    std::function<std::string()> get;
    std::function<void(const std::string&)> set;
};

// The menu bar, the side panel and the dialogs, laid out around the scene.
class Interface {
public:
    Interface(AppController& app, Clipboard clipboard) : app_(app), clipboard_(std::move(clipboard)) {}

    // Within a pass of ImGui.
    void draw();

    // The rest are for between passes.
    void run_deferred() { later_.run(); }
    // A key that no text field wants.
    void press(input::KeyPressed press, input::Modifiers modifiers);
    void perform(Action action);
    // Within a notebook, a program has no menu bar, and a compact panel.
    void set_embedded(bool is_embedded) { is_embedded_ = is_embedded; }
    void choose_program(std::vector<std::string> assignments) { program_chooser_.open(std::move(assignments)); }

    // As of the last pass.
    Area scene_area() const { return scene_area_; }
    bool wants_to_quit() const { return quit_; }
    FileDialogs& file_dialogs() { return file_dialogs_; }
    PanelLayout& panel_layout() { return panel_.layout; }

private:
    void dismiss();
    void quit_if_saved();
    void save_and_quit();
    void item(const char* label, const char* keys, Action action, bool enabled = true, bool is_checked = false);

    void draw_menu_bar();
    void draw_file_menu();
    void draw_edit_menu();
    void draw_view_menu();
    void draw_benchmark_menu();
    void draw_help_menu();
    void draw_dialogs();
    void draw_keys();
    void draw_doctor() const;
    void draw_question(const Question& question);
    void draw_quit_question();
    void draw_cuda_loss();

    AppController& app_;
    Clipboard clipboard_;
    DeferredActions later_;
    FileDialogs file_dialogs_{app_, later_};
    SidePanel panel_{app_, later_, file_dialogs_};
    ProgramChooser program_chooser_;
    FigureDialog figure_dialog_;
    VideoDialog video_dialog_;
    Area scene_area_{};
    bool is_embedded_ = false;
    bool show_benchmark_ = false;
    bool show_keys_ = false;
    bool show_doctor_ = false;
    bool show_about_ = false;
    std::string lost_by_quitting_;  // while the user is being asked
    bool quit_ = false;
    std::string doctor_text_;
};

}  // namespace warpglass::ui
