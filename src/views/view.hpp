#pragma once

#include <functional>
#include <optional>

#include "core/array_view.hpp"
#include "core/series.hpp"
#include "kernels/launch_queue.hpp"
#include "views/renderable.hpp"

namespace warpglass {

// Both references outlive the view. The stream's device is current in every call.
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
    // Set for one of several tiles, which merge their launches.
    LaunchQueue* launches = nullptr;

    bool is_tile() const { return launches != nullptr; }
};

// Arrays on the stream's device, with their axes as lay_out() orders them.
struct ViewData {
    ArrayView array;
    ArrayView values{};              // for points and vertices: one value or one RGB colour each; optional
    ArrayView faces{};               // for a mesh: three indices each
    std::optional<Series> series{};  // for a plot of one curve; without it, the samples lie at their indices
};

// Draws arrays, wherever they come from. It allocates nothing while their shapes and its settings stay the same.
class View : public Renderable {
public:
    // Call it before the first frame, and whenever the elements change. The memory must stay valid, in the stream's
    // order, until the next call. Throws InputError for arrays that the view cannot draw, and then keeps the last ones.
    virtual void show(const ViewData& data) = 0;
    // Starts the scans of values that write() would wait for, so that many views can share one wait.
    virtual void start_scans() {}
};

}  // namespace warpglass
