#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "kernels/nbody/point.hpp"

namespace warpglass::nbody {

// A run of bodies, one in each vector lane of the CPU, so that no sum depends on the number of threads.
template <class Real>
struct Lanes {
    static constexpr std::uint32_t width = 32;

    // Spare lanes repeat the last body.
    explicit Lanes(std::span<const Point<Real>> bodies) {
        for (std::size_t lane = 0; lane < width; ++lane) {
            const Point<Real>& body = bodies[std::min(lane, bodies.size() - 1)];
            x[lane] = body.x;
            y[lane] = body.y;
            z[lane] = body.z;
        }
    }

    WARPGLASS_HD void attract(std::span<const Point<Real>> sources, Real softening_squared) {
        for (const Point<Real> source : sources) {
#pragma omp simd
            for (std::uint32_t lane = 0; lane < width; ++lane) {
                add_pull(source, x[lane], y[lane], z[lane], softening_squared, ax[lane], ay[lane], az[lane]);
            }
        }
    }

    Point<Real> acceleration(std::size_t lane) const {
        return {ax[lane], ay[lane], az[lane], 0};
    }

    alignas(64) Real x[width], y[width], z[width];
    Real ax[width]{}, ay[width]{}, az[width]{};
};

}  // namespace warpglass::nbody
