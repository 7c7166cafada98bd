#include "kernels/nbody/hilbert_order.hpp"

namespace warpglass::nbody {
namespace {

// The bulk of the bodies is the box round a sample of them, less a few extremes on each side.
constexpr int samples = 256;
constexpr int extremes = 8;

template <class Real>
struct TakeSample {
    const Point<Real>* positions;
    std::size_t bodies;
    Point<float>* sample;

    WARPGLASS_HD void operator()(std::size_t i) const {
        sample[i] = point_cast<float>(positions[bodies * i / samples]);
    }
};

// Each coordinate of the sample counts those below it, and two on each axis find that they are the bounds.
struct FindBulk {
    const Point<float>* sample;
    Box* bulk;

    WARPGLASS_HD void operator()(std::size_t index) const {
        const auto own = static_cast<int>(index % samples);
        if (index / samples == 0) rank(own, &Point<float>::x, bulk->low.x, bulk->high.x);
        if (index / samples == 1) rank(own, &Point<float>::y, bulk->low.y, bulk->high.y);
        if (index / samples == 2) rank(own, &Point<float>::z, bulk->low.z, bulk->high.z);
    }

    WARPGLASS_HD void rank(int own, float Point<float>::*axis, float& low, float& high) const {
        const float value = sample[own].*axis;
        int below = 0;
        for (int i = 0; i < samples; ++i) below += i < own ? sample[i].*axis <= value : sample[i].*axis < value;
        if (below == extremes) low = value;
        if (below == samples - 1 - extremes) high = value;
    }
};

template <class Real>
struct BoxAtBody {
    const Point<Real>* positions;

    WARPGLASS_HD Box operator()(std::size_t i) const { return Box::at(point_cast<float>(positions[i])); }
};

struct FitGrid {
    const Box* all;
    const Box* bulk;
    Grid* grid;

    WARPGLASS_HD void operator()(std::size_t) const { *grid = Grid::fit(*all, *bulk); }
};

template <class Real>
struct MakeKeys {
    const Point<Real>* positions;
    const Grid* grid;
    KeyedOrder unsorted;

    WARPGLASS_HD void operator()(std::size_t i) const {
        unsorted.keys[i] = grid->key(point_cast<float>(positions[i]));
        unsorted.order[i] = static_cast<std::uint32_t>(i);
    }
};

}  // namespace

template <class Real>
HilbertKeys<Real>::HilbertKeys(const Stream& stream, std::uint32_t bodies, Progress& progress)
    : stream_(stream),
      sample_(stream, samples),
      keys_(allocate_array<std::uint64_t>(stream, bodies, progress)),
      order_(allocate_array<std::uint32_t>(stream, bodies, progress)) {}

template <class Real>
KeyedOrder HilbertKeys<Real>::make(const Point<Real>* positions, Progress& progress) {
    Progress bounding = progress.part(0, 0.2F);
    Progress keying = progress.part(0.2F, 1);
    const std::size_t bodies = keys_.size();
    for_each(stream_, samples, TakeSample<Real>{positions, bodies, sample_.data()});
    for_each(stream_, 3 * samples, FindBulk{sample_.data(), bulk_.data()});
    for_each(stream_, 1,
             FitGrid{bounds_.queue(bodies, BoxAtBody<Real>{positions}, bounding), bulk_.data(), grid_.data()});
    const KeyedOrder unsorted{keys_.data(), order_.data()};
    for_each(stream_, bodies, MakeKeys<Real>{positions, grid_.data(), unsorted}, keying);
    return unsorted;
}

template class HilbertKeys<float>;
template class HilbertKeys<double>;

}  // namespace warpglass::nbody
