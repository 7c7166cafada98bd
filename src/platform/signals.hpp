// Signals that would end the program in the middle of a write. Programs that it starts inherit these settings.
#pragma once

#include <csignal>

namespace warpglass::platform {

// A write past `ulimit -f` then fails with EFBIG.
inline void ignore_file_size_signal() {
    std::signal(SIGXFSZ, SIG_IGN);
}

// A write to a pipe that nobody reads then fails with EPIPE.
inline void ignore_broken_pipe_signal() {
    std::signal(SIGPIPE, SIG_IGN);
}

}  // namespace warpglass::platform
