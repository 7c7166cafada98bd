// A step writes the spectra of all fields, transforms them in place, and updates the foam. Each stage is bound by
// memory traffic, so texels outside a cascade's band, four in five, read nothing.
#include <algorithm>

#include "core/random.hpp"
#include "kernels/for_each_reporting.hpp"
#include "kernels/ocean/waves.hpp"

namespace warpglass::ocean {
namespace {

WARPGLASS_HD float2 times(float2 a, float2 b) {
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

// The angle is in 2^-32 of a turn.
WARPGLASS_HD float2 phasor(std::uint32_t angle) {
    const float radians = static_cast<float>(static_cast<std::int32_t>(angle)) * (two_pi * 0x1p-32F);
#ifdef __CUDA_ARCH__
    return {__cosf(radians), __sinf(radians)};
#else
    return {cosf(radians), sinf(radians)};
#endif
}

// A texel of the stack, as a wave vector.
struct Mode {
    int cascade;
    int along_x, along_z;  // waves per patch
    bool in_band;

    WARPGLASS_HD Mode(const Cascades& cascades, int x, int y) : cascade(y / cascades.side) {
        const int half = cascades.side / 2;
        along_x = (x ^ half) - half;
        along_z = ((y & (cascades.side - 1)) ^ half) - half;
        const auto squared = static_cast<float>(along_x * along_x + along_z * along_z);
        const float start = cascades.band_start(cascade);
        const float end = cascades.band_end(cascade);
        in_band = squared >= start * start && squared < end * end;
    }
};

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

struct WriteSpectra {
    Fields fields;
    const float4* amplitudes;
    float depth;
    float choppiness;
    std::uint32_t clock;

    // The phase is a product of integers that wraps at a whole turn, so it is as exact after a year as at the start.
    WARPGLASS_HD float2 height_now(float4 pair, float wavenumber) const {
        constexpr float scale = 0x1p32F / (two_pi * Waves::steps_per_second);
        const auto turn_per_step = static_cast<std::uint64_t>(angular_frequency(wavenumber, depth) * scale);
        const float2 turn = phasor(static_cast<std::uint32_t>(turn_per_step) * clock);
        const float2 along = times({pair.x, pair.y}, {turn.x, -turn.y});
        const float2 against = times({pair.z, pair.w}, turn);
        return {along.x + against.x, along.y + against.y};
    }

    WARPGLASS_HD void operator()(int x, int y) const {
        const Mode mode(fields.cascades, x, y);
        const int texel = y * fields.cascades.side + x;
        float2 height{}, k{}, lean{};
        if (mode.in_band) {
            const float spacing = two_pi / fields.cascades.length(mode.cascade);
            const float wavenumber =
                spacing * sqrtf(static_cast<float>(mode.along_x * mode.along_x + mode.along_z * mode.along_z));
            k = {spacing * mode.along_x, spacing * mode.along_z};
            lean = {choppiness / wavenumber * k.x, choppiness / wavenumber * k.y};
            height = height_now(amplitudes[texel], wavenumber);
        }
        // The shift is i lean times the height, a derivative is a factor of i k, and two fields travel as f + i g.
        fields.height_and_shear[texel] = times(height, {1, -lean.x * k.y});
        fields.shift[texel] = times(height, {-lean.y, lean.x});
        fields.slope[texel] = times(height, {-k.y, k.x});
        fields.stretch[texel] = times(height, {-lean.x * k.x, -lean.y * k.y});
    }
};

// The Jacobian of the shift is the area that a unit of resting water now covers.
struct GatherFoam {
    Fields fields;
    float decay;

    WARPGLASS_HD void operator()(std::size_t texel) const {
        const float2 stretch = fields.stretch[texel];
        const float shear = fields.height_and_shear[texel].y;
        const float area = (1 + stretch.x) * (1 + stretch.y) - shear * shear;
        fields.foam[texel] = std::max(fields.foam[texel] * decay, 1 - area);
    }
};

struct SumColumn {
    Fields fields;
    float* squares;

    WARPGLASS_HD void operator()(std::size_t x) const {
        const Size stack = fields.cascades.stack();
        float sum = 0;
        for (std::size_t texel = x; texel < stack.area(); texel += stack.width) {
            sum += fields.height_and_shear[texel].x * fields.height_and_shear[texel].x;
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
    return texels * (sizeof(float4) + Fields::transforms * sizeof(float2) + sizeof(float));
}

Waves::Waves(const Stream& stream, int side, int cascade_count, const SeaState& sea, std::uint64_t seed,
             Progress& progress)
    : stream_(stream), cascades_(Cascades::checked(side, cascade_count)), seed_(seed) {
    const std::size_t texels = cascades_.stack().area();
    require_memory(stream.device(), bytes_for(texels));
    fft_ = make_inverse_fft(stream, side, Fields::transforms * cascade_count);
    amplitudes_ = allocate_array<float4>(stream, texels, progress);
    fields_ = allocate_array<float2>(stream, Fields::transforms * texels, progress);
    foam_ = allocate_array<float>(stream, texels, progress);
    column_squares_ = Array<float>(stream, side);
    measured_height_ = Array<float>(stream, 1);
    set_sea(sea, progress);
    for_each(stream_, texels, GatherFoam{fields(), 0});
}

Fields Waves::fields() {
    const auto field = [&](int index) { return fields_.data() + index * foam_.size(); };
    return {cascades_, field(0), field(1), field(2), field(3), foam_.data()};
}

void Waves::set_sea(const SeaState& sea, Progress& progress) {
    Progress seeding = progress.part(0, 0.6F);
    Progress transforming = progress.part(0.6F, 1);
    const Spectrum spectrum(sea);
    sea_ = sea;
    cascades_ = cascades_.fitted_to(spectrum.peak_wavelength());
    for_each(stream_, cascades_.stack(), SeedWaves{cascades_, spectrum, seed_, amplitudes_.data()}, seeding);
    set_clock(clock_, transforming);
}

void Waves::set_clock(std::uint32_t step, Progress& progress) {
    Progress writing = progress.part(0, 0.5F);
    Progress transforming = progress.part(0.5F, 1);
    clock_ = step;
    for_each(stream_, cascades_.stack(), WriteSpectra{fields(), amplitudes_.data(), sea_.depth, sea_.choppiness, step},
             writing);
    fft_->run(fields_.data(), transforming);
}

void Waves::advance(int steps) {
    for (int step = 0; step < steps; ++step) {
        set_clock(clock_ + 1);
        for_each(stream_, foam_.size(), GatherFoam{fields(), foam_decay_});
    }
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
    std::vector<float> heights;
    for (const float2 pair : fields_.download(stream_, cascade * texels, texels)) heights.push_back(pair.x);
    return heights;
}

}  // namespace warpglass::ocean
