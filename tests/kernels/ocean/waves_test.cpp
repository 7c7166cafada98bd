#include "kernels/ocean/waves.hpp"

#include <algorithm>
#include <complex>
#include <numbers>

#include "core/input_error.hpp"
#include "support/backend_test.hpp"

namespace warpglass::ocean {
namespace {

constexpr double turn = 2 * std::numbers::pi;

class OceanWaves : public BackendTest {
protected:
    template <class T>
    std::vector<T> download(const T* values, std::size_t count) const {
        std::vector<T> copy(count);
        stream().copy(copy.data(), values, count * sizeof(T));
        stream().synchronize();
        return copy;
    }
};

// The coefficient of the wave that fits a square `along_x` and `along_z` times, by a plain sum.
std::complex<double> coefficient(const std::vector<float>& square, int side, int along_x, int along_z) {
    std::complex<double> sum;
    for (int z = 0; z < side; ++z) {
        for (int x = 0; x < side; ++x) {
            sum += double{square[z * side + x]} * std::polar(1.0, -turn * (along_x * x + along_z * z) / side);
        }
    }
    return sum / static_cast<double>(square.size());
}

double significant_height(const Waves& waves) {
    double variance = 0;
    for (int cascade = 0; cascade < waves.cascades().count; ++cascade) {
        const std::vector<float> heights = waves.heights(cascade);
        for (const double height : heights) variance += height * height / static_cast<double>(heights.size());
    }
    return 4 * std::sqrt(variance);
}

TEST_P(OceanWaves, HeightsMatchThePublishedSpectra) {
    const std::pair<SpectrumKind, double> at_ten_metres_a_second[] = {{SpectrumKind::jonswap, 2.139},
                                                                      {SpectrumKind::pierson_moskowitz, 2.133},
                                                                      {SpectrumKind::phillips, 0.18 * 100 / 9.81}};
    for (const auto& [kind, expected] : at_ten_metres_a_second) {
        for (int cascades = 1; cascades <= Cascades::max_count; ++cascades) {
            Waves waves(stream(), 128, cascades, {.kind = kind, .wind_speed = 10, .fetch = 100e3F}, cascades);
            waves.set_clock(1000);
            const double measured = significant_height(waves);
            EXPECT_NEAR(measured, expected, 0.03 * expected);
            EXPECT_NEAR(waves.significant_height(), measured, 1e-3);
        }
    }
}

TEST_P(OceanWaves, TheCascadesFitAnyWind) {
    Waves waves(stream(), 64, 2, {}, 1);
    for (const float wind : {1.0F, 3.0F, 7.0F, 20.0F, 35.0F}) {
        for (const float spreading : {0.2F, 0.95F}) {
            waves.set_sea({.kind = SpectrumKind::pierson_moskowitz, .wind_speed = wind, .spreading = spreading});
            EXPECT_NEAR(significant_height(waves) / (0.20925 * wind * wind / 9.81), 1, 0.1) << wind << " m/s";
        }
    }
}

TEST_P(OceanWaves, AWaveRunsDownwindWithThePeriodOfItsDepth) {
    constexpr int side = 64;
    constexpr int waves_per_patch = 8;
    for (const float depth : {5000.0F, 3.0F}) {
        Waves waves(stream(), side, 1, {.depth = depth}, 1);
        const double k = turn * waves_per_patch / waves.cascades().length(0);
        const double period = turn / std::sqrt(9.81 * k * std::tanh(k * depth));
        // The second start is two years later, just before the clock wraps.
        for (const std::uint32_t start : {0U, ~0U - 20}) {
            waves.set_clock(start);
            const auto before = coefficient(waves.heights(0), side, waves_per_patch, 0);
            waves.advance(60);
            const auto after = coefficient(waves.heights(0), side, waves_per_patch, 0);
            EXPECT_NEAR(turn / std::arg(before / after), period, 1e-3 * period);
        }
    }
}

TEST_P(OceanWaves, ShiftsAndSlopesBelongToTheHeights) {
    constexpr int side = 64;
    constexpr int along_x = 4;
    constexpr int along_z = -3;
    Waves waves(stream(), side, 1, {.choppiness = 0.5F}, 1);
    const Fields fields = waves.fields();
    const auto height = coefficient(waves.heights(0), side, along_x, along_z);
    const auto part_of = [&](const float2* field, float float2::*part) {
        std::vector<float> square;
        for (const float2& pair : download(field, side * side)) square.push_back(pair.*part);
        return square;
    };
    const std::vector<float> heights = waves.heights(0), foam = waves.foam().download(stream());
    const std::vector<float> shift_x = part_of(fields.shift, &float2::x), shift_z = part_of(fields.shift, &float2::y);
    EXPECT_LT(std::abs(coefficient(shift_x, side, along_x, along_z) / height - std::complex(0.0, 0.5 * 0.8)), 1e-4);
    EXPECT_LT(std::abs(coefficient(shift_z, side, along_x, along_z) / height - std::complex(0.0, 0.5 * -0.6)), 1e-4);

    const std::vector<float2> slopes = download(fields.slope, side * side);
    for (int texel = 0; texel < side * side; texel += 37) {
        // The exact derivative of a periodic function that has no waves shorter than two samples.
        const auto derivative = [&](const std::vector<float>& square, int dx, int dz) {
            double sum = 0;
            for (int j = 1; j < side; ++j) {
                const float value = square[(texel / side + j * dz) % side * side + (texel + j * dx) % side];
                sum += (j % 2 == 0 ? -1.0 : 1.0) * value / std::tan(turn / 2 * j / side);
            }
            return sum * turn / 2 / waves.cascades().length(0);
        };
        const double width = 1 + derivative(shift_x, 1, 0), length = 1 + derivative(shift_z, 0, 1);
        const double shear = derivative(shift_x, 0, 1);
        EXPECT_NEAR(slopes[texel].x, derivative(heights, 1, 0) / width, 1e-5);
        EXPECT_NEAR(slopes[texel].y, derivative(heights, 0, 1) / length, 1e-5);
        EXPECT_NEAR(foam[texel], std::max(0.0, 1 - width * length + shear * shear), 1e-5);
    }
}

TEST_P(OceanWaves, FoamGathersOnCrestsAndFades) {
    Waves waves(stream(), 64, 1, {.choppiness = 2}, 1);
    const std::vector<float> fresh = waves.foam().download(stream());
    const auto whitest = std::max_element(fresh.begin(), fresh.end()) - fresh.begin();
    EXPECT_GT(fresh[whitest], 0.3F);
    EXPECT_GT(waves.heights(0)[whitest], waves.significant_height() / 4);

    waves.set_sea({.choppiness = 0});
    waves.set_foam_life(0.5F);
    waves.advance(30);
    EXPECT_NEAR(waves.foam().download(stream())[whitest], fresh[whitest] / std::numbers::e, 1e-4);
}

TEST_P(OceanWaves, SizesPastTheLimitsAreRefused) {
    for (const int side : {32, 100, 4096}) EXPECT_THROW(Waves(stream(), side, 1, {}, 1), InputError);
    for (const int count : {0, 5}) EXPECT_THROW(Waves(stream(), 64, count, {}, 1), InputError);
}

ON_BOTH_BACKENDS(OceanWaves);

TEST(OceanCascades, EachBandBeginsWhereTheLastEnds) {
    const Cascades cascades = Cascades::checked(512, 4).fitted_to(60);
    for (int i = 1; i < cascades.count; ++i) {
        EXPECT_FLOAT_EQ(cascades.band_start(i) / cascades.length(i), cascades.band_end(i - 1) / cascades.length(i - 1));
    }
}

TEST(OceanBackends, Agree) {
    SKIP_WITHOUT_CUDA();
    const Stream cpu{Device()};
    const Stream cuda{Device(*system_cuda(), 0)};
    const auto expect_close = [](const std::vector<float>& a, const std::vector<float>& b) {
        const float tolerance = 1e-3F * *std::max_element(a.begin(), a.end());
        for (std::size_t i = 0; i < a.size(); ++i) ASSERT_NEAR(a[i], b[i], tolerance);
    };
    for (int side = Cascades::min_side; side <= Cascades::max_side; side *= 2) {
        SCOPED_TRACE(side);
        const int count = side <= 256 ? 4 : 1;
        Waves on_cpu(cpu, side, count, {}, 7);
        Waves on_cuda(cuda, side, count, {}, 7);
        for (Waves* waves : {&on_cpu, &on_cuda}) {
            waves->set_foam_life(1);
            waves->advance(3);
        }
        for (int cascade = 0; cascade < count; ++cascade)
            expect_close(on_cpu.heights(cascade), on_cuda.heights(cascade));
        expect_close(on_cpu.foam().download(cpu), on_cuda.foam().download(cuda));
    }
}

}  // namespace
}  // namespace warpglass::ocean
