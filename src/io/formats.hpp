// Tells the formats of arrays apart, and reads any of them.
#pragma once

#include "io/byte_source.hpp"
#include "io/dataset.hpp"

namespace warpglass::io {

// Enough of a file to tell what it is.
struct FileHead {
    static constexpr std::size_t length = 4096;

    FileHead(const std::filesystem::path& path, const ByteSource& source);

    std::string extension;  // in lower case, with its dot, and without a last ".gz"
    std::string bytes;      // the first, after any gunzip, with UTF-16 turned into UTF-8
    bool is_gzipped = false;
    bool is_utf16 = false;
};

// For the .img of a pair, the header beside it. Any other file is its own.
std::filesystem::path header_for(const std::filesystem::path& path);

// False for tables of bodies, patterns and code, which their scenes read for themselves.
bool holds_dataset(const FileHead& head);

// Throws InputError, with a way to convert it, if the format is known and is not read.
void refuse_if_other_format(const FileHead& head);

// The file's contents, after any gunzip and as UTF-8. Throws InputError past the limit.
ByteSource unpacked(ByteSource source, const FileHead& head, std::size_t max_bytes, Progress& progress);

// What is of no known format is read as raw values. The path gives the name, and the folder of any data file.
// Throws InputError with the cause.
Dataset read_dataset(const std::filesystem::path& path, ByteSource source, const ReadOptions& options,
                     Progress& progress);

// Stacks grey slices into a volume. Gives nothing if the first file is anything else.
std::optional<Dataset> read_slices(const std::vector<std::filesystem::path>& paths, const ReadOptions& options,
                                   Progress& progress);

}  // namespace warpglass::io
