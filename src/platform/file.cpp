#include "platform/file.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <cstring>
#include <fstream>

#include "core/bytes_text.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"

namespace warpglass::platform {

namespace fs = std::filesystem;

namespace {

std::size_t size_of(const fs::path& path) {
    std::error_code error;
    const std::size_t bytes = fs::file_size(path, error);
    if (error) throw InputError(fmt::format("cannot read {}: {}", path.string(), error.message()));
    return bytes;
}

std::string read_exactly(const fs::path& path, std::size_t bytes, Progress* progress) {
    constexpr std::size_t piece = 1 << 24;
    std::string contents(bytes, '\0');
    std::ifstream stream(path, std::ios::binary);
    for (std::size_t done = 0; done < bytes; done += piece) {
        if (progress != nullptr) progress->report(done, bytes);
        if (!stream.read(&contents[done], static_cast<std::streamsize>(std::min(piece, bytes - done)))) {
            throw InputError(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
        }
    }
    return contents;
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t max_bytes, Progress* progress) {
    const std::size_t bytes = size_of(path);
    if (bytes > max_bytes) {
        throw InputError(
            fmt::format("{} holds {}; the limit is {}", path.string(), bytes_text(bytes), bytes_text(max_bytes)));
    }
    return read_exactly(path, bytes, progress);
}

std::string read_start(const fs::path& path, std::size_t bytes) {
    return read_exactly(path, std::min(bytes, size_of(path)), nullptr);
}

void write_file(const fs::path& path, std::string_view contents, Progress& progress) {
    AtomicFile file(path);
    file.append(contents, progress);
    file.commit();
}

std::string extension_of(const fs::path& path) {
    return lower_case(path.extension().string());
}

fs::path fresh_path(std::string_view stem, std::string_view extension) {
    const std::time_t now = std::time(nullptr);
    std::tm local{};
    const std::string dated = fmt::format("{}-{:%Y%m%d-%H%M%S}", stem, *localtime_r(&now, &local));
    fs::path path = fs::absolute(fmt::format("{}{}", dated, extension));
    for (int copy = 2; fs::exists(path) || AtomicFile::has_part(path); ++copy)
        path.replace_filename(fmt::format("{}-{}{}", dated, copy, extension));
    return path;
}

}  // namespace warpglass::platform
