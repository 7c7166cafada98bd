#pragma once

#include <filesystem>
#include <string_view>

#include "core/progress.hpp"

namespace warpglass::platform {

// A file that is written as NAME.warpglass.part and takes its name only in commit(), so a failure leaves an existing
// file whole. The part is locked, so a name has one writer at a time. A part left by a killed process is removed by the
// next writer. A symbolic link goes on leading to the file, and a replaced file keeps its permissions.
class AtomicFile {
public:
    enum class Existing { replace, keep };
    struct Upload {};

    // Throws InputError as require_writable() does, or if the name is being written or must be kept; else Error.
    explicit AtomicFile(const std::filesystem::path& path, Existing existing = Existing::replace);
    // The only kind of file that may lie in an upload folder.
    AtomicFile(const std::filesystem::path& path, Upload /*kind*/);
    // Removes the part, unless it was committed.
    ~AtomicFile();
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;

    // An absolute path, for another program to write to in place.
    const std::filesystem::path& part() const { return part_; }

    // These throw Error with the name and the cause.
    void append(std::string_view bytes, Progress& progress = unwatched());
    void commit();

    // True if a writer has a part for this path, or was killed with one.
    static bool has_part(const std::filesystem::path& path);

private:
    void open_part(Existing existing);
    bool try_lock_new_part();
    void discard() noexcept;
    [[noreturn]] void fail(int error) const;

    std::filesystem::path path_;    // as the user gave it
    std::filesystem::path target_;  // with links followed
    std::filesystem::path part_;
    int descriptor_ = -1;
};

// The absolute path, with no links in it, of the file that a write to this path would make or replace.
std::filesystem::path written_path(const std::filesystem::path& path);

// Throws InputError if the folder takes no new file or is an upload folder, or if the path is a read-only file or not a
// regular file. Call it before a long run.
void require_writable(const std::filesystem::path& path);

}  // namespace warpglass::platform
