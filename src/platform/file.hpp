#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "core/progress.hpp"
#include "platform/atomic_file.hpp"

namespace warpglass::platform {

// Throws InputError if the file cannot be read or is larger than the limit.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes, Progress* progress = nullptr);
// As much of the first `bytes` as there is.
std::string read_start(const std::filesystem::path& path, std::size_t bytes);

// Through an AtomicFile, so a full disk, a kill or Cancelled leaves an existing file whole.
void write_file(const std::filesystem::path& path, std::string_view contents, Progress& progress = unwatched());

// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

// "STEM-20261225-140301.EXTENSION" in the working folder, unless the stem is an absolute path. It is never a file that
// exists or is being written.
std::filesystem::path fresh_path(std::string_view stem, std::string_view extension);

}  // namespace warpglass::platform
