#include <fmt/format.h>

#include "ui/parameter_editor.hpp"
#include "ui/result_dialogs.hpp"
#include "ui/typed_number.hpp"

namespace warpglass::ui {

std::optional<std::string> VideoDialog::draw(AppController& app, DeferredActions& later, Area area) {
    static const Parameter seconds{
        .key = "seconds", .label = "Length", .initial = "10", .min = 0.5, .max = 60, .unit = "s", .help = {}};
    if (!app.is_ready() || !begin_dialog("Record a video", is_open, em(26), area)) return std::nullopt;
    Capture& capture = app.capture;
    std::optional<std::string> copied;

    draw_row_label("Size");
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##size", "The picture's, or WxH", size_.data(), size_.size());
    draw_row_label("");
    if (const auto picked = pick_button({"1280x720", "1920x1080", "3840x2160"}))
        size_[picked->copy(size_.data(), size_.size() - 1)] = '\0';

    draw_row_label("Camera path");
    const std::optional<std::string> pressed = pick_button({"Mark view", "Clear", "Copy"});
    tooltip("Copy gives the path as an option of warpglass render.");
    if (pressed == "Mark view") app.host.attempt([&] { capture.path.mark(*app.engine()); });
    if (pressed == "Clear") capture.path = {};
    if (pressed == "Copy") copied = fmt::format("--camera-path='{}'", capture.path.text());
    const std::size_t views = capture.path.size();
    wrapped(views >= 2   ? fmt::format("The camera will pass through {} views.", views)
            : views == 1 ? "One view is marked. Move the camera, and mark the next."
                         : "Mark two views or more, and the camera will pass through them.",
            colours::muted);
    if (views >= 2) {
        draw_row_label(seconds.label);
        if (const auto edit = sliders_.draw(seconds, capture.path_seconds))
            app.host.attempt([&] {
                capture.path_seconds =
                    static_cast<float>(std::get<double>(seconds.parse(respell_number(edit->text, false))));
            });
    }

    ImGui::Separator();
    if (const auto picked = pick_button({"Record video", "Record PNG frames"})) {
        later.add([this, &app, extension = picked == "Record video" ? ".mp4" : ".png"] {
            const auto take_size = [&] {
                app.capture.size =
                    size_[0] == '\0' ? std::nullopt : std::optional(parse_picture_size(size_.data(), "the size"));
            };
            if (!app.host.attempt(take_size)) return;
            app.capture.stop_recording();
            app.capture.start_recording(extension);
            is_open = false;
        });
    }
    ImGui::End();
    return copied;
}

}  // namespace warpglass::ui
