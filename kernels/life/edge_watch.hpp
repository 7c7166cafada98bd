#pragma once

#include "kernels/life/universe.hpp"

namespace warpglass::life {

// Notices when a bounded plane may no longer match an unbounded one. Life spreads by at most a cell a generation, so a
// look at the outermost `reach` cells once in `reach` generations misses nothing that touches the edge in between.
class EdgeWatch {
public:
    static constexpr int reach = margin;  // so that passes keep their full depth

    explicit EdgeWatch(const Stream& stream) : sightings_(stream, 1) {}

    void look(const Stream& stream, const UniverseView& universe);

    // One number, which is 0 until a look finds a live cell.
    Array<std::uint64_t>& sightings() { return sightings_; }

private:
    Array<std::uint64_t> sightings_;
};

}  // namespace warpglass::life
