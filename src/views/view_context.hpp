#pragma once

#include <functional>

#include "kernels/launch_queue.hpp"
#include "views/renderable.hpp"

namespace warpglass {

// Both references outlive whatever is made with it. The stream's device is current in every call.
struct ViewContext {
    Interop& interop;
    const Stream& stream;
    std::uint64_t seed;
    Size picture;
    // Someone is watching, so a frame never waits: a range may be one frame old, and a filter half done. Otherwise each
    // frame is exact, and the same on every run.
    bool is_interactive = false;
    // Tells the user something, at each call.
    std::function<void(const std::string&)> warn = [](const std::string&) {};
    // Where tiles merge their launches. It may be null.
    LaunchQueue* launches = nullptr;
    // A picture that is too small for a whole legend gets a brief one, since it must be told from its neighbours.
    bool has_neighbours = false;
    // Of a user's array. A built-in scene has none, and its `camera` counts lengths in the size of its subject.
    std::string name{};
};

}  // namespace warpglass
