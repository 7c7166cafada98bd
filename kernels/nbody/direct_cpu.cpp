#include <algorithm>
#include <cstdint>
#include <memory>

#include "core/in_pieces.hpp"
#include "kernels/nbody/direct.hpp"
#include "kernels/nbody/lanes.hpp"

namespace warpglass::nbody {
namespace {

template <class Real>
WARPGLASS_VECTORISED void accelerate_run(const Field<Real>& field, std::uint32_t first, std::uint32_t bodies) {
    constexpr std::uint32_t width = Lanes<Real>::width;
    const std::uint32_t count = std::min(width, bodies - first);
    Lanes<Real> lanes({field.positions + first, count});
    double ax[width]{}, ay[width]{}, az[width]{};
    for (std::uint32_t block = 0; block < bodies; block += sources_per_block) {
        lanes.attract({field.positions + block, std::min(sources_per_block, bodies - block)}, field.softening.squared);
#pragma omp simd
        for (std::uint32_t lane = 0; lane < width; ++lane) {
            ax[lane] += lanes.ax[lane];
            ay[lane] += lanes.ay[lane];
            az[lane] += lanes.az[lane];
            lanes.ax[lane] = lanes.ay[lane] = lanes.az[lane] = 0;
        }
    }
    for (std::uint32_t lane = 0; lane < count; ++lane)
        field.accelerations[first + lane] = point_cast<Real>(Point<double>{ax[lane], ay[lane], az[lane], 0});
}

template <class Real>
class CpuDirectSolver final : public DirectSolver<Real> {
public:
    using DirectSolver<Real>::DirectSolver;

    void accelerate(const Field<Real>& field, Progress& progress) override {
        const std::uint32_t bodies = this->bodies_;
        in_pieces(progress, bodies, 4 * Lanes<Real>::width, [&](std::size_t begin, std::size_t end) {
#pragma omp parallel for if (bodies > 256)
            for (std::size_t first = begin; first < end; first += Lanes<Real>::width)
                accelerate_run(field, static_cast<std::uint32_t>(first), bodies);
        });
    }
};

}  // namespace

template <class Real>
std::unique_ptr<Solver<Real>> make_cpu_direct_solver(const Stream& stream, std::uint32_t bodies) {
    return std::make_unique<CpuDirectSolver<Real>>(stream, bodies);
}

template std::unique_ptr<Solver<float>> make_cpu_direct_solver(const Stream&, std::uint32_t);
template std::unique_ptr<Solver<double>> make_cpu_direct_solver(const Stream&, std::uint32_t);

}  // namespace warpglass::nbody
