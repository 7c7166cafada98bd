#include "ui/interface.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/saving.hpp"

namespace warpglass::ui {
namespace {

constexpr double problem_ms = 9000;
constexpr double news_ms = 4000;

std::string stat_text(const Stat& stat) {
    if (const bool* truth = std::get_if<bool>(&stat.value)) return *truth ? "yes" : "no";
    std::string digits = to_text(stat.value);
    if (const double* real = std::get_if<double>(&stat.value)) digits = fmt::format("{:.4g}", *real);
    if (std::holds_alternative<std::int64_t>(stat.value)) {
        const std::ptrdiff_t sign = digits.starts_with('-') ? 1 : 0;
        for (std::ptrdiff_t at = std::ssize(digits) - 3; at > sign; at -= 3) digits.insert(at, ",");
    }
    return stat.unit.empty() ? digits : digits + " " + stat.unit;
}

void draw_readout(const Workbench& workbench, ImVec2 top_right) {
    if (workbench.readout().empty()) return;
    begin_card("readout", top_right, {1, 0});
    if (ImGui::BeginTable("values", 2, ImGuiTableFlags_SizingFixedFit)) {
        for (const Stat& stat : workbench.readout()) {
            ImGui::TableNextColumn();
            text(stat.label, colours::muted, Font::small);
            ImGui::TableNextColumn();
            text(stat_text(stat), colours::text, Font::small);
        }
        ImGui::EndTable();
    }
    if (!workbench.histogram().series.empty()) draw_histogram(workbench.histogram());
    ImGui::End();
}

}  // namespace

void Interface::draw() {
    draw_menu_bar();
    const ImVec2 display = ImGui::GetIO().DisplaySize;
    const float top = ImGui::GetFrameHeight();
    const float panel_width = show_panel && workbench_.engine() != nullptr ? em(22) : 0;
    scene_area_ = {{panel_width, top}, {std::max(1.0F, display.x - panel_width), std::max(1.0F, display.y - top)}};
    if (panel_width > 0) draw_panel({{0, top}, {panel_width, scene_area_.size.y}});
    draw_overlay();
    draw_dialogs();
    file_dialogs_.draw(scene_area_);
}

void Interface::perform(Action action) {
    switch (action) {
        case Action::open: file_dialogs_.ask_to_open(); break;
        case Action::save: file_dialogs_.ask_to_save(saved_state_format); break;
        case Action::copy:
            if (const auto pattern = workbench_.files().copy()) ImGui::SetClipboardText(pattern->c_str());
            break;
        case Action::paste: {
            const char* pasted = ImGui::GetClipboardText();
            workbench_.files().paste(pasted == nullptr ? "" : pasted);
            break;
        }
        case Action::pause: workbench_.paused = !workbench_.paused; break;
        case Action::step: workbench_.step_once(); break;
        case Action::reset: workbench_.reset(); break;
        case Action::screenshot: workbench_.take_screenshot(); break;
        case Action::record:
            if (workbench_.recorder() != nullptr) return workbench_.stop_recording();
            workbench_.start_recording(".mp4");
            break;
        case Action::toggle_panel: show_panel = !show_panel; break;
        case Action::help: show_keys_ = !show_keys_; break;
        case Action::quit: quit_ = true; break;
        case Action::benchmark:
            workbench_.compare_modes();
            show_benchmark_ = true;
            break;
        case Action::dismiss:
            if (workbench_.running_benchmark() != nullptr) return workbench_.cancel_benchmark();
            workbench_.continue_on_cpu();  // if that is the open question
            workbench_.files().cancel();
            file_dialogs_.dismiss();
            show_benchmark_ = show_keys_ = show_doctor_ = show_about_ = false;
            break;
    }
}

void Interface::draw_panel(Area area) {
    ImGui::SetNextWindowPos(area.corner);
    ImGui::SetNextWindowSize(area.size);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::Begin("panel", nullptr, fixed_window | ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar(2);

    draw_timing(workbench_);
    ImGui::BeginDisabled(workbench_.running_benchmark() != nullptr);
    // Any action may lose CUDA, and the engine with it.
    if (Engine* engine = workbench_.engine()) draw_modes(workbench_, *engine);
    ImGui::Spacing();
    ImGui::Checkbox("Vsync", &workbench_.vsync);
    tooltip("With vsync, every fast mode shows the display's own rate.");
    ImGui::SameLine();
    ImGui::Checkbox("Real time", &workbench_.real_time);
    tooltip(
        "Holds the simulation to its own pace; buffers are still written every frame. Off, every frame takes its full "
        "steps.");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-FLT_MIN);
    int filter = static_cast<int>(workbench_.filter);
    if (ImGui::Combo("##filter", &filter, "Nearest\0Linear\0")) workbench_.filter = static_cast<Filter>(filter);
    tooltip("How an image is filtered when it is magnified.");
    if (Engine* engine = workbench_.engine()) draw_scene_controls(*engine);
    if (Engine* engine = workbench_.engine()) parameters_.draw(workbench_, engine->setup().settings);
    ImGui::EndDisabled();
    ImGui::End();
}

void Interface::draw_scene_controls(Engine& engine) {
    const SceneInfo* current = engine.setup().info;
    heading("Scene");
    ImGui::SameLine(em(9.4F));
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (ImGui::BeginCombo("##scene", current->title.c_str(), ImGuiComboFlags_HeightLarge)) {
        draw_scene_choices(workbench_);
        ImGui::EndCombo();
    }
    const ImVec2 third{(ImGui::GetContentRegionAvail().x - 2 * ImGui::GetStyle().ItemSpacing.x) / 3, 0};
    if (ImGui::Button(workbench_.paused ? "Resume" : "Pause", third)) perform(Action::pause);
    ImGui::SameLine();
    if (ImGui::Button("Step", third)) perform(Action::step);
    ImGui::SameLine();
    if (ImGui::Button("Reset", third)) perform(Action::reset);
}

void Interface::draw_overlay() {
    const auto [corner, size] = scene_area_;
    const float margin = em(0.8F);
    if (const Engine* engine = workbench_.engine(); engine != nullptr && show_panel) {
        draw_readout(workbench_, {corner.x + size.x - margin, corner.y + margin});
        ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.7F), em(0.55F)});
        begin_card("controls", {corner.x + margin, corner.y + size.y - margin}, {0, 1});
        ImGui::PopStyleVar();
        text(engine->setup().info->controls, colours::text, Font::small);
        ImGui::End();
    }

    if (const Recorder* recorder = workbench_.recorder()) {
        constexpr double second = Recorder::frames_per_second;
        begin_card("recording", {corner.x + margin, corner.y + margin}, {0, 0});
        text(fmt::format("Recording: {:.1f} of {:.0f} s. F11 stops.", recorder->frames() / second,
                         Workbench::longest_recording / second),
             colours::warning);
        ImGui::ProgressBar(static_cast<float>(recorder->frames()) / Workbench::longest_recording, {em(16), em(0.3F)},
                           "");
        ImGui::End();
    }

    std::vector<Notice>& notices = workbench_.notices();
    std::erase_if(notices, [](const Notice& notice) {
        return notice.age.milliseconds() > (notice.is_problem ? problem_ms : news_ms);
    });
    if (notices.empty()) return;
    begin_card("notices", {corner.x + size.x / 2, corner.y + size.y - em(3.4F)}, {0.5F, 1});
    ImGui::PushTextWrapPos(em(44));
    for (const Notice& notice : notices) text(notice.text, notice.is_problem ? colours::warning : colours::text);
    ImGui::PopTextWrapPos();
    ImGui::End();
}

}  // namespace warpglass::ui
