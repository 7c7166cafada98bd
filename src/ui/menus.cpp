#include "doctor/diagnosis.hpp"
#include "ui/interface.hpp"

namespace warpglass::ui {

void Interface::item(const char* label, const char* keys, Action action, bool enabled, bool is_checked) {
    if (ImGui::MenuItem(label, keys, is_checked, enabled)) later_.add([this, action] { perform(action); });
}

namespace {

// In the menu bar, where it covers no data. It drops whole sentences that do not fit.
void draw_hint(std::string hint, float indent, float right) {
    const FontScope small(Font::small);
    const float left = ImGui::GetCursorScreenPos().x + em(1.5F) + indent;
    while (!hint.empty() && left + ImGui::CalcTextSize(hint.c_str()).x > right) {
        const std::size_t end = hint.rfind(". ");
        hint.resize(end == std::string::npos ? 0 : end + 1);
    }
    label_at({left, ImGui::GetWindowHeight() / 2}, {0, 0.5F}, hint, packed(colours::muted), Font::small);
}

}  // namespace

void Interface::draw_menu_bar() {
    if (!ImGui::BeginMainMenuBar()) return;
    const auto menu = [](const char* title, bool enabled, const auto& draw_items) {
        if (!ImGui::BeginMenu(title, enabled)) return;
        draw_items();
        ImGui::EndMenu();
    };
    menu("File", true, [&] { draw_file_menu(); });
    menu("Edit", app_.is_ready(), [&] { draw_edit_menu(); });
    menu("Scene", app_.is_ready(), [&] {
        if (!app_.is_ready()) return;
        draw_scene_choices(app_, later_);
        ImGui::Separator();
        item("Pause", "Space", Action::pause, true, app_.playback.paused);
        item("Step", "N", Action::step);
        item("Reset", "R", Action::reset);
    });
    menu("View", true, [&] { draw_view_menu(); });
    menu("Benchmark", app_.is_ready(), [&] { draw_benchmark_menu(); });
    menu("Help", true, [&] { draw_help_menu(); });
    if (const Engine* engine = app_.engine()) {
        const bool cuda = engine->backend() == Backend::cuda;
        const std::string device = (cuda ? "CUDA · " : "CPU back end · ") + app_.device_name();
        // A page puts its own bar first, as #bar in page.css does.
        const float indent = app_.is_on_desktop || is_embedded_ ? 0 : em(25);
        draw_hint(app_.hint(), indent, ImGui::GetWindowWidth() - ImGui::CalcTextSize(device.c_str()).x - em(2));
        text_at_right(device, cuda ? colours::muted : colours::warning);
    }
    ImGui::EndMainMenuBar();
}

void Interface::draw_file_menu() {
    const bool ready = app_.is_ready();
    item("Open...", "Ctrl+O", Action::open, ready);
    if (ImGui::MenuItem("Open with settings...", nullptr, false, ready)) file_dialogs_.ask_to_open_with_options();
    if (ImGui::BeginMenu("Open recent", ready && !app_.files.recent.empty())) {
        for (const std::string& path : app_.files.recent) {
            if (plain_item(path)) app_.files.open({.path = path});
        }
        ImGui::EndMenu();
    }
    if (ImGui::MenuItem("Attach to a program...", nullptr, false, ready)) choose_program({});
    for (const SceneInfo& scene : app_.scenes()) {
        if (!scene.takes_code()) continue;
        if (ImGui::BeginMenu("New kernel", ready && app_.obstacle(scene).empty())) {
            for (const Starter& starter : scene.reader->starters) {
                if (ImGui::MenuItem(starter.name.c_str())) file_dialogs_.ask_for_new_kernel(starter);
            }
            ImGui::EndMenu();
        }
        if (!app_.obstacle(scene).empty()) tooltip(app_.obstacle(scene));
    }
    ImGui::Separator();
    item("Save state...", "Ctrl+S", Action::save, ready);
    if (ready) {
        for (const ExportFormat& format : app_.engine()->exports()) {
            if (ImGui::MenuItem(("Save as " + format.title + "...").c_str())) file_dialogs_.ask_to_save(format);
        }
    }
    ImGui::Separator();
    item("Save screenshot", "F12", Action::screenshot, ready);
    const bool recording = app_.capture.recorder() != nullptr;
    item(recording ? "Stop recording" : "Record video", "F11", Action::record, ready);
    if (ImGui::MenuItem("Record PNG frames", nullptr, false, ready && !recording)) app_.capture.start_recording(".png");
    if (ImGui::MenuItem("Record with settings...", nullptr, false, ready && !recording)) video_dialog_.is_open = true;
    ImGui::Separator();
    item("Quit", "Ctrl+Q", Action::quit);
}

void Interface::draw_edit_menu() {
    item("Undo", "Ctrl+Z", Action::undo, app_.edit.can_restore(UndoHistory::Direction::undo));
    tooltip("Takes back an edit or a run of Life, or brings back the scene that was replaced.");
    item("Redo", "Ctrl+Y", Action::redo, app_.edit.can_restore(UndoHistory::Direction::redo));
    ImGui::Separator();
    const bool has_editor = app_.edit.editor() != nullptr;
    item("Cut", "Ctrl+X", Action::cut, app_.edit.can(Editor::Command::erase));
    item("Copy", "Ctrl+C", Action::copy, has_editor);
    item("Paste", "Ctrl+V", Action::paste);
    item("Open the clipboard", nullptr, Action::open_clipboard);
    tooltip("Starts Life from a copied pattern, with its own rule.");
    if (!has_editor) return;
    ImGui::Separator();
    draw_edit_items(app_.edit, later_);
}

void Interface::draw_view_menu() {
    item("Panel", "P", Action::toggle_panel, true, panel_.layout.is_shown);
    ImGui::MenuItem("Figures over time", nullptr, &figure_dialog_.is_open);
    ImGui::MenuItem("Vsync", nullptr, &app_.vsync);
    ImGui::MenuItem("Real time", nullptr, &app_.playback.real_time);
    ImGui::MenuItem("Always redraw", nullptr, &app_.playback.always_redraw);
    ImGui::Separator();
    for (const auto& [title, filter] :
         {std::pair{"Nearest filtering", Filter::nearest}, {"Linear filtering", Filter::linear}}) {
        if (ImGui::MenuItem(title, nullptr, app_.filter == filter)) app_.filter = filter;
    }
}

void Interface::draw_benchmark_menu() {
    const auto suites = [&](const char* label, const bench::Selection& selection) {
        if (!ImGui::MenuItem(label)) return;
        later_.add([this, selection] { app_.benchmark.run_suites(selection); });
        show_benchmark_ = true;
    };
    item("Compare modes", "B", Action::benchmark);
    tooltip("Runs this scene, as it is now, in every mode.");
    ImGui::Separator();
    suites("Transport: modes by size", {{"transport"}});
    suites("Kernels", {{"kernels"}});
    suites("Scenes", {{"scenes"}});
    suites("Everything, quickly", {.quick = true});
    suites("Everything", {});
    ImGui::Separator();
    ImGui::MenuItem("Results", nullptr, &show_benchmark_);
}

void Interface::draw_help_menu() {
    ImGui::MenuItem("Keys and mouse", "F1", &show_keys_);
    if (ImGui::MenuItem("Doctor", nullptr, false, app_.engine() != nullptr)) {
        Diagnosis diagnosis = diagnose(&app_.engine()->interop(), system_cuda());
        diagnosis.gl_is_a_window = app_.is_on_desktop;
        doctor_text_ = to_text(diagnosis);
        show_doctor_ = true;
    }
    ImGui::MenuItem("About", nullptr, &show_about_);
}

void draw_scene_choices(AppController& app, DeferredActions& later) {
    const SceneInfo* current = app.engine()->setup().info;
    for (const SceneInfo& scene : app.scenes()) {
        const std::string& obstacle = app.obstacle(scene);
        if (ImGui::MenuItem(scene.title.c_str(), nullptr, &scene == current, obstacle.empty()))
            later.add([&app, &scene] { app.select_scene(scene); });
        tooltip(obstacle.empty() ? scene.summary : "Not available: " + obstacle);
    }
}

}  // namespace warpglass::ui
