#pragma once

#include <imgui.h>

#include "ui/panels.hpp"

namespace warpglass::ui {

enum class Action { pause, step, reset, benchmark, screenshot, record, toggle_panel, help, dismiss, quit };

// The menu bar, the side panel and the dialogs, laid out around the scene.
class Interface {
public:
    struct Area {
        ImVec2 corner;
        ImVec2 size;
    };

    explicit Interface(Workbench& workbench) : workbench_(workbench) {}

    // Between ImGui's NewFrame and Render.
    void draw();
    void perform(Action action);

    // In window units.
    Area scene_area() const { return scene_area_; }
    bool wants_to_quit() const { return quit_; }

private:
    void draw_menu_bar();
    void draw_scene_menu();
    void draw_benchmark_menu();
    void draw_panel(Area area);
    void draw_scene_controls(Engine& engine);
    void draw_overlay();
    void draw_dialogs();
    void draw_keys();
    void draw_doctor() const;
    void draw_cuda_loss();
    bool begin_dialog(const char* title, bool& open, float width) const;
    void run_suites(const bench::Selection& selection);

    Workbench& workbench_;
    ParameterEditor parameters_;
    Area scene_area_{};
    bool show_panel_ = true;
    bool show_benchmark_ = false;
    bool show_keys_ = false;
    bool show_doctor_ = false;
    bool show_about_ = false;
    bool quit_ = false;
    std::string doctor_text_;
};

}  // namespace warpglass::ui
