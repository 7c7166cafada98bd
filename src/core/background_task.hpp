#pragma once

#include <chrono>
#include <functional>
#include <future>

#include "core/progress.hpp"

namespace warpglass {

// Work on another thread. Its end cancels the work, and waits for it.
template <class Result>
class BackgroundTask {
public:
    explicit BackgroundTask(std::function<Result(Progress&)> work)
        : result_(std::async(std::launch::async, std::move(work), std::ref(progress_))) {}
    ~BackgroundTask() { progress_.cancel(); }

    float fraction() const { return progress_.fraction(); }
    bool is_done() const { return result_.wait_for(std::chrono::seconds(0)) == std::future_status::ready; }
    // Once only. It waits, and throws what the work threw.
    Result take() { return result_.get(); }

private:
    Progress progress_;
    std::future<Result> result_;  // last, since its end waits for the thread that uses the rest
};

}  // namespace warpglass
