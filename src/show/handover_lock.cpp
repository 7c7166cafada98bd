#include "show/handover_lock.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "show/program_folder.hpp"

namespace warpglass::client {
namespace {

// These locks, unlike those of flock(), name their holder and do not pass to a forked child.
struct flock byte_of(HandoverLock::Side side) {
    struct flock range {};
    range.l_type = F_WRLCK;
    range.l_start = static_cast<off_t>(side);
    range.l_len = 1;
    return range;
}

bool try_lock_side(const Descriptor& file, HandoverLock::Side side) {
    struct flock range = byte_of(side);
    return fcntl(file.get(), F_SETLK, &range) == 0;
}

HandoverLock::Side opposite(HandoverLock::Side side) {
    return side == HandoverLock::Side::program ? HandoverLock::Side::viewer : HandoverLock::Side::program;
}

}  // namespace

std::unique_ptr<HandoverLock> HandoverLock::take(const std::string& program_key, ViewerKind kind, Side side) try {
    const std::filesystem::path path =
        private_folder() / (program_key + (kind == ViewerKind::browser ? "-browser.handover" : "-window.handover"));
    // The last to leave removes the file, which may happen between the opening and the lock.
    for (int tries = 0; tries < 3; ++tries) {
        Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
        struct stat facts {};
        if (!file || !try_lock_side(file, side) || fstat(file.get(), &facts) != 0) break;
        if (facts.st_nlink > 0) return std::make_unique<HandoverLock>(path, std::move(file), side);
    }
    return nullptr;
} catch (const std::runtime_error&) {
    return nullptr;
}

HandoverLock::HandoverLock(std::filesystem::path path, Descriptor file, Side side)
    : path_(std::move(path)), file_(std::move(file)), side_(side) {}

HandoverLock::~HandoverLock() {
    if (try_lock_side(file_, opposite(side_))) unlink(path_.c_str());
}

int HandoverLock::other() const {
    struct flock range = byte_of(opposite(side_));
    return fcntl(file_.get(), F_GETLK, &range) == 0 && range.l_type != F_UNLCK ? std::max(range.l_pid, 0) : 0;
}

std::string program_key(const Settings& settings) {
    std::error_code ignored;
    std::string facts = std::filesystem::current_path(ignored).string() + '\n' + settings.name + '\n' +
                        std::to_string(protocol::version);
    for (const std::string& word : settings.command) facts += '\n' + word;
    // A viewer stays on its screen and on its card.
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "CUDA_VISIBLE_DEVICES"}) {
        const char* value = std::getenv(name);
        facts += std::string("\n") + (value != nullptr ? value : "");
    }
    return std::to_string(std::hash<std::string>()(facts));
}

}  // namespace warpglass::client
