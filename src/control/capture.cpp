#include "control/capture.hpp"

#include <fmt/format.h>

#include "platform/file.hpp"
#include "recording/screenshots.hpp"

namespace warpglass {

std::filesystem::path Capture::fresh_path(const char* extension) const {
    return platform::fresh_path("warpglass-" + host_.engine()->scene_name(), extension);
}

void Capture::take_screenshot() {
    if (host_.engine() == nullptr) return;
    host_.attempt([&] {
        const std::filesystem::path path = fresh_path(".png");
        // The last picture lacks whatever the input since then has done.
        host_.engine()->frame(0);
        save_picture(*host_.engine(), path);
        host_.tell_saved(path);
    });
}

void Capture::start_recording(const char* extension, const RecordingPlan& plan) {
    if (host_.engine() == nullptr) return;
    host_.attempt([&] {
        Engine& engine = *host_.engine();
        auto recorder = std::make_unique<Recorder>(fresh_path(extension), plan.size.value_or(engine.target().size()));
        if (plan.size) engine.resize(*plan.size);
        followed_ = plan.path.size() >= 2 ? plan.path : CameraPath();
        length_ = plan.frames.value_or(
            Timeline::is_playing(engine) ? std::min(Timeline::frames_to_play(engine), max_frames) : max_frames);
        recorder_ = std::move(recorder);
    });
}

void Capture::begin_frame() {
    Engine& engine = *host_.engine();
    engine.is_recording = recorder_ != nullptr;
    if (!recorder_ || followed_.size() == 0) return;
    if (!host_.attempt([&] { followed_.place_camera(engine, 1.0 * recorder_->frames() / (length_ - 1)); }))
        stop_recording();
}

void Capture::add_frame() {
    if (!recorder_) return;
    if (!host_.attempt([&] { recorder_->add(host_.engine()->picture()); }) || recorder_->frames() == length_)
        stop_recording();
}

void Capture::stop_recording() {
    const std::unique_ptr<Recorder> recorder = std::move(recorder_);
    if (!recorder || recorder->frames() == 0) return;
    host_.attempt([&] {
        recorder->finish();
        host_.tell(fmt::format("recorded {} frames: {}", recorder->frames(), recorder->first_file().string()), false);
        if (recorder->is_video()) host_.on_saved(recorder->first_file());
    });
}

}  // namespace warpglass
