#pragma once

#include <fmt/format.h>
#include <unistd.h>

#include <string>
#include <utility>

namespace warpglass {

// Progress on standard error: one line that a terminal keeps rewriting, or in a log a line for each new activity.
class ProgressLine {
public:
    ProgressLine() = default;
    ~ProgressLine() {
        if (terminal_ && !activity_.empty()) std::fputs("\x1b[K", stderr);
    }
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;

    void show(double fraction, const std::string& activity) {
        if (std::exchange(activity_, activity) == activity && !terminal_) return;
        std::fputs(fmt::format("[{:3.0f}%] {}{}", fraction * 100, activity, terminal_ ? "\x1b[K\r" : "\n").c_str(),
                   stderr);
    }

private:
    bool terminal_ = isatty(STDERR_FILENO) != 0;
    std::string activity_;
};

}  // namespace warpglass
