#pragma once

#include <fmt/ranges.h>

#include <functional>
#include <string>
#include <vector>

#include "core/error_text.hpp"
#include "platform/log.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass {

// Lets a command write its other results after one has failed, and still end as a failure.
class WriteFailures {
public:
    // Tells the cause and returns false if `write` throws. A loss of CUDA is passed on.
    bool attempt(const std::string& path, const std::function<void()>& write) {
        try {
            write();
            return true;
        } catch (const std::exception& error) {
            if (is_sticky(error)) throw;
            log_line(cause_of(error));
            paths_.push_back(path);
            return false;
        }
    }

    void throw_if_any() const {
        if (!paths_.empty()) throw Error(fmt::format("not written: {}", fmt::join(paths_, ", ")));
    }

private:
    std::vector<std::string> paths_;
};

}  // namespace warpglass
