#include "io/recorder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <utility>
#include <vector>

#include "compute/input_error.hpp"
#include "io/file.hpp"
#include "io/png.hpp"

namespace warpglass::io {
namespace {

std::filesystem::path numbered(const std::filesystem::path& path, int frame) {
    return path.parent_path() / fmt::format("{}-{:05}.png", path.stem().string(), frame);
}

// Returns 0 or an errno. The child gets a process group of its own, so that Ctrl+C leaves it to finish the file.
int spawn_reading_from(int input, std::vector<std::string> arguments, pid_t& child) {
    std::vector<char*> pointers;
    pointers.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) pointers.push_back(argument.data());
    pointers.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int error = posix_spawnp(&child, pointers.front(), &actions, &attributes, pointers.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

}  // namespace

void Recorder::require_recordable(const std::filesystem::path& path) {
    const std::string ending = extension_of(path);
    if (ending != ".mp4" && ending != ".mkv" && ending != ".mov" && ending != ".webm" && ending != ".png") {
        throw InputError(
            fmt::format("cannot record {}: the name must end in .mp4, .mkv, .mov, .webm or .png", path.string()));
    }
    require_writable(path);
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
    if (extension_of(path_) != ".png") start_ffmpeg();
}

Recorder::~Recorder() {
    stop_ffmpeg();
    if (!unfinished_.empty()) std::remove(unfinished_.c_str());
}

void Recorder::start_ffmpeg() {
    // Absolute, so that ffmpeg takes it for neither an option nor a URL; the ending picks the container.
    unfinished_ = fmt::format("{}.{}.part{}", std::filesystem::absolute(path_).string(), getpid(), extension_of(path_));
    std::array<int, 2> pipe{};
    if (pipe2(pipe.data(), O_CLOEXEC) != 0) throw Error(fmt::format("cannot start ffmpeg: {}", std::strerror(errno)));
    // Most players need 4:2:0 colour, which needs even sides.
    const int error = spawn_reading_from(pipe[0],
                                         {"ffmpeg",
                                          "-loglevel",
                                          "error",
                                          "-y",
                                          "-f",
                                          "rawvideo",
                                          "-pixel_format",
                                          "rgba",
                                          "-video_size",
                                          fmt::format("{}x{}", size_.width, size_.height),
                                          "-framerate",
                                          std::to_string(frames_per_second),
                                          "-i",
                                          "pipe:0",
                                          "-vf",
                                          "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709",
                                          "-colorspace",
                                          "bt709",
                                          "-pix_fmt",
                                          "yuv420p",
                                          "-crf",
                                          "18",
                                          unfinished_.string()},
                                         ffmpeg_);
    close(pipe[0]);
    if (error != 0) {
        close(pipe[1]);
        throw Error(fmt::format("cannot start ffmpeg ({}): install it to record video, or record PNG frames instead",
                                std::strerror(error)));
    }
    std::signal(SIGPIPE, SIG_IGN);  // so that an ffmpeg that dies is an error, not our end too
    input_ = fdopen(pipe[1], "wb");
}

bool Recorder::stop_ffmpeg() {
    if (input_ == nullptr) return false;
    const bool delivered = std::fclose(std::exchange(input_, nullptr)) == 0;
    int status = 0;
    return waitpid(ffmpeg_, &status, 0) == ffmpeg_ && status == 0 && delivered;
}

void Recorder::add(std::span<const uchar4> pixels) {
    ++frames_;
    if (unfinished_.empty()) return write_png(numbered(path_, frames_), size_, pixels);
    if (std::fwrite(pixels.data(), sizeof(uchar4), pixels.size(), input_) != pixels.size()) {
        throw Error(fmt::format("ffmpeg stopped at frame {} of {}; its own message says why", frames_, path_.string()));
    }
}

void Recorder::finish() {
    if (unfinished_.empty()) return;
    if (!stop_ffmpeg()) throw Error(fmt::format("ffmpeg could not write {}; its own message says why", path_.string()));
    if (std::rename(unfinished_.c_str(), path_.c_str()) != 0) {
        throw Error(fmt::format("cannot write {}: {}", path_.string(), std::strerror(errno)));
    }
}

}  // namespace warpglass::io
