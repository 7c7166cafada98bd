#pragma once

#include <imgui.h>

#include "ui/file_dialogs.hpp"

namespace warpglass::ui {

enum class Action {
    open,
    save,
    copy,
    paste,
    pause,
    step,
    reset,
    benchmark,
    screenshot,
    record,
    toggle_panel,
    help,
    dismiss,
    quit
};

// The menu bar, the side panel and the dialogs, laid out around the scene.
class Interface {
public:
    explicit Interface(Workbench& workbench) : workbench_(workbench) {}

    // Between ImGui's NewFrame and Render.
    void draw();
    void perform(Action action);

    Area scene_area() const { return scene_area_; }
    bool wants_to_quit() const { return quit_; }

    bool show_panel = true;

private:
    void draw_menu_bar();
    void draw_file_menu(bool idle);
    void draw_scene_menu();
    void draw_benchmark_menu();
    void draw_panel(Area area);
    void draw_scene_controls(Engine& engine);
    void draw_overlay();
    void draw_dialogs();
    void draw_keys();
    void draw_doctor() const;
    void draw_cuda_loss();
    void run_suites(const bench::Selection& selection);

    Workbench& workbench_;
    ParameterEditor parameters_;
    FileDialogs file_dialogs_{workbench_};
    Area scene_area_{};
    bool show_benchmark_ = false;
    bool show_keys_ = false;
    bool show_doctor_ = false;
    bool show_about_ = false;
    bool quit_ = false;
    std::string doctor_text_;
};

}  // namespace warpglass::ui
