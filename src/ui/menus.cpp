#include "engine/diagnosis.hpp"
#include "ui/interface.hpp"
#include "ui/theme.hpp"

namespace warpglass::ui {
namespace {

// ImGui would hide whatever follows a ## in a label.
bool plain_item(const std::string& words) {
    const ImVec2 start = ImGui::GetCursorPos();
    const bool picked = ImGui::Selectable(("##" + words).c_str());
    ImGui::SetCursorPos(start);
    text(words);
    return picked;
}

}  // namespace

void Interface::draw_menu_bar() {
    if (!ImGui::BeginMainMenuBar()) return;
    const bool idle = workbench_.engine() != nullptr && workbench_.running_benchmark() == nullptr;
    if (ImGui::BeginMenu("File")) {
        draw_file_menu(idle);
        ImGui::EndMenu();
    }
    if (ImGui::BeginMenu("Scene", idle)) {
        draw_scene_menu();
        ImGui::EndMenu();
    }
    if (ImGui::BeginMenu("View")) {
        ImGui::MenuItem("Panel", "P", &show_panel);
        ImGui::MenuItem("Vsync", nullptr, &workbench_.vsync);
        ImGui::MenuItem("Real time", nullptr, &workbench_.real_time);
        ImGui::Separator();
        for (const auto& [title, filter] :
             {std::pair{"Nearest filtering", Filter::nearest}, {"Linear filtering", Filter::linear}}) {
            if (ImGui::MenuItem(title, nullptr, workbench_.filter == filter)) workbench_.filter = filter;
        }
        ImGui::EndMenu();
    }
    if (ImGui::BeginMenu("Benchmark", idle)) {
        draw_benchmark_menu();
        ImGui::EndMenu();
    }
    if (ImGui::BeginMenu("Help")) {
        ImGui::MenuItem("Keys and mouse", "F1", &show_keys_);
        if (ImGui::MenuItem("Doctor", nullptr, false, workbench_.engine() != nullptr)) {
            Diagnosis diagnosis = diagnose(&workbench_.engine()->interop(), system_cuda());
            diagnosis.gl_is_a_window = true;
            doctor_text_ = to_text(diagnosis);
            show_doctor_ = true;
        }
        ImGui::MenuItem("About", nullptr, &show_about_);
        ImGui::EndMenu();
    }
    if (const Engine* engine = workbench_.engine()) {
        const bool cuda = engine->backend() == Backend::cuda;
        text_at_right((cuda ? "CUDA · " : "CPU back end · ") + workbench_.device_name(),
                      cuda ? colours::accent : colours::warning);
    }
    ImGui::EndMainMenuBar();
}

void Interface::draw_file_menu(bool idle) {
    Files& files = workbench_.files();
    if (ImGui::MenuItem("Open...", "Ctrl+O", false, idle)) perform(Action::open);
    if (ImGui::MenuItem("Open with settings...", nullptr, false, idle)) file_dialogs_.ask_to_open_with_options();
    if (ImGui::BeginMenu("Open recent", idle && !files.recent.empty())) {
        for (const std::string& path : files.recent) {
            if (plain_item(path)) files.open({.path = path});
        }
        ImGui::EndMenu();
    }
    for (const SceneInfo& scene : workbench_.scenes()) {
        if (!scene.reader || !scene.takes_code()) continue;
        if (ImGui::BeginMenu("New kernel", idle && workbench_.obstacle(scene).empty())) {
            for (const Starter& starter : scene.reader->starters) {
                if (ImGui::MenuItem(starter.name.c_str())) file_dialogs_.ask_for_new_kernel(starter);
            }
            ImGui::EndMenu();
        }
        if (!workbench_.obstacle(scene).empty()) tooltip(workbench_.obstacle(scene));
    }
    ImGui::Separator();
    if (ImGui::MenuItem("Save state...", "Ctrl+S", false, idle)) perform(Action::save);
    if (idle) {
        for (const ExportFormat& format : workbench_.engine()->setup().info->exports) {
            if (ImGui::MenuItem(("Save as " + format.title + "...").c_str())) file_dialogs_.ask_to_save(format);
        }
    }
    if (ImGui::MenuItem("Copy pattern", "Ctrl+C", false, idle && files.can_copy())) perform(Action::copy);
    if (ImGui::MenuItem("Paste pattern", "Ctrl+V", false, idle)) perform(Action::paste);
    ImGui::Separator();
    if (ImGui::MenuItem("Save screenshot", "F12", false, idle)) perform(Action::screenshot);
    const bool recording = workbench_.recorder() != nullptr;
    if (ImGui::MenuItem(recording ? "Stop recording" : "Record video", "F11", false, idle)) perform(Action::record);
    if (ImGui::MenuItem("Record PNG frames", nullptr, false, idle && !recording)) workbench_.start_recording(".png");
    ImGui::Separator();
    if (ImGui::MenuItem("Quit", "Ctrl+Q")) perform(Action::quit);
}

void draw_scene_choices(Workbench& workbench) {
    const SceneInfo* current = workbench.engine()->setup().info;
    for (const SceneInfo& scene : workbench.scenes()) {
        const std::string obstacle = workbench.obstacle(scene);
        if (ImGui::MenuItem(scene.title.c_str(), nullptr, &scene == current, obstacle.empty()))
            workbench.select_scene(scene);
        tooltip(obstacle.empty() ? scene.summary : "Not available: " + obstacle);
    }
}

void Interface::draw_scene_menu() {
    draw_scene_choices(workbench_);
    ImGui::Separator();
    ImGui::MenuItem("Pause", "Space", &workbench_.paused);
    if (ImGui::MenuItem("Step", "N")) perform(Action::step);
    if (ImGui::MenuItem("Reset", "R")) perform(Action::reset);
}

void Interface::draw_benchmark_menu() {
    if (ImGui::MenuItem("Compare modes", "B")) perform(Action::benchmark);
    tooltip("Runs this scene, as it is now, in every mode.");
    ImGui::Separator();
    if (ImGui::MenuItem("Transport: modes by size")) run_suites({{"transport"}});
    if (ImGui::MenuItem("Kernels")) run_suites({{"kernels"}});
    if (ImGui::MenuItem("Scenes")) run_suites({{"scenes"}});
    if (ImGui::MenuItem("Everything, quickly")) run_suites({.quick = true});
    if (ImGui::MenuItem("Everything")) run_suites({});
    ImGui::Separator();
    ImGui::MenuItem("Results", nullptr, &show_benchmark_);
}

void Interface::run_suites(const bench::Selection& selection) {
    workbench_.run_suites(selection);
    show_benchmark_ = true;
}

}  // namespace warpglass::ui
