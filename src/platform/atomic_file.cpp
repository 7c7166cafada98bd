#include "platform/atomic_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>
#include <utility>

#include "core/input_error.hpp"
#include "platform/signals.hpp"
#include "platform/upload_folder.hpp"

namespace warpglass::platform {
namespace {

std::string cannot_write(const std::filesystem::path& path, std::string_view cause) {
    return fmt::format("cannot write {}: {}", path.string(), cause);
}

// The file that a link leads to need not exist yet.
std::filesystem::path link_target(const std::filesystem::path& path) {
    constexpr int max_links = 40;
    std::filesystem::path target = std::filesystem::absolute(path);
    for (int link = 0; link < max_links; ++link) {
        std::error_code not_a_link;
        const std::filesystem::path next = std::filesystem::read_symlink(target, not_a_link);
        if (not_a_link) return target;
        target = target.parent_path() / next;
    }
    throw InputError(cannot_write(path, std::strerror(ELOOP)));
}

// A name has at most 255 bytes, so a long one is shortened and told apart by a hash.
std::filesystem::path part_for(const std::filesystem::path& target) {
    constexpr std::size_t max_kept = 200;
    std::string name = target.filename().string();
    if (name.size() > max_kept) name = fmt::format("{:x}", std::hash<std::string>()(name));
    return target.parent_path() / (name + ".warpglass.part");
}

bool is_named(int descriptor, const std::filesystem::path& path) {
    struct stat opened {};
    struct stat named {};
    return fstat(descriptor, &opened) == 0 && lstat(path.c_str(), &named) == 0 && opened.st_ino == named.st_ino;
}

}  // namespace

std::filesystem::path written_path(const std::filesystem::path& path) {
    const std::filesystem::path target = link_target(path);
    std::error_code error;
    const std::filesystem::path resolved = std::filesystem::weakly_canonical(target, error);
    return error ? target.lexically_normal() : resolved;
}

void require_writable(const std::filesystem::path& path) {
    const std::filesystem::path target = link_target(path);
    if (is_in_upload_folder(target))
        throw InputError(
            cannot_write(path, "the folder of uploads is deleted when the server ends, so choose another"));
    const std::filesystem::path folder = target.parent_path();
    if (access(folder.c_str(), W_OK) != 0)
        throw InputError(cannot_write(path, fmt::format("{}: {}", folder.string(), std::strerror(errno))));
    struct stat status {};
    if (stat(target.c_str(), &status) != 0) {
        if (errno == ENOENT) return;
        throw InputError(cannot_write(path, std::strerror(errno)));
    }
    if (S_ISDIR(status.st_mode)) throw InputError(cannot_write(path, "it is a folder"));
    if (!S_ISREG(status.st_mode)) throw InputError(cannot_write(path, "it is not a regular file"));
    // A rename would replace it regardless. The mode is tested too, since access() allows root everything.
    if ((status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 || access(target.c_str(), W_OK) != 0)
        throw InputError(cannot_write(path, "it is read-only"));
}

AtomicFile::AtomicFile(const std::filesystem::path& path, Existing existing)
    : path_(path), target_(link_target(path)), part_(part_for(target_)) {
    require_writable(path);
    open_part(existing);
}

AtomicFile::AtomicFile(const std::filesystem::path& path, Upload /*kind*/)
    : path_(path), target_(link_target(path)), part_(part_for(target_)) {
    open_part(Existing::replace);
}

void AtomicFile::open_part(Existing existing) {
    ignore_file_size_signal();
    constexpr int max_tries = 16;
    for (int tries = 1; !try_lock_new_part(); ++tries) {
        if (tries == max_tries) fail(EBUSY);
    }
    struct stat old {};
    if (stat(target_.c_str(), &old) != 0) return;
    if (existing == Existing::keep) {
        discard();
        throw InputError(cannot_write(path_, "it exists already"));
    }
    fchmod(descriptor_, old.st_mode & 0777);
}

AtomicFile::~AtomicFile() {
    discard();
}

// Returns false if it removed an abandoned part, or if another writer renamed or removed the part meanwhile.
bool AtomicFile::try_lock_new_part() {
    constexpr int flags = O_RDWR | O_CLOEXEC | O_NOFOLLOW;
    int descriptor = open(part_.c_str(), flags | O_CREAT | O_EXCL, 0666);
    const bool is_new = descriptor >= 0;
    if (!is_new) {
        if (errno != EEXIST) fail(errno);
        descriptor = open(part_.c_str(), flags);
        if (descriptor < 0 && errno == ENOENT) return false;
        if (descriptor < 0) throw Error(cannot_write(path_, fmt::format("{} is in the way", part_.string())));
    }
    // Any other failure means a file system without locks, which must still take files.
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(descriptor);
        throw InputError(cannot_write(path_, "another save or recording is writing it"));
    }
    if (!is_named(descriptor, part_)) {
        close(descriptor);
        return false;
    }
    descriptor_ = descriptor;
    if (!is_new) discard();
    return is_new;
}

void AtomicFile::append(std::string_view bytes, Progress& progress) {
    constexpr std::size_t piece = 1 << 23;
    for (std::size_t done = 0; done < bytes.size();) {
        progress.report(done, bytes.size());
        const ssize_t written = write(descriptor_, &bytes[done], std::min(piece, bytes.size() - done));
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) fail(errno);
        done += written;
        // Otherwise commit() would wait for the whole file to reach the disk, and could not be cancelled.
        if (progress.is_watched() && done < bytes.size() && fdatasync(descriptor_) != 0) fail(errno);
    }
}

void AtomicFile::commit() {
    if (fsync(descriptor_) != 0 || std::rename(part_.c_str(), target_.c_str()) != 0) fail(errno);
    close(std::exchange(descriptor_, -1));
}

bool AtomicFile::has_part(const std::filesystem::path& path) {
    return access(part_for(link_target(path)).c_str(), F_OK) == 0;
}

// The part is removed before the lock is released, so that it cannot be another writer's.
void AtomicFile::discard() noexcept {
    if (descriptor_ < 0) return;
    unlink(part_.c_str());
    close(std::exchange(descriptor_, -1));
}

void AtomicFile::fail(int error) const {
    throw Error(cannot_write(path_, std::strerror(error)));
}

}  // namespace warpglass::platform
