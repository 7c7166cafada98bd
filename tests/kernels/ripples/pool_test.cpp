#include "kernels/ripples/pool.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/input_error.hpp"
#include "support/backend_test.hpp"

namespace warpglass::ripples {
namespace {

class RipplesPool : public BackendTest {};

// Starts the pool from a function of x, y and the step, which is 0 or -1.
template <class Height>
void start_from(const Stream& stream, Pool& pool, Height height) {
    const Layout layout = pool.view().layout;
    for (const int step : {0, -1}) {
        std::vector<float> field(layout.floats());
        for (int y = 0; y < layout.side; ++y) {
            for (int x = 0; x < layout.side; ++x) field[layout.index(x, y)] = static_cast<float>(height(x, y, step));
        }
        (step == 0 ? pool.now() : pool.before()).upload(stream, field);
    }
}

TEST_P(RipplesPool, PassesAgreeWithSingleStepsThroughDropsAndAtTheWalls) {
    for (const int side : {16, 17, 31, 95, 97, 130, 387, 515}) {
        Pool tuned(stream(), side);
        Pool plain(stream(), side);
        const Drop at_the_wall{{static_cast<float>(side) - 2.5F, 1}, 6, 2};
        for (Pool* pool : {&tuned, &plain}) {
            pool->set_decay(0.995F);
            pool->randomise(side);
            for (const int steps : {23, 3, 32}) {
                pool == &tuned ? pool->advance(steps) : pool->advance_plainly(steps);
                pool->disturb(at_the_wall);
            }
        }
        const std::vector<float> heights = tuned.heights(0, side);
        const std::vector<float> expected = plain.heights(0, side);
        // On CUDA they round alike, which keeps a result independent of how its steps are split.
        const float tolerance = stream().is_cuda() ? 0 : 1e-4F;
        const auto close = [&](float a, float b) { return std::abs(a - b) <= tolerance; };
        EXPECT_TRUE(std::equal(heights.begin(), heights.end(), expected.begin(), close)) << "side " << side;
    }
}

// A product of cosines that is flat at the walls keeps its shape, and swings at a frequency known in closed form.
TEST_P(RipplesPool, AStandingWaveFollowsItsClosedForm) {
    constexpr int side = 101;
    constexpr int steps = 203;
    constexpr double decay = 0.998F;
    constexpr double kx = 7 * std::numbers::pi / side;
    constexpr double ky = 12 * std::numbers::pi / side;
    const double frequency = 2 * std::asin(Pool::courant * std::hypot(std::sin(kx / 2), std::sin(ky / 2)));
    const auto wave = [&](int x, int y, int step) {
        return std::cos(kx * (x + 0.5)) * std::cos(ky * (y + 0.5)) * std::cos(frequency * step) * std::pow(decay, step);
    };
    Pool pool(stream(), side);
    pool.set_decay(static_cast<float>(decay));
    start_from(stream(), pool, wave);
    pool.advance(steps);

    const std::vector<float> heights = pool.heights(0, side);
    for (int i = 0; i < side * side; ++i) ASSERT_NEAR(heights[i], wave(i % side, i / side, steps), 2e-4) << i;
}

TEST_P(RipplesPool, RingsSpreadAtTheWaveSpeedInEveryDirection) {
    constexpr int side = 601;
    constexpr int centre = side / 2;
    constexpr int steps = 160;
    Pool pool(stream(), side);
    pool.disturb({{centre, centre}, 24, 1});

    // The mean distance of the squared height along a ray. A ring's squared height falls as 1 / r, hence the weight.
    const auto radius = [&](int rise) {
        const std::vector<float> heights = pool.heights(0, side);
        double moment = 0;
        double total = 0;
        for (int i = 0; i <= centre; ++i) {
            const double weight = std::pow(heights[(centre + rise * i) * side + centre + i], 2) * i;
            moment += weight * i * std::hypot(1, rise);
            total += weight;
        }
        return moment / total;
    };
    pool.advance(steps);
    const double along_axis = radius(0);
    const double along_diagonal = radius(1);
    pool.advance(steps);

    EXPECT_NEAR((radius(0) - along_axis) / steps, Pool::courant, 0.01 * Pool::courant);
    EXPECT_NEAR((radius(1) - along_diagonal) / steps, Pool::courant, 0.01 * Pool::courant);
}

TEST_P(RipplesPool, EnergyFallsOnlyByTheDecay) {
    for (const float decay : {1.0F, 0.999F}) {
        Pool pool(stream(), 83);
        pool.set_decay(decay);
        pool.disturb({{20, 70}, 8, 1});
        const double start = pool.energy();
        pool.advance(500);
        ASSERT_GT(start, 0);
        EXPECT_NEAR(pool.energy() / start, std::pow(decay, 2 * 500), 2e-4);
    }
}

TEST_P(RipplesPool, RefusesSizesPastItsLimits) {
    EXPECT_THROW(Pool(stream(), Pool::min_side - 1), InputError);
    EXPECT_THROW(Pool(stream(), Pool::max_side + 1), InputError);
}

ON_BOTH_BACKENDS(RipplesPool);

}  // namespace
}  // namespace warpglass::ripples
