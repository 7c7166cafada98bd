#pragma once

#include "control/engine_host.hpp"
#include "recording/camera_path.hpp"
#include "recording/recorder.hpp"

namespace warpglass {

struct RecordingPlan {
    std::optional<Size> size{};   // by default, that of the picture
    CameraPath path{};            // followed if it has two views or more
    std::optional<int> frames{};  // by default, a sequence once through, or until it is stopped
};

// Screenshots and recordings of the window's scene, into the working folder.
class Capture {
public:
    static constexpr int max_frames = 60 * Recorder::frames_per_second;

    explicit Capture(EngineHost& host) : host_(host) {}

    void take_screenshot();
    void start_recording(const char* extension, const RecordingPlan& plan = {});
    // Moves the camera along the path, if a recording follows one.
    void begin_frame();
    // Adds the engine's picture to the recording, if there is one.
    void add_frame();
    void stop_recording();
    // Null unless it is recording.
    const Recorder* recorder() const { return recorder_.get(); }
    // The frames after which the recording stops by itself.
    int length() const { return length_; }

private:
    std::filesystem::path fresh_path(const char* extension) const;

    EngineHost& host_;
    std::unique_ptr<Recorder> recorder_;
    CameraPath followed_;
    int length_ = max_frames;
};

}  // namespace warpglass
