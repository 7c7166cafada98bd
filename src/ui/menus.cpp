#include "engine/diagnosis.hpp"
#include "ui/interface.hpp"
#include "ui/theme.hpp"

namespace warpglass::ui {

void Interface::draw_menu_bar() {
    if (!ImGui::BeginMainMenuBar()) return;
    const bool idle = workbench_.engine() != nullptr && workbench_.running_benchmark() == nullptr;
    if (ImGui::BeginMenu("File")) {
        if (ImGui::MenuItem("Save screenshot", "F12", false, idle)) perform(Action::screenshot);
        const bool recording = workbench_.recorder() != nullptr;
        if (ImGui::MenuItem(recording ? "Stop recording" : "Record video", "F11", false, idle)) perform(Action::record);
        if (ImGui::MenuItem("Record PNG frames", nullptr, false, idle && !recording))
            workbench_.start_recording(".png");
        ImGui::Separator();
        if (ImGui::MenuItem("Quit", "Ctrl+Q")) perform(Action::quit);
        ImGui::EndMenu();
    }
    if (ImGui::BeginMenu("Scene", idle)) {
        draw_scene_menu();
        ImGui::EndMenu();
    }
    if (ImGui::BeginMenu("View")) {
        ImGui::MenuItem("Panel", "P", &show_panel_);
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

void Interface::draw_scene_menu() {
    const SceneInfo* current = workbench_.engine()->setup().info;
    for (const SceneInfo& scene : workbench_.scenes()) {
        if (ImGui::MenuItem(scene.title.c_str(), nullptr, &scene == current)) workbench_.select_scene(scene);
        tooltip(scene.summary);
    }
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
