#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <tuple>
#include <utility>

namespace warpglass::platform {

// Follows a name, not an open file, so it sees an editor that saves by renaming another file over it.
class FileWatch {
public:
    explicit FileWatch(std::filesystem::path path) : path_(std::move(path)), seen_(stamp()) {}

    const std::filesystem::path& path() const { return path_; }

    // Since the last call. A file that is missing or empty is taken to be halfway through a save.
    bool changed() {
        const std::optional<Stamp> now = stamp();
        return now && std::exchange(seen_, now) != now;
    }

    // It has changed in place since the last call of changed(), so what was read meanwhile may be a mix of two
    // versions.
    bool is_being_written() const {
        const std::optional<Stamp> now = stamp();
        return !now || !seen_ || (now != seen_ && std::get<0>(*now) == std::get<0>(*seen_));
    }

private:
    using Stamp = std::tuple<ino_t, off_t, std::int64_t, std::int64_t>;

    std::optional<Stamp> stamp() const {
        struct stat facts {};
        if (stat(path_.c_str(), &facts) != 0 || facts.st_size == 0) return std::nullopt;
        return Stamp{facts.st_ino, facts.st_size, facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec};
    }

    std::filesystem::path path_;
    std::optional<Stamp> seen_;
};

}  // namespace warpglass::platform
