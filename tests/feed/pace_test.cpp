#include "show/pace.hpp"

#include <gmock/gmock-matchers.h>
#include <gtest/gtest.h>

#include <map>
#include <random>
#include <utility>

#include "show/channel.hpp"
#include "show/curve.hpp"
#include "show/frame_effect.hpp"
#include "show/passes.hpp"

namespace warpglass::client {
namespace {

double share_spent(Pace pace, bool is_watched) {
    constexpr double seconds = 1000, between_calls = 0.001;
    double spent = 0;
    for (int call = 0; call < seconds / between_calls; ++call) {
        if (pace.credit(call * between_calls, is_watched) <= 0) continue;
        pace.spend(pace.pass_cost);
        spent += pace.pass_cost;
    }
    return spent / seconds + (is_watched ? (pace.pass_cost + pace.frame_cost) / pace.interval() : 0);
}

TEST(Pace, SpendsTwoThirdsOfTheShareAndTheRestOnlyToStaySmooth) {
    Pace pace;
    pace.share = 0.06;
    pace.pass_cost = 0.0005;
    for (const double frame_cost : {0.0, 0.001}) {
        pace.frame_cost = frame_cost;
        EXPECT_NEAR(share_spent(pace, true), 0.04, 0.001);
        EXPECT_LT(share_spent(pace, false), 0.01);
    }
    pace.frame_cost = 0.0015;
    EXPECT_DOUBLE_EQ(pace.interval(), 1.0 / 22);
    pace.frame_cost = 0.004;
    EXPECT_THAT(share_spent(pace, true), testing::AllOf(testing::Gt(0.055), testing::Le(0.06)));
}

TEST(FrameEffect, FindsWhatShareOfTheViewersTimeAProgramLoses) {
    for (const double share : {0.0, 0.5, 1.0}) {
        std::mt19937 random(9);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
        std::normal_distribution<double> step(0.015, 0.0003);
        FrameEffect effect;
        double now = 0, found = -1;
        for (int pass = 1; pass <= 600; ++pass) {
            const bool has_frame = pass % 5 == 0;
            if (has_frame) effect.note_frame(now, 0.012, 0.002);
            const double start = std::exchange(now, now + step(random) + (has_frame ? share * 0.002 : 0));
            effect.note_pass(start, now);
            if (pass % 30 == 0) found = effect.take_share_lost();
        }
        EXPECT_NEAR(found, share, 0.15);
    }
}

// Each letter is a call of that name. The result has a bar before each pass.
std::string passes_in(std::string_view calls) {
    Passes passes;
    std::map<char, Passes::Member> members;
    std::string found;
    for (const char name : calls) {
        if (passes.is_first_of_pass(members[name])) {
            passes.begin(true);
            found += '|';
        }
        passes.enter(members[name]);
        found += name;
    }
    return found;
}

TEST(Passes, FollowTheLoopAlsoAfterAnExtraCall) {
    EXPECT_EQ(passes_in("abcabcabc"), "|abc|abc|abc");
    EXPECT_EQ(passes_in("abxababx"), "|abx|ab|abx");
    EXPECT_EQ(passes_in("abccabcabc"), "|abc|c|abc|abc");
}

TEST(Curve, KeepsTheExtremesOfEveryStretchInBoundedMemory) {
    constexpr int capacity = 1024, count = 300'000;
    std::mt19937 random(5);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    Curve curve(capacity);
    std::vector<double> numbers;
    double sum = 0;
    for (int step = 0; step < count; ++step) {
        numbers.push_back(step == 1234 ? NAN : static_cast<double>(random() % 1'000'000));
        sum += step == 1234 ? 0 : numbers.back();
        curve.add(Curve::sample_of(step, numbers.back()));
        ASSERT_LE(curve.samples().size(), capacity);
    }
    EXPECT_EQ(curve.totals().count, count);
    EXPECT_EQ(curve.totals().sum, sum);
    std::map<std::int64_t, double> kept;
    for (const Curve::Sample& sample : curve.samples()) kept[sample.step] = sample.value;
    EXPECT_TRUE(std::isnan(kept.at(1234)));
    EXPECT_TRUE(kept.contains(0) && kept.contains(count - capacity / 4));
    constexpr int stretch = 16384;
    for (int first = stretch; first + stretch < count; first += stretch) {
        const double* least = std::min_element(&numbers[first], &numbers[first + stretch]);
        const double* greatest = std::max_element(&numbers[first], &numbers[first + stretch]);
        EXPECT_EQ(kept[least - numbers.data()], *least);
        EXPECT_EQ(kept[greatest - numbers.data()], *greatest);
    }
}

TEST(Curve, KeepsWhatCameBeforeARestartHoweverLongItHadGrown) {
    constexpr int count = 4'000'000;
    Curve curve(Channel::curve_capacity);
    for (int step = 0; step < count; ++step) curve.add(Curve::sample_of(step, -step));
    for (int restart = count - 1; restart > 0; restart /= 3) {
        curve.forget_from(restart);
        EXPECT_LE(curve.totals().count, restart);
        EXPECT_GE(curve.totals().count, 0.99 * restart);
        EXPECT_EQ(curve.samples().back().step + 1, curve.totals().count);
    }
}

}  // namespace
}  // namespace warpglass::client
