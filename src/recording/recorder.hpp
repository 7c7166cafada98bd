#pragma once

#include <filesystem>
#include <span>

#include "platform/atomic_file.hpp"
#include "platform/process.hpp"
#include "warpglass/compute/types.hpp"

namespace warpglass {

// Frames, by default sixty a second: through ffmpeg into NAME.mp4, .mkv, .mov or .webm, or for NAME.png into
// NAME-00001.png on. A video takes the place of an existing file only in finish(), and only if it is whole. PNGs
// replace nothing.
class Recorder {
public:
    static constexpr int frames_per_second = 60;

    // Throws InputError unless the path can be written and has one of those endings, or if PNGs would mix with an
    // earlier take.
    static void require_recordable(const std::filesystem::path& path);

    // Also throws InputError while another recording has the same name.
    Recorder(std::filesystem::path path, Size size, int rate = frames_per_second);
    ~Recorder();
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;

    std::filesystem::path first_file() const;
    bool is_video() const { return is_video_; }
    Size size() const { return size_; }
    int frames() const { return frames_; }

    // Top row first.
    void add(std::span<const uchar4> pixels);
    void finish();

private:
    void start_ffmpeg();
    [[noreturn]] void fail_with_ffmpeg_log();

    std::filesystem::path path_;
    bool is_video_;
    platform::AtomicFile first_file_;  // Its lock keeps other recordings off the name.
    Size size_;
    int rate_;
    int frames_ = 0;
    platform::Child ffmpeg_;
};

}  // namespace warpglass
