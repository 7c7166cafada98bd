#pragma once

#include <cstdint>
#include <memory>

#include "core/progress.hpp"
#include "kernels/nbody/point.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass::nbody {

// The bodies as a solver sees them: in the device's memory, in their original order.
template <class Real>
struct Field {
    const Point<Real>* positions;
    Point<Real>* accelerations;  // The tree judges the error that it may make by those of the step before.
    Softening<Real> softening;
    float theta;
};

// Sums gravity over a fixed number of bodies, with the same bits in every run.
template <class Real>
class Solver {
public:
    virtual ~Solver() = default;

    // A step passes unwatched(), and then the host never waits for the device.
    virtual void accelerate(const Field<Real>& field, Progress& progress) = 0;
    // Writes one number for each body. They add up to the potential energy.
    virtual void share_energy(const Field<Real>& field, Real* shares, Progress& progress) = 0;
};

template <class Real>
std::unique_ptr<Solver<Real>> make_direct_solver(const Stream& stream, std::uint32_t bodies);

// Its sums are in float for either type: the tree's own error is far larger than their rounding.
template <class Real>
std::unique_ptr<Solver<Real>> make_tree_solver(const Stream& stream, std::uint32_t bodies, Progress& progress);

}  // namespace warpglass::nbody
