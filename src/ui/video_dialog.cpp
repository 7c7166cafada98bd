#include <fmt/format.h>

#include <cmath>

#include "ui/parameter_editor.hpp"
#include "ui/result_dialogs.hpp"
#include "ui/typed_number.hpp"

namespace warpglass::ui {

// Throws InputError for a wrong size.
RecordingPlan VideoDialog::plan() const {
    return {size_[0] == '\0' ? std::nullopt : std::optional(parse_picture_size(size_.data(), "the size")), path_,
            static_cast<int>(std::lround(seconds_ * Recorder::frames_per_second))};
}

std::optional<std::string> VideoDialog::draw(AppController& app, DeferredActions& later, Area area) {
    static const Parameter seconds{
        .key = "seconds", .label = "Length", .initial = "10", .min = 0.5, .max = 60, .unit = "s", .help = {}};
    if (!app.is_ready() || !begin_dialog("Record a video", is_open, em(30), area)) return std::nullopt;
    if (std::exchange(scene_, app.engine()->setup().info) != app.engine()->setup().info) path_ = {};
    std::optional<std::string> copied;

    draw_row_label("Size");
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##size", "The picture's, or WxH", size_.data(), size_.size());
    draw_row_label("");
    if (const auto picked = pick_button({"1280x720", "1920x1080", "3840x2160"}))
        size_[picked->copy(size_.data(), size_.size() - 1)] = '\0';

    draw_row_label(seconds.label);
    if (const auto edit = sliders_.draw(seconds, seconds_))
        app.host.attempt([&] { seconds_ = std::get<double>(seconds.parse(respell_number(edit->text, false))); });

    draw_row_label("Camera path");
    const std::optional<std::string> pressed = pick_button({"Mark view", "Clear"});
    if (pressed == "Mark view") app.host.attempt([&] { path_.mark(*app.engine()); });
    if (pressed == "Clear") path_ = {};
    const std::size_t views = path_.size();
    wrapped(views >= 2   ? fmt::format("The camera will pass through {} views.", views)
            : views == 1 ? "One view is marked. Move the camera, and mark the next."
                         : "Mark two views or more, and the camera will pass through them.",
            colours::muted);

    ImGui::Separator();
    const auto picked = pick_button({"Record video", "Record PNG frames", "Copy as options"});
    if (RecordingPlan chosen; picked && app.host.attempt([&] { chosen = plan(); })) {
        if (picked == "Copy as options") {
            const Size size = chosen.size.value_or(app.engine()->target().size());
            copied = fmt::format("--size {}x{} --frames {}", size.width, size.height, chosen.frames.value_or(0));
            if (views >= 2) *copied += fmt::format(" --camera-path='{}'", path_.text());
            app.host.tell("copied, for warpglass render --record: " + *copied, false);
        } else {
            is_open = false;
            later.add([&app, chosen, extension = picked == "Record video" ? ".mp4" : ".png"] {
                app.capture.stop_recording();
                app.capture.start_recording(extension, chosen);
            });
        }
    }
    ImGui::End();
    return copied;
}

}  // namespace warpglass::ui
