#include "ui/scrub_bar.hpp"

#include <fmt/format.h>

#include <cmath>

#include "scenes/file_parameters.hpp"

namespace warpglass::ui {

float draw_scrub_bar(AppController& app, DeferredActions& later, Area area) {
    const std::optional<Timeline::Position> position =
        app.engine() != nullptr ? Timeline::position_in(*app.engine()) : std::nullopt;
    if (!position) return 0;
    const float height = std::round(ImGui::GetFrameHeight() + 2 * ImGui::GetStyle().WindowPadding.y);
    ImGui::SetNextWindowPos({area.corner.x, area.corner.y + area.size.y - height});
    ImGui::SetNextWindowSize({area.size.x, height});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::Begin("scrub bar", nullptr,
                 fixed_window | ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar();

    const bool plays = Timeline::is_playing(*app.engine()) && !app.playback.paused;
    if (ImGui::Button(plays ? "Stop" : "Play", {em(4), 0})) {
        later.add([&app, plays] {
            app.playback.paused &= plays;
            app.set_parameter(keys::play, to_text(!plays));
        });
    }
    ImGui::SameLine();
    const std::string widest = fmt::format("{0} (0 to {0})", position->length - 1);
    ImGui::SetNextItemWidth(-ImGui::CalcTextSize(widest.c_str()).x - em(1.5F));
    if (int index = position->index;
        ImGui::SliderInt("##position", &index, 0, position->length - 1, "", ImGuiSliderFlags_NoInput))
        later.add([&app, index] { app.move_timeline(index); });
    ImGui::SameLine();
    text_at_right(fmt::format("{} (0 to {})", position->index, position->length - 1), colours::muted);
    ImGui::End();
    return height;
}

}  // namespace warpglass::ui
