#include "control/capture.hpp"

#include <fmt/format.h>

#include "io/png.hpp"
#include "platform/file.hpp"

namespace warpglass {

std::filesystem::path Capture::fresh_path(const char* extension) const {
    return platform::fresh_path("warpglass-" + host_.engine()->setup().info->name, extension);
}

void Capture::take_screenshot() {
    if (host_.engine() == nullptr) return;
    host_.attempt([&] {
        const std::filesystem::path path = fresh_path(".png");
        io::write_png(path, host_.engine()->target().size(), host_.engine()->picture());
        host_.tell_saved(path);
    });
}

void Capture::start_recording(const char* extension) {
    if (host_.engine() == nullptr) return;
    host_.attempt(
        [&] { recorder_ = std::make_unique<Recorder>(fresh_path(extension), host_.engine()->target().size()); });
}

void Capture::add_frame() {
    if (!recorder_) return;
    if (!host_.attempt([&] { recorder_->add(host_.engine()->picture()); }) || recorder_->frames() == max_frames)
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
