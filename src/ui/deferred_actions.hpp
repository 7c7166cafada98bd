#pragma once

#include <functional>
#include <utility>
#include <vector>

namespace warpglass::ui {

// What the widgets asked for. It runs between ImGui's passes, so that no panel sees its scene replaced while it is
// being drawn, and so that long work can draw its own progress.
class DeferredActions {
public:
    void add(std::function<void()> action) { actions_.push_back(std::move(action)); }
    void run() {
        for (const std::function<void()>& action : std::exchange(actions_, {})) action();
    }

private:
    std::vector<std::function<void()>> actions_;
};

}  // namespace warpglass::ui
