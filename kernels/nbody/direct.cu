#include "kernels/for_each_reporting.hpp"
#include "kernels/nbody/direct.hpp"

namespace warpglass::nbody {
namespace {

// Each pair's energy goes to the later of its two bodies.
template <class Real>
struct AddPairEnergies {
    Field<Real> field;
    Real* shares;
    std::uint32_t first, last;  // of the earlier bodies

    WARPGLASS_HD void operator()(std::size_t offset) const {
        const auto index = static_cast<std::uint32_t>(first + offset);
        const Point<Real> body = field.positions[index];
        const std::uint32_t end = index < last ? index : last;
        double depth = 0;
        for (std::uint32_t block = first; block < end; block += sources_per_block) {
            const std::uint32_t block_end = block + sources_per_block < end ? block + sources_per_block : end;
            Real of_block = 0;
            for (std::uint32_t other = block; other < block_end; ++other) {
                const Point<Real> source = field.positions[other];
                const Real square =
                    softened_square(source.x - body.x, source.y - body.y, source.z - body.z, field.softening.squared);
                const Real inverse = inverse_root(square);
                of_block += source.w * (square > field.softening.squared ? inverse : field.softening.depth);
            }
            depth += of_block;
        }
        shares[index] -= body.w * static_cast<Real>(depth);
    }
};

}  // namespace

template <class Real>
void DirectSolver<Real>::share_energy(const Field<Real>& field, Real* shares, Progress& progress) {
    constexpr std::uint32_t pairs_per_launch = 1U << 30;
    const std::uint32_t batch = pairs_per_launch / bodies_;
    stream_.clear(shares, bodies_ * sizeof(Real));
    for (std::uint32_t first = 0; first < bodies_; first += batch) {
        const auto done_at = [&](std::uint32_t body) {
            return static_cast<float>(std::min(body, bodies_)) / static_cast<float>(bodies_);
        };
        Progress of_batch = progress.part(done_at(first), done_at(first + batch));
        for_each(stream_, bodies_ - first, AddPairEnergies<Real>{field, shares, first, first + batch}, of_batch);
        if (progress.is_watched()) stream_.synchronize();
    }
}

template <class Real>
std::unique_ptr<Solver<Real>> make_direct_solver(const Stream& stream, std::uint32_t bodies) {
#if WARPGLASS_HAS_CUDA
    if (stream.is_cuda()) return make_cuda_direct_solver<Real>(stream, bodies);
#endif
    return make_cpu_direct_solver<Real>(stream, bodies);
}

template class DirectSolver<float>;
template class DirectSolver<double>;
template std::unique_ptr<Solver<float>> make_direct_solver(const Stream&, std::uint32_t);
template std::unique_ptr<Solver<double>> make_direct_solver(const Stream&, std::uint32_t);

}  // namespace warpglass::nbody
