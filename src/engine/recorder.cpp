#include "engine/recorder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <utility>

#include "core/input_error.hpp"
#include "io/png.hpp"
#include "platform/file.hpp"

namespace warpglass {
namespace {

std::filesystem::path numbered(const std::filesystem::path& path, int frame) {
    return path.parent_path() / fmt::format("{}-{:05}.png", path.stem().string(), frame);
}

}  // namespace

void Recorder::require_recordable(const std::filesystem::path& path) {
    const std::string ending = platform::extension_of(path);
    if (ending != ".mp4" && ending != ".mkv" && ending != ".mov" && ending != ".webm" && ending != ".png") {
        throw InputError(
            fmt::format("cannot record {}: the name must end in .mp4, .mkv, .mov, .webm or .png", path.string()));
    }
    platform::require_writable(path);
    if (ending == ".png" && std::filesystem::exists(numbered(path, 1))) {
        throw InputError(
            fmt::format("cannot record {}: {} belongs to an earlier take", path.string(), numbered(path, 1).string()));
    }
}

std::filesystem::path Recorder::first_file() const {
    return unfinished_.empty() ? numbered(path_, 1) : path_;
}

Recorder::Recorder(std::filesystem::path path, Size size) : path_(std::move(path)), size_(size) {
    require_recordable(path_);
    if (platform::extension_of(path_) != ".png") start_ffmpeg();
}

Recorder::~Recorder() {
    ffmpeg_.finish();
    if (!unfinished_.empty()) std::remove(unfinished_.c_str());
}

void Recorder::start_ffmpeg() {
    // Absolute, so that ffmpeg takes it for neither an option nor a URL; the ending picks the container.
    unfinished_ =
        fmt::format("{}.{}.part{}", std::filesystem::absolute(path_).string(), getpid(), platform::extension_of(path_));
    try {
        // Most players need 4:2:0 colour, which needs even sides.
        // clang-format off
        ffmpeg_ = platform::spawn({"ffmpeg", "-loglevel", "error", "-y",
                         "-f", "rawvideo", "-pixel_format", "rgba",
                         "-video_size", fmt::format("{}x{}", size_.width, size_.height),
                         "-framerate", std::to_string(frames_per_second), "-i", "pipe:0",
                         "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709",
                         "-colorspace", "bt709", "-pix_fmt", "yuv420p", "-crf", "18", unfinished_.string()},
                        platform::Pipe::to_child);
        // clang-format on
    } catch (const std::system_error& error) {
        throw Error(fmt::format("cannot start ffmpeg ({}): install it to record video, or record PNG frames instead",
                                error.what()));
    }
    std::signal(SIGPIPE, SIG_IGN);  // so that an ffmpeg that dies is an error, not our end too
}

void Recorder::add(std::span<const uchar4> pixels) {
    ++frames_;
    if (unfinished_.empty()) return io::write_png(numbered(path_, frames_), size_, pixels);
    if (std::fwrite(pixels.data(), sizeof(uchar4), pixels.size(), ffmpeg_.pipe) != pixels.size()) {
        throw Error(fmt::format("ffmpeg stopped at frame {} of {}; its own message says why", frames_, path_.string()));
    }
}

void Recorder::finish() {
    if (unfinished_.empty()) return;
    if (ffmpeg_.finish() != 0)
        throw Error(fmt::format("ffmpeg could not write {}; its own message says why", path_.string()));
    if (std::rename(unfinished_.c_str(), path_.c_str()) != 0) {
        throw Error(fmt::format("cannot write {}: {}", path_.string(), std::strerror(errno)));
    }
}

}  // namespace warpglass
