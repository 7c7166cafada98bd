#include "ui/side_panel.hpp"

#include <algorithm>

#include "scenes/registry.hpp"
#include "ui/readout.hpp"
#include "ui/widgets.hpp"

namespace warpglass::ui {
namespace {

constexpr float min_width = 20, min_compact_width = 15;  // in em
constexpr float max_width = 48;

}  // namespace

float SidePanel::width() const {
    const PanelLayout& own = is_compact ? compact_layout_ : layout;
    if (!own.is_shown || app_.engine() == nullptr) return 0;
    return em(std::clamp(own.width, is_compact ? min_compact_width : min_width, max_width));
}

void SidePanel::draw(Area area) {
    ImGui::SetNextWindowPos(area.corner);
    ImGui::SetNextWindowSize(area.size);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.8F), em(0.4F)});
    ImGui::Begin("panel", nullptr,
                 fixed_window | ImGuiWindowFlags_NoBringToFrontOnFocus | ImGuiWindowFlags_NoScrollbar |
                     ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PopStyleVar(3);

    if (!is_compact) has_tiles() ? draw_compact_timing_and_modes(app_, later_) : draw_timing(app_);
    ImGui::BeginDisabled(!app_.is_ready());
    if (!has_tiles()) draw_mode_switch(app_, later_);
    ImGui::BeginChild("sections");
    draw_sections();
    ImGui::EndChild();
    ImGui::EndDisabled();
    draw_resize_grip(area);
    ImGui::End();
}

void SidePanel::draw_tile_sections(ArrayScene& scene, const ParameterReport& report) {
    ImGui::Separator();
    if (scene.selected() != nullptr) arrays_.draw(scene);
    if (scene.program() != nullptr && begin_section("Program")) program_.draw(false);
    if (scene.selected() != nullptr) {
        ImGui::PushID(scene.selected());
        draw_view_sections(report);
        ImGui::PopID();
    }
    if (!begin_section(scene.program() != nullptr ? "Pace and tiles" : "Files and tiles")) return;
    if (scene.program() == nullptr) draw_scene_section();
    parameters_.draw(app_.engine()->setup().settings, report, Parameter::Section::scene);
}

void SidePanel::draw_compact_sections(ArrayScene& scene, const ParameterReport& report) {
    program_.draw(true);
    if (scene.selected() == nullptr) return;
    ImGui::Separator();
    arrays_.draw(scene);
    ImGui::PushID(scene.selected());
    draw_view_sections(report);
    ImGui::PopID();
}

void SidePanel::draw_view_sections(const ParameterReport& report) {
    const Settings& settings = app_.engine()->view_settings();
    if (has_tiles() || has_legend(settings)) {
        if (begin_section("Values")) draw_readout_section(app_);
    }
    const std::array titles{has_tiles() ? "View" : "Scene", "Colour", "Camera", "Legend"};
    for (std::size_t index = 0; index < titles.size(); ++index) {
        const auto section = static_cast<Parameter::Section>(index);
        const auto belongs = [&](const Parameter& parameter) {
            return parameter.section == section && is_shown(parameter, settings, report);
        };
        const bool is_scene = section == Parameter::Section::scene && !has_tiles();
        if ((!is_scene && std::ranges::none_of(settings.parameters(), belongs)) || !begin_section(titles.at(index)))
            continue;
        if (is_scene) draw_scene_section();
        if (is_scene && app_.arrays() != nullptr) parameters_.draw(app_.engine()->setup().settings, report, section);
        parameters_.draw(settings, report, section);
    }
}

void SidePanel::draw_sections() {
    const ParameterReport report = app_.engine()->report();
    if (is_compact) return draw_compact_sections(*app_.arrays(), report);
    has_tiles() ? draw_tile_sections(*app_.arrays(), report) : draw_view_sections(report);
    if (begin_section("Frame stages")) draw_stage_table(app_.history().summary().stages);
    if (begin_section("Display")) draw_display_section();
}

bool SidePanel::begin_section(const std::string& title) {
    std::vector<std::string>& collapsed = present_layout().collapsed;
    const bool is_open = std::ranges::count(collapsed, title) == 0;
    ImGui::Separator();
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    if (ImGui::InvisibleButton(title.c_str(), {std::max(ImGui::GetContentRegionAvail().x, em()), em(1.2F)})) {
        if (std::erase(collapsed, title) == 0) collapsed.push_back(title);
    }
    const ImU32 ink = packed(ImGui::IsItemHovered() ? colours::accent : colours::text);
    const ImVec2 at{corner.x + em(0.3F), corner.y + em(0.6F)};
    draw_fold_arrow(at, is_open, ink);
    label_at({corner.x + em(), at.y}, {0, 0.5F}, title, ink, Font::bold);
    return is_open;
}

void SidePanel::draw_scene_section() {
    const SceneSetup& setup = app_.engine()->setup();
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (ImGui::BeginCombo("##scene", setup.info->title.c_str(), ImGuiComboFlags_HeightLarge)) {
        draw_scene_choices(app_, later_);
        ImGui::EndCombo();
    }
    const ImVec2 third = third_of_line();
    if (ImGui::Button(app_.playback.paused ? "Resume" : "Pause", third)) app_.playback.paused = !app_.playback.paused;
    ImGui::SameLine();
    if (ImGui::Button("Step", third)) app_.playback.step_once();
    ImGui::SameLine();
    if (ImGui::Button("Reset", third)) later_.add([this] { app_.reset(); });
    if (setup.document && !setup.document->path.empty() && !setup.document->other_scenes.empty())
        draw_other_scenes(*setup.document);
    if (app_.edit.editor() != nullptr) edit_.draw(app_, later_);
}

void SidePanel::draw_other_scenes(const Document& document) {
    draw_row_label("Show as");
    ImGui::BeginGroup();
    if (const std::optional<std::string> name = pick_button(document.other_scenes))
        later_.add([this, name] { app_.show_file_as(scene_named(app_.scenes(), *name)); });
    ImGui::EndGroup();
    tooltip("The file's shape could also mean this.");
}

void SidePanel::draw_display_section() {
    ImGui::Checkbox("Vsync", &app_.vsync);
    tooltip("With vsync, every fast mode shows the display's own rate.");
    ImGui::SameLine(em(9));
    ImGui::Checkbox("Real time", &app_.playback.real_time);
    tooltip(
        "Holds the simulation to its own pace; buffers are still written every frame. Off, every frame takes its full "
        "steps.");
    bool is_linear = app_.filter == Filter::linear;
    if (ImGui::Checkbox("Linear filter", &is_linear)) app_.filter = is_linear ? Filter::linear : Filter::nearest;
    tooltip("Smooths an image that is magnified.");
    ImGui::SameLine(em(9));
    ImGui::Checkbox("Always redraw", &app_.playback.always_redraw);
    tooltip("Draws a paused or still scene flat out, so that its frame rate can be watched.");
}

void SidePanel::draw_resize_grip(Area area) {
    const ImVec2 end{area.corner.x + area.size.x, area.corner.y + area.size.y};
    const ImVec2 corner{end.x - em(0.5F), area.corner.y};
    ImGui::PushClipRect(corner, end, false);
    ImGui::SetCursorScreenPos(corner);
    ImGui::InvisibleButton("##grip", {em(0.5F), area.size.y});
    if (ImGui::IsItemActive() || ImGui::IsItemHovered()) {
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
        ImGui::GetWindowDrawList()->AddRectFilled({end.x - em(0.15F), corner.y}, end, packed(colours::accent, 0.6F));
    }
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1))
        present_layout().width = std::clamp((ImGui::GetIO().MousePos.x + em(0.25F)) / em(100) * 100,
                                            is_compact ? min_compact_width : min_width, max_width);
    ImGui::PopClipRect();
}

}  // namespace warpglass::ui
