#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>

#include "views/colour/steady_range.hpp"
#include "views/legend/ticks.hpp"

namespace warpglass {
namespace {

std::vector<std::string> labels_of(const AxisScale& axis, int max_labels) {
    std::vector<std::string> labels;
    for (const Tick& tick : ticks_for(axis, max_labels).ticks) {
        if (!tick.label.empty()) labels.push_back(tick.label);
    }
    return labels;
}

TEST(AxisTicks, FallOnRoundValues) {
    using Labels = std::vector<std::string>;
    EXPECT_EQ(labels_of({{0, 100}}, 6), (Labels{"0", "20", "40", "60", "80", "100"}));
    EXPECT_EQ(labels_of({{-0.11, 0.11}}, 3), (Labels{"−0.1", "0.0", "0.1"}));
    EXPECT_EQ(labels_of({.range = {-0.5, 2.5}, .counts = true}, 11), (Labels{"0", "1", "2"}));
    EXPECT_EQ(labels_of({{1, 1000}, true}, 5), (Labels{"1", "10", "100", "1000"}));
}

TEST(AxisTicks, AreFewDistinctAndInRangeForAnyRange) {
    std::mt19937 random(3);
    std::uniform_real_distribution<double> exponent(-200, 200), narrowing(-11, 1);
    for (int trial = 0; trial < 2000; ++trial) {
        const bool is_logarithmic = trial % 3 == 0;
        const double size = std::pow(10, exponent(random)), low = is_logarithmic || trial % 2 == 0 ? size : -size;
        const AxisScale axis{{low, low + size * std::pow(10, narrowing(random))}, is_logarithmic};
        SCOPED_TRACE(testing::Message() << axis.range.low << " + " << axis.range.width() << ", log " << is_logarithmic);
        const std::vector<std::string> labels = labels_of(axis, 7);
        ASSERT_GE(labels.size(), 2);
        ASSERT_LE(labels.size(), 7);
        ASSERT_EQ(std::set(labels.begin(), labels.end()).size(), labels.size());
        for (const Tick& tick : ticks_for(axis, 7).ticks) ASSERT_NEAR(axis.place(tick.value), 0.5, 0.501);
    }
}

TEST(SteadyRanges, HoldStillOnNoiseAndFollowADecay) {
    std::mt19937 random(5);
    std::uniform_real_distribution<double> noise(0.9, 1.1);
    SteadyRange steady;
    int changes = 0;
    for (int frame = 0; frame < 1000; ++frame) {
        const Interval before = steady.range().value_or(Interval{}), values{-noise(random), noise(random)};
        steady.follow(values);
        const Interval after = steady.range().value_or(Interval{});
        ASSERT_TRUE(after.low <= values.low && after.high >= values.high);
        changes += int(after != before);
    }
    EXPECT_LE(changes, 5);
    for (int frame = 0; frame < 500; ++frame) steady.follow({-0.01, 0.01});
    EXPECT_LT(steady.range().value_or(Interval{}).width(), 0.04);
}

TEST(SteadyRanges, ShrinkAfterAsManyCallsAsTheirPatience) {
    SteadyRange steady;
    steady.follow({0, 1});
    for (int call = 1; call <= 3; ++call) {
        steady.follow({0, 0.25}, false, 3);
        EXPECT_EQ(steady.range(), (Interval{0, call < 3 ? 1 : 0.25}));
    }
}

}  // namespace
}  // namespace warpglass
