// A step makes the spectra of all fields, transforms them, and updates the foam.
#include <algorithm>

#include "core/random.hpp"
#include "kernels/for_each_reporting.hpp"
#include "kernels/ocean/spectra.hpp"

namespace warpglass::ocean {
namespace {

// Only the phases are random, so every seed gives a sea of the same height.
struct SeedWaves {
    Cascades cascades;
    Spectrum spectrum;
    std::uint64_t seed;
    float4* amplitudes;

    WARPGLASS_HD float2 amplitude(int cascade, int along_x, int along_z) const {
        const float spacing = two_pi / cascades.length(cascade);
        const float size = spacing * sqrtf(spectrum.density(spacing * along_x, spacing * along_z) / 2);
        const int wave = (cascade * Cascades::max_side + along_z) * Cascades::max_side + along_x;
        const auto phase = static_cast<std::uint32_t>(random_bits(seed, static_cast<std::uint64_t>(wave)));
        return times({size, 0}, phasor(phase));
    }

    WARPGLASS_HD void operator()(int x, int y) const {
        const Mode mode(cascades, x, y);
        if (!mode.in_band) return;
        const float2 along = amplitude(mode.cascade, mode.along_x, mode.along_z);
        const float2 against = amplitude(mode.cascade, -mode.along_x, -mode.along_z);
        amplitudes[y * cascades.side + x] = {along.x, along.y, against.x, -against.y};
    }
};

// The CPU's transforms are whole stacks, one after another.
struct WriteSpectra {
    Spectra spectra;
    float2* transforms;

    WARPGLASS_HD void operator()(int x, int y) const {
        const Size stack = spectra.cascades.stack();
        const Spectra::Texel texel = spectra.at(x, y);
        for (int i = 0; i < Fields::transforms; ++i)
            transforms[i * stack.area() + (y * stack.width + x)] = texel.values[i];
    }
};

struct WriteFields {
    FieldWriter writer;
    const float2* transforms;

    WARPGLASS_HD void operator()(std::size_t index) const {
        Spectra::Texel texel;
        for (int i = 0; i < Fields::transforms; ++i)
            texel.values[i] = transforms[i * writer.fields.cascades.stack().area() + index];
        writer.write(static_cast<int>(index), texel, writer.fields.foam[index]);
    }
};

struct SumColumn {
    Fields fields;
    float* squares;

    WARPGLASS_HD void operator()(std::size_t x) const {
        const Size stack = fields.cascades.stack();
        float sum = 0;
        for (std::size_t texel = x; texel < stack.area(); texel += stack.width) {
            sum += fields.height[texel] * fields.height[texel];
        }
        squares[x] = sum;
    }
};

// The cascades share no wave, so their variances add.
struct SumHeight {
    int side;
    const float* squares;
    float* height;

    WARPGLASS_HD void operator()(std::size_t) const {
        float sum = 0;
        for (int x = 0; x < side; ++x) sum += squares[x];
        *height = 4 * sqrtf(sum) / static_cast<float>(side);
    }
};

}  // namespace

std::size_t Waves::bytes_for(std::size_t texels) {
    return texels * (sizeof(float4) + sizeof(Spectra::Texel) + 2 * sizeof(float2) + 2 * sizeof(float));
}

Waves::Waves(const Stream& stream, int side, int cascade_count, const SeaState& sea, std::uint64_t seed,
             Progress& progress)
    : stream_(stream), cascades_(Cascades::checked(side, cascade_count)), seed_(seed) {
    const std::size_t texels = cascades_.stack().area();
    require_memory(stream.device(), bytes_for(texels));
    if (!stream.is_cuda()) fft_ = make_inverse_fft(stream, side, Fields::transforms * cascade_count);
    amplitudes_ = allocate_array<float4>(stream, texels, progress);
    shift_ = allocate_array<float2>(stream, texels, progress);
    slope_ = allocate_array<float2>(stream, texels, progress);
    height_ = allocate_array<float>(stream, texels, progress);
    transforms_ = allocate_array<float2>(stream, Fields::transforms * texels, progress);
    foam_ = allocate_array<float>(stream, texels, progress);
    column_squares_ = Array<float>(stream, side);
    measured_height_ = Array<float>(stream, 1);
    Progress seeding = progress.part(0, 0.6F);
    Progress transforming = progress.part(0.6F, 1);
    seed_waves(sea, seeding);
    write_fields(0, 0, transforming);
}

Fields Waves::fields() {
    return {cascades_, height_.data(), shift_.data(), slope_.data(), foam_.data()};
}

void Waves::set_sea(const SeaState& sea) {
    seed_waves(sea, unwatched());
    set_clock(clock_);
}

void Waves::seed_waves(const SeaState& sea, Progress& progress) {
    const Spectrum spectrum(sea);
    sea_ = sea;
    cascades_ = cascades_.fitted_to(spectrum.peak_wavelength());
    for_each(stream_, cascades_.stack(), SeedWaves{cascades_, spectrum, seed_, amplitudes_.data()}, progress);
}

void Waves::write_fields(std::uint32_t step, std::optional<float> foam_decay, Progress& progress) {
    clock_ = step;
    const Spectra spectra{cascades_, amplitudes_.data(), sea_.depth, sea_.choppiness, step};
    const FieldWriter writer{fields(), foam_decay.has_value(), foam_decay.value_or(0)};
#if WARPGLASS_HAS_CUDA
    if (stream_.is_cuda())
        return transform_on_cuda(stream_, spectra, reinterpret_cast<Spectra::Texel*>(transforms_.data()), writer);
#endif
    Progress writing = progress.part(0, 0.4F);
    Progress transforming = progress.part(0.4F, 0.8F);
    Progress finishing = progress.part(0.8F, 1);
    for_each(stream_, cascades_.stack(), WriteSpectra{spectra, transforms_.data()}, writing);
    fft_->run(transforms_.data(), transforming);
    for_each(stream_, foam_.size(), WriteFields{writer, transforms_.data()}, finishing);
}

void Waves::advance(int steps) {
    for (int step = 0; step < steps; ++step) write_fields(clock_ + 1, foam_decay_, unwatched());
}

const float* Waves::measure_significant_height() {
    for_each(stream_, column_squares_.size(), SumColumn{fields(), column_squares_.data()});
    for_each(stream_, 1, SumHeight{cascades_.side, column_squares_.data(), measured_height_.data()});
    return measured_height_.data();
}

float Waves::significant_height() {
    measure_significant_height();
    return measured_height_.download(stream_).front();
}

std::vector<float> Waves::heights(int cascade) const {
    const std::size_t texels = Size{cascades_.side, cascades_.side}.area();
    return height_.download(stream_, cascade * texels, texels);
}

}  // namespace warpglass::ocean
