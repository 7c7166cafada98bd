#pragma once

#include <optional>

#include "kernels/strokes/target.hpp"
#include "spaces/viewpoint.hpp"
#include "views/texel_pass.hpp"
#include "views/view_context.hpp"

namespace warpglass {

// The memory that a layer draws strokes into, and their way from there to a plane or a world.
class StrokeCanvas {
public:
    explicit StrokeCanvas(const ViewContext& context) : stream_(context.stream), interop_(context.interop) {}

    // Throws OutOfMemory. `builds_up` is for translucent strokes in a plane.
    void reserve(Size picture, bool is_flat, bool builds_up = false);
    void release();

    // Clears it for a frame.
    strokes::Target begin(const Viewpoint& viewpoint);
    // In a plane.
    void paint(const ScreenPart& screen, float opacity) const { strokes::paint(stream_, target_, opacity, screen); }
    // In a world. Without a reserve() for one, these do nothing.
    void add_output(std::vector<Use>& outputs);
    void write(const Frame& frame, float opacity);
    void draw(const Viewpoint& viewpoint) const;

private:
    const Stream& stream_;
    Interop& interop_;
    Size picture_;
    Array<std::uint64_t> keys_;
    Array<unsigned> sums_;
    strokes::Target target_;
    std::optional<Image<float2>> image_;
    std::optional<TexelPass> pass_;
};

}  // namespace warpglass
