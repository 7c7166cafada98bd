// The memory limits that containers, Slurm and systemd set through control groups, of either version.
#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <limits>
#include <sstream>
#include <string>
#include <vector>

namespace warpglass::platform {

// A process's group and all its ancestors, since a limit on any of them holds for it.
class ControlGroups {
public:
    static constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();

    // `process` is a folder such as /proc/self.
    explicit ControlGroups(const std::filesystem::path& process) {
        std::ifstream mounts(process / "mountinfo");
        for (std::string line; std::getline(mounts, line);) {
            // ID PARENT DEVICE ROOT MOUNT-POINT OPTIONS... - TYPE SOURCE OPTIONS
            std::istringstream words(line);
            const std::vector<std::string> fields{std::istream_iterator<std::string>(words), {}};
            if (fields.size() < 10) continue;
            const std::string& type = fields[fields.size() - 3];
            if (type == "cgroup2") add_folders(fields[4], fields[3], group_of(process, ""));
            if (type == "cgroup" && lists(fields.back(), "memory"))
                add_folders(fields[4], fields[3], group_of(process, "memory"));
        }
    }

    // The least that any limit leaves.
    std::size_t memory_left() const {
        std::size_t left = unlimited;
        for (const std::filesystem::path& folder : folders_) {
            const std::size_t limit = std::min({limit_in(folder / "memory.max"), limit_in(folder / "memory.high"),
                                                limit_in(folder / "memory.limit_in_bytes")});
            if (limit != unlimited) left = std::min(left, limit - std::min(limit, memory_used_in(folder)));
        }
        return left;
    }

private:
    static bool lists(const std::string& names, const std::string& name) {
        return (',' + names + ',').find(',' + name + ',') != std::string::npos;
    }

    // Each line is ID:CONTROLLERS:PATH, and that of version 2 names no controller.
    static std::string group_of(const std::filesystem::path& process, const std::string& controller) {
        std::ifstream groups(process / "cgroup");
        for (std::string id, controllers, path;
             std::getline(groups, id, ':') && std::getline(groups, controllers, ':') && std::getline(groups, path);) {
            if (lists(controllers, controller)) return path;
        }
        return {};
    }

    // A container may mount only its own part of the tree, which then starts at `root`.
    void add_folders(std::filesystem::path folder, const std::filesystem::path& root,
                     const std::filesystem::path& group) {
        folders_.push_back(folder);
        for (const std::filesystem::path& name : group.lexically_relative(root)) {
            if (name == "." || name == "..") return;
            folders_.push_back(folder /= name);
        }
    }

    // For no limit, version 2 says "max", and version 1 gives a number near 2^63.
    static std::size_t limit_in(const std::filesystem::path& file) {
        std::size_t limit = 0;
        return (std::ifstream(file) >> limit) && limit < unlimited / 4 ? limit : unlimited;
    }

    // The page cache gives way, so only anonymous and shared memory count.
    static std::size_t memory_used_in(const std::filesystem::path& folder) {
        std::size_t version_1 = 0, version_2 = 0, bytes = 0;
        std::ifstream figures(folder / "memory.stat");
        for (std::string key; figures >> key >> bytes;) {
            if (key == "total_rss" || key == "total_shmem") version_1 += bytes;
            if (key == "anon" || key == "shmem") version_2 += bytes;
        }
        return std::max(version_1, version_2);
    }

    std::vector<std::filesystem::path> folders_;
};

// What this process can still take before the system or one of its groups runs out.
inline std::size_t available_memory() {
    // It is never destroyed, since a watched program still allocates at exit.
    static const ControlGroups& groups = *new ControlGroups("/proc/self");
    std::ifstream figures("/proc/meminfo");
    for (std::string key; figures >> key && key != "MemAvailable:";) {
    }
    std::size_t kibibytes = 0;
    return std::min(figures >> kibibytes ? 1024 * kibibytes : ControlGroups::unlimited, groups.memory_left());
}

}  // namespace warpglass::platform
