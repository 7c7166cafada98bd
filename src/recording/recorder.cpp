#include "recording/recorder.hpp"

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "core/input_error.hpp"
#include "io/png.hpp"
#include "platform/file.hpp"
#include "platform/numbered_files.hpp"

namespace warpglass {
namespace {

using Existing = platform::AtomicFile::Existing;

std::filesystem::path recordable(std::filesystem::path path) {
    Recorder::require_recordable(path);
    return path;
}

}  // namespace

void Recorder::require_recordable(const std::filesystem::path& path) {
    const std::string ending = platform::extension_of(path);
    if (ending != ".mp4" && ending != ".mkv" && ending != ".mov" && ending != ".webm" && ending != ".png") {
        throw InputError(
            fmt::format("cannot record {}: the name must end in .mp4, .mkv, .mov, .webm or .png", path.string()));
    }
    platform::require_writable(path);
    if (ending != ".png") return;
    if (const std::filesystem::path earlier = platform::first_numbered_file(path); !earlier.empty())
        throw InputError(
            fmt::format("cannot record {}: {} belongs to an earlier take", path.string(), earlier.string()));
}

std::filesystem::path Recorder::first_file() const {
    return is_video_ ? path_ : platform::numbered_path(path_, 1);
}

Recorder::Recorder(std::filesystem::path path, Size size, int rate)
    : path_(recordable(std::move(path))),
      is_video_(platform::extension_of(path_) != ".png"),
      first_file_(first_file(), is_video_ ? Existing::replace : Existing::keep),
      size_(size),
      rate_(rate) {
    if (is_video_) start_ffmpeg();
}

Recorder::~Recorder() {
    ffmpeg_.finish();
}

void Recorder::start_ffmpeg() {
    const std::string ending = platform::extension_of(path_);
    const std::string container = ending == ".mkv" ? "matroska" : ending.substr(1);
    try {
        // Most players need 4:2:0 colour, which needs even sides.
        // clang-format off
        ffmpeg_ = platform::spawn({"ffmpeg", "-loglevel", "level+error", "-y",
                         "-f", "rawvideo", "-pixel_format", "rgba",
                         "-video_size", fmt::format("{}x{}", size_.width, size_.height),
                         "-framerate", std::to_string(rate_), "-i", "pipe:0",
                         "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709",
                         "-colorspace", "bt709", "-pix_fmt", "yuv420p", "-crf", "18",
                         "-f", container, first_file_.part().string()},
                        platform::Pipe::to_child, platform::StandardError::captured);
        // clang-format on
    } catch (const std::system_error& error) {
        throw Error(fmt::format("cannot start ffmpeg ({}): install it to record video, or record PNG frames instead",
                                error.what()));
    }
}

void Recorder::add(std::span<const uchar4> pixels) {
    if (is_video_) {
        const bool sent = ffmpeg_.pipe != nullptr &&
                          std::fwrite(pixels.data(), sizeof(uchar4), pixels.size(), ffmpeg_.pipe) == pixels.size();
        if (!sent) fail_with_ffmpeg_log();
    } else {
        std::optional<platform::AtomicFile> later_file;
        platform::AtomicFile& file =
            frames_ == 0 ? first_file_
                         : later_file.emplace(platform::numbered_path(path_, frames_ + 1), Existing::keep);
        file.append(io::encode_png(size_, pixels));
        file.commit();
    }
    ++frames_;
}

void Recorder::finish() {
    if (!is_video_) return;
    if (frames_ == 0) throw Error(fmt::format("{} was not written, since no frame was recorded", path_.string()));
    // ffmpeg 5.1 exits with 0 when it cannot write the end of the file, so its log is judged too.
    const int status = ffmpeg_.finish();
    std::error_code ignored;
    if (status != 0 || ffmpeg_.errors.find("[error]") != std::string::npos ||
        std::filesystem::is_empty(first_file_.part(), ignored)) {
        fail_with_ffmpeg_log();
    }
    first_file_.commit();
}

void Recorder::fail_with_ffmpeg_log() {
    ffmpeg_.finish();
    // Later messages follow from the first.
    std::string_view cause = ffmpeg_.errors;
    constexpr std::string_view label = "[error] ";
    if (const std::size_t at = cause.find(label); at != cause.npos) cause.remove_prefix(at + label.size());
    cause = cause.substr(0, cause.find('\n'));
    throw Error(fmt::format("ffmpeg could not write {}: {}", path_.string(),
                            cause.empty() ? "it stopped without a message" : cause));
}

}  // namespace warpglass
