#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "core/progress.hpp"

namespace warpglass::platform {

// Throws InputError if the file cannot be read or is larger than the limit.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes, Progress* progress = nullptr);
// As much of the first `bytes` as there is.
std::string read_start(const std::filesystem::path& path, std::size_t bytes);

// Writes beside the path and then renames, so a full disk or a kill leaves an existing file whole.
void write_file(const std::filesystem::path& path, std::span<const std::string_view> pieces);
inline void write_file(const std::filesystem::path& path, std::string_view contents) {
    write_file(path, std::span(&contents, 1));
}

// Throws InputError if the path's folder is missing, so that a long run does not end in nothing.
void require_writable(const std::filesystem::path& path);

// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

// "STEM-20261225-140301.EXTENSION" in the working folder; never the name of an existing file.
std::filesystem::path fresh_path(std::string_view stem, std::string_view extension);

}  // namespace warpglass::platform
