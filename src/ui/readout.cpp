#include "ui/readout.hpp"

#include <fmt/format.h>

#include "ui/panels.hpp"
#include "views/legend/legend.hpp"

namespace warpglass::ui {
namespace {

std::string stat_text(const Stat& stat) {
    if (const bool* truth = std::get_if<bool>(&stat.value)) return *truth ? "yes" : "no";
    std::string digits = to_text(stat.value);
    if (const double* real = std::get_if<double>(&stat.value)) digits = fmt::format("{:.5g}", *real);
    if (const auto* whole = std::get_if<std::int64_t>(&stat.value)) digits = count_text(*whole);
    return stat.unit.empty() ? digits : digits + " " + stat.unit;
}

void draw_stat_table(const std::vector<Stat>& stats) {
    if (!ImGui::BeginTable("values", 2, ImGuiTableFlags_SizingFixedFit)) return;
    for (const Stat& stat : stats) {
        ImGui::TableNextColumn();
        text(stat.label, colours::muted, Font::small);
        ImGui::TableNextColumn();
        text(stat_text(stat), colours::text, Font::small);
    }
    ImGui::EndTable();
}

}  // namespace

bool has_legend(const Settings& settings) {
    return settings.has(keys::legend.name) &&
           settings.parameter(keys::legend.name).section == Parameter::Section::legend && settings[keys::legend];
}

// Each takes as many thirds of a line as it needs, so that changing digits do not move the others.
void draw_readout_section(const AppController& app) {
    const FontScope small(Font::small);
    const float left = ImGui::GetCursorPosX(), width = ImGui::GetContentRegionAvail().x;
    int column = 0;
    for (const Stat& stat : app.readout()) {
        const std::string digits = stat_text(stat);
        // A real number gets room for its usual digits, so that the rows do not move as it changes.
        const bool is_short_real = std::holds_alternative<double>(stat.value) && digits.size() < 7;
        const float needed = ImGui::CalcTextSize((stat.label + (is_short_real ? "-0.0000" : digits)).c_str()).x;
        const int span = static_cast<int>(3 * (needed + em(0.6F)) / width) + 1;
        if (column + span > 3 || stat.key == "min") column = 0;
        if (column > 0) ImGui::SameLine(left + width * static_cast<float>(column) / 3);
        text(stat.label, colours::muted, Font::small);
        ImGui::SameLine(0, em(0.3F));
        text(digits, colours::text, Font::small);
        column += span;
    }
    if (!app.histogram().series.empty()) draw_histogram(app.histogram(), {width, em(2.4F)});
}

void draw_readout_card(const AppController& app, Area area) {
    if (app.readout().empty()) return;
    begin_card("readout", {area.corner.x + area.size.x - em(0.8F), area.corner.y + em(0.8F)}, {1, 0});
    draw_stat_table(app.readout());
    if (!app.histogram().series.empty()) draw_histogram(app.histogram(), {em(12), em(3.5F)});
    if (const Editor* editor = app.edit.editor(); editor != nullptr && editor->populations().counts.size() > 1)
        draw_figure_chart(editor->populations().generations, {&editor->populations().counts, 1}, {em(17), em(7)},
                          "Gen.");
    ImGui::End();
}

void draw_probe_card(const AppController& app, Area area) {
    if (app.probe().empty() || !ImGui::IsMousePosValid()) return;
    // It lies on the side of the pointer that has more room.
    const ImVec2 pointer = ImGui::GetIO().MousePos;
    const ImVec2 pivot{pointer.x > area.corner.x + 0.6F * area.size.x ? 1.0F : 0,
                       pointer.y > area.corner.y + 0.7F * area.size.y ? 1.0F : 0};
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.5F), em(0.3F)});
    begin_card("probe", {pointer.x + em(1 - 1.7F * pivot.x), pointer.y + em(1 - 1.7F * pivot.y)}, pivot, true);
    ImGui::PopStyleVar();
    draw_stat_table(app.probe());
    if (app.trace().steps.size() > 1) draw_figure_chart(app.trace().steps, app.trace().values, {em(19), em(8)}, "Step");
    ImGui::End();
}

}  // namespace warpglass::ui
