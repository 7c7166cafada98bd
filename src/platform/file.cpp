#include "platform/file.hpp"

#include <fmt/chrono.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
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

void write_file(const fs::path& path, std::span<const std::string_view> pieces) {
    // A link goes on leading to the file, and the file keeps its permissions.
    std::error_code is_new;
    const fs::path existing = fs::canonical(path, is_new);
    const fs::path& target = is_new ? path : existing;
    const std::string temporary = fmt::format("{}.{}.part", target.string(), getpid());
    std::FILE* file = std::fopen(temporary.c_str(), "wb");
    if (file != nullptr && !is_new) fchmod(fileno(file), static_cast<mode_t>(fs::status(target).permissions()));
    const auto put = [file](std::string_view piece) {
        return piece.empty() || std::fwrite(piece.data(), 1, piece.size(), file) == piece.size();
    };
    const bool written =
        file != nullptr && std::ranges::all_of(pieces, put) && std::fflush(file) == 0 && fsync(fileno(file)) == 0;
    const bool closed = file != nullptr && std::fclose(file) == 0;
    if (written && closed && std::rename(temporary.c_str(), target.c_str()) == 0) return;
    const std::string cause = std::strerror(errno);
    std::remove(temporary.c_str());
    throw Error(fmt::format("cannot write {}: {}", path.string(), cause));
}

void require_writable(const fs::path& path) {
    const fs::path folder = fs::absolute(path).parent_path();
    if (access(folder.c_str(), W_OK) != 0) {
        throw InputError(fmt::format("cannot write {}: {}: {}", path.string(), folder.string(), std::strerror(errno)));
    }
    if (fs::is_directory(path)) throw InputError(fmt::format("cannot write {}: it is a folder", path.string()));
}

std::string extension_of(const fs::path& path) {
    return lower_case(path.extension().string());
}

fs::path fresh_path(std::string_view stem, std::string_view extension) {
    const std::time_t now = std::time(nullptr);
    std::tm local{};
    const std::string dated = fmt::format("{}-{:%Y%m%d-%H%M%S}", stem, *localtime_r(&now, &local));
    fs::path path = fs::absolute(fmt::format("{}{}", dated, extension));
    for (int copy = 2; fs::exists(path); ++copy) path.replace_filename(fmt::format("{}-{}{}", dated, copy, extension));
    return path;
}

}  // namespace warpglass::platform
