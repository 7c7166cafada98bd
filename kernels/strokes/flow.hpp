// Arrows and streamlines of a field of vectors, in a plane or in a volume.
#pragma once

#include "kernels/strokes/target.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::strokes {

// Places here are placed coordinates. In a plane, z is 0.
struct Flow {
    ArrayView vectors;  // (z, y, x, components)
    bool is_flat = true;
    Vec3 to_samples, sample_offset;  // A sample lies at its indices, which are place * to_samples + sample_offset.
    Vec3 to_placed;                  // scales the components
    float usual_speed = 1;           // which fills the space between arrows
    Vec3 low, sides;                 // of the box that is filled
    float spacing = 1;               // between lines
    float width = 1, head = 6;       // in pixels
    ColourScale colours;             // by speed
    bool has_one_colour = false;
    Vec3 one_colour;
};

void draw_arrows(const Stream& stream, const Target& target, const Flow& flow);

// Evenly spaced streamlines. It traces a line from each seed of a fine lattice, all at once, and then keeps them one by
// one from the middle outwards, each as far as it stays clear of those before it.
class Streamlines {
public:
    // A kept line is a run of its seed's vertices.
    struct Line {
        int seed, first, last;
        bool tapers_at_first, tapers_at_last;
    };

    // It allocates only to grow, and throws OutOfMemory.
    void trace(const Stream& stream, const Flow& flow);
    // The flow is the one that was traced, but for its colours and widths.
    void draw(const Stream& stream, const Target& target, const Flow& flow) const;
    // The places along each line. It waits for the stream.
    std::vector<std::vector<Vec3>> download(const Stream& stream, const Flow& flow) const;

private:
    Array<uint2> vertices_;
    Array<int2> reaches_;  // the first and the last vertex from each seed
    Array<Line> lines_;
    Array<int> line_count_;
};

}  // namespace warpglass::strokes
