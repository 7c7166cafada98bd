// The tree solver from end to end: keys, sort, build and walk. The tree is made anew each
// time, and the host never waits for it.
#include "kernels/for_each_reporting.hpp"
#include "kernels/nbody/hilbert_order.hpp"
#include "kernels/nbody/solver.hpp"
#include "kernels/nbody/tree.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::nbody {
namespace {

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
          keys_(stream, bodies, progress),
          sources_(allocate_array<Point<float>>(stream, bodies + max_cells(bodies), progress)),
          cells_(allocate_array<Cell>(stream, max_cells(bodies), progress)),
          shapes_(allocate_array<Shape>(stream, max_cells(bodies), progress)) {}

    void accelerate(const Field<Real>& field, Progress& progress) override {
        solve(field, nullptr, Quantity::acceleration, progress);
    }

    void share_energy(const Field<Real>& field, Real* shares, Progress& progress) override {
        solve(field, shares, Quantity::energy, progress);
    }

private:
    void solve(const Field<Real>& field, Real* shares, Quantity quantity, Progress& progress) {
        Progress keying = progress.part(0, 0.05F);
        Progress sorting = progress.part(0.05F, 0.1F);
        Progress gathering = progress.part(0.1F, 0.12F);
        Progress building = progress.part(0.12F, 0.14F);
        Progress walking = progress.part(0.14F, 1);
        const KeyedOrder sorted = stages_->sort(keys_.make(field.positions, keying), sorting);
        for_each(stream_, bodies_, GatherBodies<Real>{field.positions, sorted.order, sources_.data()}, gathering);

        const Softening<float> softening{static_cast<float>(field.softening.squared),
                                         static_cast<float>(field.softening.depth)};
        const Octree tree{bodies_, sources_.data(), cells_.data(), shapes_.data(), softening};
        stages_->build(tree, sorted.keys, building);
        stages_->walk({tree, sorted.order, keys_.grid(), field.theta, {field.accelerations, shares}}, quantity,
                      walking);
    }

    const Stream& stream_;
    std::uint32_t bodies_;
    std::unique_ptr<TreeStages> stages_;
    HilbertKeys<Real> keys_;
    Array<Point<float>> sources_;
    Array<Cell> cells_;
    Array<Shape> shapes_;
};

}  // namespace

template <class Real>
std::unique_ptr<Solver<Real>> make_tree_solver(const Stream& stream, std::uint32_t bodies, Progress& progress) {
    return std::make_unique<TreeSolver<Real>>(stream, bodies, progress);
}

template std::unique_ptr<Solver<float>> make_tree_solver(const Stream&, std::uint32_t, Progress&);
template std::unique_ptr<Solver<double>> make_tree_solver(const Stream&, std::uint32_t, Progress&);

}  // namespace warpglass::nbody
