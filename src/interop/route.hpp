#pragma once

#include <functional>
#include <optional>
#include <string>

#include "warpglass/compute/stream.hpp"
#include "warpglass/interop/interop.hpp"

namespace warpglass::detail {

// The device that computes, the device behind OpenGL, and what has been learnt about the way between them.
class Route {
public:
    // Chooses the devices; warns, or throws if strict, when that means falling back to the CPU.
    Route(const InteropOptions& options, CudaApi* cuda);

    Device compute() const { return compute_; }
    // The compute device, unless CUDA knows that OpenGL runs on another.
    Device display() const { return display_; }
    bool spans_two_gpus() const { return compute_ != display_; }
    // Why CUDA does not recognise the GL context; empty if it does.
    const std::string& gl_warning() const { return gl_warning_; }

    // Mapping happens on the display device, so with two GPUs it needs a stream there. These order that stream after
    // the caller's, and the caller's after it; with one GPU both are the caller's stream.
    StreamHandle cross_to_display(StreamHandle caller);
    void cross_back(StreamHandle caller);

    std::string describe(Mode mode) const;
    void note_ring_is_pageable() { ring_is_pinned_ = false; }

private:
    struct Crossing {
        Crossing(Device compute, Device display);

        Stream stream;
        Event computed;
        Event delivered;
        bool direct = false;
    };

    Device compute_;
    Device display_;
    std::string gl_warning_;
    bool ring_is_pinned_ = true;
    std::optional<Crossing> crossing_;
};

}  // namespace warpglass::detail
