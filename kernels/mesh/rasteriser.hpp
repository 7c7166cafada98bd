#pragma once

#include "kernels/mesh/vertex_source.hpp"
#include "kernels/points/projection.hpp"

namespace warpglass::mesh {

// For each sample of a picture, the visibility_key() of the triangle that it shows.
struct Visibility {
    Triangles triangles;
    points::Projection projection;
    Size picture;
    std::uint64_t* keys = nullptr;

    // A pixel's samples lie side by side, so that they share a sector of the cache.
    WARPGLASS_HD std::uint64_t& key(int column, int row) const {
        return keys[(static_cast<std::size_t>(row >> 2) * picture.width + column) * 4 + (row & 3)];
    }
};

// The triangles of a frame that were too large for one thread, and the tiles that they were cut into.
struct LargeWork {
    static constexpr int tile_bits = 35;

    std::uint64_t packed = 0;  // One atomic takes a place in both counts.

    WARPGLASS_HD std::uint64_t triangles() const { return packed >> tile_bits; }
    WARPGLASS_HD std::uint64_t tiles() const { return packed & ((std::uint64_t{1} << tile_bits) - 1); }
};

struct LargeTriangle {
    std::uint64_t first_tile;
    std::uint32_t number;
    std::uint16_t left, top, right, bottom;  // the pixels that it may cover, ends included
};

// Finds the nearest triangle at four samples of each pixel.
class Rasteriser {
public:
    // Throws OutOfMemory.
    Rasteriser(const Stream& stream, Size picture);

    // Also sums the normals, if the source has room for them. The result lasts until the next call.
    Visibility rasterise(const Triangles& triangles, const VertexSource& source, const points::Projection& projection);

    // On the device, of the last frame.
    const LargeWork* work() const { return work_.data(); }
    // Only the device knows the work, so a frame with far more than any before it lacks some large triangles.
    // This tells whether the room was enough for a frame with this work, and makes more for the next.
    enum class Room { enough, grown, exhausted };
    Room make_room(LargeWork work);

private:
    const Stream& stream_;
    Size picture_;
    std::uint32_t multiprocessors_;
    Array<std::uint64_t> keys_;
    Array<LargeTriangle> large_;
    Array<LargeWork> work_;
    std::uint64_t tile_launches_ = 1;
};

}  // namespace warpglass::mesh
