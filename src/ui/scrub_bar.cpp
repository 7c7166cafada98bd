#include "ui/scrub_bar.hpp"

#include <fmt/format.h>

#include <cmath>

#include "scenes/file_parameters.hpp"
#include "views/legend/ticks.hpp"

namespace warpglass::ui {
namespace {

float pin_width() {
    return em(7.5F);
}

float live_width() {
    return em(3.5F);
}

// Along the foot of the slider: the steps out of the program's rings, the pinned ones, and the first bad value.
void draw_history_marks(const History& history, int length) {
    const ImVec2 first = ImGui::GetItemRectMin(), last = ImGui::GetItemRectMax();
    const float grab = std::max((last.x - first.x) / static_cast<float>(length), ImGui::GetStyle().GrabMinSize),
                pitch = (last.x - first.x - grab) / static_cast<float>(std::max(length - 1, 1));
    float middle = first.x + grab / 2;
    for (const History::Moment& moment : history.moments()) {
        const bool is_bad = history.bad_value() && history.bad_value().value().step == moment.step,
                   stands_out = is_bad || moment.is_pinned;
        const float half = std::max(pitch, stands_out ? em(0.25F) : 0) / 2;
        if (stands_out || !moment.from_rings.empty())
            ImGui::GetWindowDrawList()->AddRectFilled(
                {std::max(middle - half, first.x), last.y - em(stands_out ? 0.4F : 0.18F)},
                {std::min(middle + half, last.x), last.y},
                packed(is_bad             ? colours::not_finite
                       : moment.is_pinned ? colours::text
                                          : colours::warning));
        middle += pitch;
    }
}

void draw_history_buttons(AppController& app, DeferredActions& later, const ArrayScene::Moments& moments) {
    ImGui::SameLine();
    if (ImGui::Button(moments.is_pinned ? "Let go###pin" : "Keep this step###pin", {pin_width(), 0})) {
        later.add([&app, pins = !moments.is_pinned] {
            if (ArrayScene* scene = app.arrays()) app.host.attempt([&] { scene->pin_moment(pins); });
        });
    }
    tooltip("A kept step is never thinned out, and Compare with offers it.");
    ImGui::SameLine();
    ImGui::BeginDisabled(moments.is_live);
    if (ImGui::Button(app.program.is_attached() ? "Live###end" : "End###end", {live_width(), 0}))
        later.add([&app] { app.move_timeline_by(INT32_MAX); });
    ImGui::EndDisabled();
}

}  // namespace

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
    const bool is_history = position->key == array_keys::step.name;
    const ArrayScene::Moments moments = is_history ? app.arrays()->moments().value() : ArrayScene::Moments();
    const std::string widest = is_history ? "step 0,000,000" : fmt::format("{0} (0 to {0})", position->length - 1);
    const float buttons = is_history ? pin_width() + live_width() + 2 * ImGui::GetStyle().ItemSpacing.x : 0;
    ImGui::SetNextItemWidth(-ImGui::CalcTextSize(widest.c_str()).x - em(1.5F) - buttons);
    if (int index = position->index;
        ImGui::SliderInt("##position", &index, 0, position->length - 1, "", ImGuiSliderFlags_NoInput))
        later.add([&app, index] { app.move_timeline(index); });
    if (is_history) {
        draw_history_marks(app.arrays()->history(), moments.length);
        draw_history_buttons(app, later, moments);
    }
    ImGui::SameLine();
    text_at_right(is_history ? "step " + count_text(moments.step)
                             : fmt::format("{} (0 to {})", position->index, position->length - 1),
                  !moments.is_live ? colours::text : colours::muted);
    ImGui::End();
    return height;
}

}  // namespace warpglass::ui
