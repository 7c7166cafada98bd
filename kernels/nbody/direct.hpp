#pragma once

#include "kernels/nbody/solver.hpp"

namespace warpglass::nbody {

// Sums over all pairs. Each back end has its own accelerate().
template <class Real>
class DirectSolver : public Solver<Real> {
public:
    DirectSolver(const Stream& stream, std::uint32_t bodies) : stream_(stream), bodies_(bodies) {}

    void share_energy(const Field<Real>& field, Real* shares, Progress& progress) override;

protected:
    const Stream& stream_;
    std::uint32_t bodies_;
};

template <class Real>
std::unique_ptr<Solver<Real>> make_cpu_direct_solver(const Stream& stream, std::uint32_t bodies);

template <class Real>
std::unique_ptr<Solver<Real>> make_cuda_direct_solver(const Stream& stream, std::uint32_t bodies);

}  // namespace warpglass::nbody
