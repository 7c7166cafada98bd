#pragma once

#include <filesystem>
#include <span>

#include "platform/process.hpp"
#include "warpglass/compute/types.hpp"

namespace warpglass {

// Frames at sixty a second: through ffmpeg into NAME.mp4, .mkv, .mov or .webm, or for NAME.png into NAME-00001.png on.
// A video takes the place of an existing file only in finish().
class Recorder {
public:
    static constexpr int frames_per_second = 60;

    // Throws InputError unless the path can be written and has one of those endings, or if PNGs would mix with an
    // earlier take.
    static void require_recordable(const std::filesystem::path& path);

    Recorder(std::filesystem::path path, Size size);
    ~Recorder();
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;

    std::filesystem::path first_file() const;
    int frames() const { return frames_; }

    // Top row first.
    void add(std::span<const uchar4> pixels);
    void finish();

private:
    void start_ffmpeg();

    std::filesystem::path path_;
    std::filesystem::path unfinished_;  // empty for PNGs
    Size size_;
    int frames_ = 0;
    platform::Child ffmpeg_;
};

}  // namespace warpglass
