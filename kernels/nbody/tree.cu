// The tree solver from end to end: keys, sort, build, walk, and back to the original order. The tree is made anew each
// time, and the host never waits for it.
#include "kernels/for_each_reporting.hpp"
#include "kernels/nbody/reduce.hpp"
#include "kernels/nbody/solver.hpp"
#include "kernels/nbody/tree.hpp"
#include "warpglass/compute/array.hpp"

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

template <class Real>
struct GatherBodies {
    const Point<Real>* positions;
    const std::uint32_t* order;
    Point<float>* sources;

    WARPGLASS_HD void operator()(std::size_t i) const { sources[i] = point_cast<float>(positions[order[i]]); }
};

template <class Real>
struct GatherTolerances {
    const Point<Real>* accelerations;
    const std::uint32_t* order;
    Octree tree;
    const Grid* grid;
    float share;
    float* tolerances;

    WARPGLASS_HD void operator()(std::size_t i) const {
        const Point<float> last = point_cast<float>(accelerations[order[i]]);
        tolerances[i] = tolerance(tree.sources[i], last, tree.sources[tree.bodies], grid->bulk_size, share);
    }
};

template <class Real>
struct ScatterAccelerations {
    const Point<float>* results;
    const std::uint32_t* order;
    Point<Real>* accelerations;

    WARPGLASS_HD void operator()(std::size_t i) const { accelerations[order[i]] = point_cast<Real>(results[i]); }
};

template <class Real>
struct CopyShares {
    const Point<float>* results;
    Real* shares;

    WARPGLASS_HD void operator()(std::size_t i) const { shares[i] = results[i].w; }
};

std::unique_ptr<TreeStages> make_stages([[maybe_unused]] const Stream& stream, std::uint32_t bodies) {
#if WARPGLASS_HAS_CUDA
    if (stream.is_cuda()) return make_cuda_tree_stages(stream, bodies);
#endif
    return make_cpu_tree_stages(bodies);
}

template <class Real>
class TreeSolver final : public Solver<Real> {
public:
    TreeSolver(const Stream& stream, std::uint32_t bodies, Progress& progress)
        : stream_(stream),
          bodies_(bodies),
          stages_(make_stages(stream, bodies)),
          keys_(allocate_array<std::uint64_t>(stream, bodies, progress)),
          order_(allocate_array<std::uint32_t>(stream, bodies, progress)),
          sources_(allocate_array<Point<float>>(stream, bodies + max_cells(bodies), progress)),
          cells_(allocate_array<Cell>(stream, max_cells(bodies), progress)),
          shapes_(allocate_array<Shape>(stream, max_cells(bodies), progress)),
          tolerances_(allocate_array<float>(stream, bodies, progress)),
          results_(allocate_array<Point<float>>(stream, bodies, progress)) {}

    void accelerate(const Field<Real>& field, Progress& progress) override {
        const std::uint32_t* order = solve(field, Quantity::acceleration, progress);
        Progress finishing = progress.part(1, 1);
        for_each(stream_, bodies_, ScatterAccelerations<Real>{results_.data(), order, field.accelerations}, finishing);
    }

    void share_energy(const Field<Real>& field, Real* shares, Progress& progress) override {
        solve(field, Quantity::energy, progress);
        Progress finishing = progress.part(1, 1);
        for_each(stream_, bodies_, CopyShares<Real>{results_.data(), shares}, finishing);
    }

private:
    // Fills results_, and returns their order.
    const std::uint32_t* solve(const Field<Real>& field, Quantity quantity, Progress& progress) {
        Progress bounding = progress.part(0, 0.01F);
        Progress keying = progress.part(0.01F, 0.05F);
        Progress sorting = progress.part(0.05F, 0.1F);
        Progress gathering = progress.part(0.1F, 0.12F);
        Progress building = progress.part(0.12F, 0.14F);
        Progress weighing = progress.part(0.14F, 0.15F);
        Progress walking = progress.part(0.15F, 1);
        for_each(stream_, samples, TakeSample<Real>{field.positions, bodies_, sample_.data()});
        for_each(stream_, 3 * samples, FindBulk{sample_.data(), bulk_.data()});
        for_each(
            stream_, 1,
            FitGrid{bounds_.queue(bodies_, BoxAtBody<Real>{field.positions}, bounding), bulk_.data(), grid_.data()});
        const KeyedOrder unsorted{keys_.data(), order_.data()};
        for_each(stream_, bodies_, MakeKeys<Real>{field.positions, grid_.data(), unsorted}, keying);
        const KeyedOrder sorted = stages_->sort(unsorted, sorting);
        for_each(stream_, bodies_, GatherBodies<Real>{field.positions, sorted.order, sources_.data()}, gathering);

        const Softening<float> softening{static_cast<float>(field.softening.squared),
                                         static_cast<float>(field.softening.depth)};
        const Octree tree{bodies_, sources_.data(), cells_.data(), shapes_.data(), softening};
        stages_->build(tree, sorted.keys, building);

        for_each(stream_, bodies_,
                 GatherTolerances<Real>{field.accelerations, sorted.order, tree, grid_.data(), error_share(field.theta),
                                        tolerances_.data()},
                 weighing);
        stages_->walk(Walk{tree, field.theta, tolerances_.data(), results_.data()}, quantity, walking);
        return sorted.order;
    }

    const Stream& stream_;
    std::uint32_t bodies_;
    std::unique_ptr<TreeStages> stages_;
    Array<Point<float>> sample_{stream_, samples};
    Array<Box> bulk_{stream_, 1};
    Reduction<Box> bounds_{stream_};
    Array<Grid> grid_{stream_, 1};
    Array<std::uint64_t> keys_;
    Array<std::uint32_t> order_;
    Array<Point<float>> sources_;
    Array<Cell> cells_;
    Array<Shape> shapes_;
    Array<float> tolerances_;
    Array<Point<float>> results_;
};

}  // namespace

template <class Real>
std::unique_ptr<Solver<Real>> make_tree_solver(const Stream& stream, std::uint32_t bodies, Progress& progress) {
    return std::make_unique<TreeSolver<Real>>(stream, bodies, progress);
}

template std::unique_ptr<Solver<float>> make_tree_solver(const Stream&, std::uint32_t, Progress&);
template std::unique_ptr<Solver<double>> make_tree_solver(const Stream&, std::uint32_t, Progress&);

}  // namespace warpglass::nbody
