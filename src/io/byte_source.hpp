#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "core/progress.hpp"

namespace warpglass::io {

// A file, or bytes in memory that stand for one. A file is read and never mapped, since a program that rewrites it
// would turn the next access into a crash.
class ByteSource {
public:
    // Throws InputError if it cannot be opened.
    static ByteSource of_file(const std::filesystem::path& path);
    explicit ByteSource(std::string bytes) : bytes_(std::move(bytes)), size_(bytes_.size()) {}

    std::size_t size() const { return size_; }
    // Empty for bytes in memory.
    const std::filesystem::path& path() const { return path_; }

    // Throws InputError if there are not that many.
    void read(std::size_t offset, std::span<std::byte> to) const;
    // As many of the first bytes as there are.
    std::string start(std::size_t count) const;
    // They last as long as this does. Throws InputError past the limit.
    std::string_view all(std::size_t max_bytes, Progress& progress);

private:
    std::filesystem::path path_;
    std::shared_ptr<std::FILE> file_;
    std::string bytes_;
    std::size_t size_ = 0;
};

// Appends this many bytes, a piece at a time, so that a header alone cannot claim much memory. Throws OutOfMemory.
void append_pieces(std::vector<std::byte>& bytes, std::size_t count, Progress& progress,
                   const std::function<void(std::size_t done, std::span<std::byte> piece)>& fill);

}  // namespace warpglass::io
