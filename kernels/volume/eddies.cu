#include "kernels/volume/eddies.hpp"

#include "core/random.hpp"
#include "kernels/volume/studio.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::volume {
namespace {

// Random Fourier modes of 1.5 to 20 waves along a side, with Kolmogorov's spectrum.
struct SumModes {
    static constexpr int count = 48;

    struct Mode {
        Vec3 wave;
        float phase, amplitude;
    };

    Mode modes[count];
    Lattice size;
    float* values;

    WARPGLASS_HD void operator()(std::size_t index) const {
        const Vec3 place = centre_of(size.cell(static_cast<unsigned>(index))) * reciprocal(size.sides());
        float sum = 0;
        for (const Mode& mode : modes) sum += mode.amplitude * std::sin(dot(mode.wave, place) + mode.phase);
        values[index] = sum;
    }
};

}  // namespace

Array<float> make_eddies(const Stream& stream, int side, float time) {
    const Lattice size{side, side, side};
    Array<float> values(stream, size.count());
    SumModes sum{{}, size, values.data()};
    for (int i = 0; i < SumModes::count; ++i) {
        const float waves = 1.5F * std::pow(20 / 1.5F, static_cast<float>(i) / (SumModes::count - 1));
        sum.modes[i] = {on_sphere(random_unit(1, i), random_unit(2, i)) * (2 * pi * waves),
                        2 * pi * random_unit(3, i) + time * waves, 1 / std::cbrt(waves)};
    }
    for_each(stream, size.count(), sum);
    return values;
}

}  // namespace warpglass::volume
