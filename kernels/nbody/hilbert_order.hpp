// Puts bodies in the order of a Hilbert curve, so that those near in memory are near in space.
#pragma once

#include "kernels/nbody/hilbert.hpp"
#include "kernels/nbody/reduce.hpp"

namespace warpglass::nbody {

// Gives each body its place on the curve.
template <class Real>
class HilbertKeys {
public:
    HilbertKeys(const Stream& stream, std::uint32_t bodies, Progress& progress);

    // The result is unsorted, and lasts until the next call.
    KeyedOrder make(const Point<Real>* positions, Progress& progress);
    // On the device.
    const Grid* grid() const { return grid_.data(); }

private:
    const Stream& stream_;
    Array<Point<float>> sample_;
    Array<Box> bulk_{stream_, 1};
    Reduction<Box> bounds_{stream_};
    Array<Grid> grid_{stream_, 1};
    Array<std::uint64_t> keys_;
    Array<std::uint32_t> order_;
};

template <class Real>
struct GatherBodies {
    const Point<Real>* positions;
    const std::uint32_t* order;
    Point<float>* sources;

    WARPGLASS_HD void operator()(std::size_t i) const { sources[i] = point_cast<float>(positions[order[i]]); }
};

}  // namespace warpglass::nbody
