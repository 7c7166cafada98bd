#pragma once

#include <cstdint>

#include "kernels/nbody/solver.hpp"

namespace warpglass::nbody {

// One running float would round away the pulls that follow a far larger one. So this many are summed at a time, and
// those sums are added in double.
inline constexpr std::uint32_t sources_per_block = 64;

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
