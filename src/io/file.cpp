#include "io/file.hpp"

#include <fmt/chrono.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <fstream>

#include "compute/input_error.hpp"
#include "compute/memory.hpp"

namespace warpglass::io {

namespace fs = std::filesystem;

std::string read_file(const fs::path& path, std::size_t most_bytes) {
    std::error_code error;
    const std::size_t bytes = fs::file_size(path, error);
    if (error) throw InputError(fmt::format("cannot read {}: {}", path.string(), error.message()));
    if (bytes > most_bytes) {
        throw InputError(
            fmt::format("{} holds {}; the limit is {}", path.string(), bytes_text(bytes), bytes_text(most_bytes)));
    }
    std::string contents(bytes, '\0');
    if (!std::ifstream(path, std::ios::binary).read(contents.data(), static_cast<std::streamsize>(bytes))) {
        throw InputError(fmt::format("cannot read {}: {}", path.string(), std::strerror(errno)));
    }
    return contents;
}

void write_file(const fs::path& path, std::string_view contents) {
    const std::string temporary = fmt::format("{}.{}.part", path.string(), getpid());
    std::FILE* file = std::fopen(temporary.c_str(), "wb");
    const bool written = file != nullptr && std::fwrite(contents.data(), 1, contents.size(), file) == contents.size() &&
                         std::fflush(file) == 0 && fsync(fileno(file)) == 0;
    const bool closed = file != nullptr && std::fclose(file) == 0;
    if (written && closed && std::rename(temporary.c_str(), path.c_str()) == 0) return;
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
    std::string extension = path.extension().string();
    for (char& letter : extension) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return extension;
}

fs::path fresh_path(std::string_view stem, std::string_view extension) {
    const std::string dated = fmt::format("{}-{:%Y%m%d-%H%M%S}", stem, fmt::localtime(std::time(nullptr)));
    fs::path path = fs::absolute(fmt::format("{}{}", dated, extension));
    for (int copy = 2; fs::exists(path); ++copy) path.replace_filename(fmt::format("{}-{}{}", dated, copy, extension));
    return path;
}

}  // namespace warpglass::io
