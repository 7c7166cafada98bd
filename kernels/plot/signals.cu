#include "kernels/plot/signals.hpp"

#include <bit>

#include "core/random.hpp"
#include "warpglass/compute/generate.hpp"

namespace warpglass::plot {
namespace {

struct SignalSample {
    std::uint32_t step;  // from one sample to the next, where 2^32 is the whole width
    int octaves;
    std::uint64_t seed;
    float phase;

    // Angles are whole numbers that wrap around, so that the highest octave is as exact as the lowest.
    WARPGLASS_HD float signal(std::size_t index, int curve, float falloff) const {
        auto angle = static_cast<std::uint32_t>(index) * step * (curve + 1);
        float sum = 0, height = 0.85F * (1.3F - falloff);
        for (int octave = 0; octave < octaves; ++octave, angle *= 2, height *= falloff) {
            const std::uint32_t shifted = angle + static_cast<std::uint32_t>(random_bits(seed, 32 * curve + octave));
            sum += height * std::sin(6.2831853F * 0x1p-32F * static_cast<float>(shifted) +
                                     static_cast<float>(4 + octave + curve) * phase);
        }
        return sum;
    }

    WARPGLASS_HD Vec3 operator()(std::size_t index) const {
        return {signal(index, 0, 0.68F) + 0.6F, signal(index, 1, 0.55F), signal(index, 2, 0.36F) - 0.6F};
    }
};

}  // namespace

void fill_signals(const Stream& stream, Array<Vec3>& samples, std::uint64_t seed, float phase) {
    const auto step = static_cast<std::uint32_t>(UINT32_MAX / samples.size());
    const int octaves = max(static_cast<int>(std::bit_width(samples.size())) - 4, 1);
    generate(stream, BufferView<Vec3>(samples.data(), samples.size()), SignalSample{step, octaves, seed, phase});
}

}  // namespace warpglass::plot
