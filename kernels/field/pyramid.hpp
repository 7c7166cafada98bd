#pragma once

#include <vector>

#include "kernels/field/sampling.hpp"
#include "kernels/launch_queue.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::field {

// A plane at full size, at half of that, and so on down to one pixel. Sizes round up.
// The full level is the array itself. A smaller one is brought up to date only when a picture needs it.
class Pyramid {
public:
    Pyramid() = default;
    // Throws OutOfMemory.
    Pyramid(const Stream& stream, const Plane& full);

    static std::size_t bytes_for(const Plane& full);
    // Whether show() can take this plane.
    bool fits(const Plane& full) const;
    const Plane& full() const { return full_; }

    void show(const Plane& full);
    // These rows of the full level have changed.
    void invalidate(image::Rows rows);
    // Queues what its levels lack. `detail` is log2 of the plane's pixels to one on the screen.
    LevelSampler sampler(const Stream& stream, const Rebase& rebase, Sampling sampling, float detail,
                         LaunchQueue* queue = nullptr);

private:
    struct Level {
        Array<std::byte> memory;
        Size size;
        image::Rows stale;
    };

    Plane plane_at(int level) const;

    Plane full_;
    std::vector<Level> reduced_;
};

}  // namespace warpglass::field
