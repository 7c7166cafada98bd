#include <algorithm>

#include "ui/result_dialogs.hpp"

namespace warpglass::ui {

void FigureDialog::draw(const FigureLog& log, FileDialogs& files, Area area) {
    if (!begin_dialog("Figures over time", is_open, em(40), area)) return;
    const std::vector<FigureLog::Series>& all = log.series();
    auto shown = std::ranges::find(all, key_, &FigureLog::Series::key);
    // Until the user chooses, it is the last that changes, since counts and clocks come first.
    const bool is_chosen = shown != all.end();
    for (auto each = all.begin(); !is_chosen && each != all.end(); ++each) {
        if (each == all.begin() || each->values.back() != each->values.front()) shown = each;
    }
    if (all.empty()) {
        wrapped("This scene has no figures.", colours::muted);
    } else {
        ImGui::SetNextItemWidth(em(14));
        if (ImGui::BeginCombo("##figure", shown->label.c_str(), ImGuiComboFlags_HeightLarge)) {
            for (const FigureLog::Series& series : all) {
                if (plain_item(series.label, series.key == shown->key)) key_ = series.key;
            }
            ImGui::EndCombo();
        }
        ImGui::SameLine();
        if (ImGui::Button("Save as CSV...")) files.ask_to_save_figures();
        tooltip("All the figures, as the panel showed them a few times a second. render --stats gives exact ones.");
        draw_figure_chart(log.steps(), {&shown->values, 1}, {ImGui::GetContentRegionAvail().x, em(16)}, "step");
    }
    ImGui::End();
}

}  // namespace warpglass::ui
