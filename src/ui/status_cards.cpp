#include <fmt/format.h>

#include "ui/panels.hpp"
#include "ui/readout.hpp"

namespace warpglass::ui {
namespace {

constexpr double problem_ms = 9000;
constexpr double news_ms = 4000;

void draw_progress(const char* name, Area area, const std::string& words, float fraction) {
    begin_card(name, {area.corner.x + area.size.x / 2, area.corner.y + em(0.8F)}, {0.5F, 0}, true);
    text(words);
    ImGui::ProgressBar(fraction, {ImGui::GetItemRectSize().x, em(0.3F)}, "");
    ImGui::End();
}

void draw_any_progress(const AppController& app, Area area) {
    constexpr double quiet_read_ms = 200;
    if (const Activity* activity = app.host.activity()) {
        draw_progress("activity", area, activity->title + ". Esc cancels.", activity->fraction);
    } else if (app.files.is_busy() && app.files.busy_milliseconds() > quiet_read_ms) {
        const std::string name = app.files.request().path.filename();
        draw_progress("reading", area, name.empty() ? "Compiling" : fmt::format("Reading {}. Esc cancels.", name),
                      app.files.progress());
    } else if (const Recorder* recorder = app.capture.recorder()) {
        constexpr double second = Recorder::frames_per_second;
        draw_progress("recording", area,
                      fmt::format("Recording: {:.1f} of {:.3g} s. F11 stops.", recorder->frames() / second,
                                  app.capture.length() / second),
                      static_cast<float>(recorder->frames()) / static_cast<float>(app.capture.length()));
    }
}

void draw_notices(std::vector<Notice>& notices, Area area) {
    for (Notice& notice : notices) notice.age = notice.age.value_or(Stopwatch());
    std::erase_if(notices, [](const Notice& notice) {
        return notice.age->milliseconds() > (notice.is_problem ? problem_ms : news_ms);
    });
    if (notices.empty()) return;
    begin_card("notices", {area.corner.x + area.size.x / 2, area.corner.y + area.size.y - em(3.4F)}, {0.5F, 1}, true);
    ImGui::PushTextWrapPos(std::clamp(area.size.x - em(2), em(10), em(44)));
    constexpr std::size_t most = 3;  // More would cover the picture.
    const std::size_t left_out = notices.size() - std::min(notices.size(), most);
    if (left_out > 0) text(fmt::format("{} earlier notices are on standard error.", left_out), colours::text);
    for (const Notice& notice : std::span(notices).subspan(left_out))
        text(notice.text, notice.is_problem ? colours::warning : colours::text);
    ImGui::PopTextWrapPos();
    ImGui::End();
}

}  // namespace

void draw_status_cards(AppController& app, Area scene_area, bool with_readout) {
    const bool has_tiles = app.arrays() != nullptr && app.arrays()->has_tiles();
    if (with_readout && app.engine() != nullptr && !has_tiles && !has_legend(app.engine()->view_settings()))
        draw_readout_card(app, scene_area);
    if (app.is_ready()) draw_probe_card(app, scene_area);
    draw_any_progress(app, scene_area);
    draw_notices(app.host.notices(), scene_area);
}

}  // namespace warpglass::ui
