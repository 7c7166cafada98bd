#pragma once

#include <filesystem>
#include <memory>

#include "show/descriptor.hpp"
#include "show/settings.hpp"

namespace warpglass::client {

// Where a viewer meets the next run of its program. It is a file in the private folder, of which a program and a viewer
// each lock one byte. The system frees a lock however its process ends, and tells each side the other's process id.
class HandoverLock {
public:
    enum class Side { program, viewer };

    // Null if another process has that side, or the folder cannot be used. A process must not take one of these twice.
    static std::unique_ptr<HandoverLock> take(const std::string& program_key, ViewerKind kind, Side side);
    HandoverLock(std::filesystem::path path, Descriptor file, Side side);
    ~HandoverLock();
    HandoverLock(const HandoverLock&) = delete;
    HandoverLock& operator=(const HandoverLock&) = delete;

    // The process on the other side, or 0.
    int other() const;

private:
    std::filesystem::path path_;
    Descriptor file_;
    Side side_;
};

// It is the same for each run of a program, unless the viewer of an earlier run would be the wrong one.
std::string program_key(const Settings& settings);

}  // namespace warpglass::client
