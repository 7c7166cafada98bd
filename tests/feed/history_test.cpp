#include "store/history.hpp"

#include <gmock/gmock.h>

namespace warpglass {
namespace {

// It takes 100 bytes.
StoredArray at_step(const std::string& name, std::int64_t step, std::int64_t run = 0) {
    static const std::array<std::byte, 100> bytes{};
    return {.name = name,
            .version = 1,
            .array = ArrayView::dense(bytes.data(), ElementType::uint8, {100}),
            .run = run,
            .step = step};
}

std::vector<std::int64_t> steps_in(const History& history) {
    std::vector<std::int64_t> steps;
    for (const History::Moment& moment : history.moments()) steps.push_back(moment.step);
    return steps;
}

std::string arrays_at(const History& history, std::size_t index) {
    std::map<std::string, std::int64_t> steps;
    for (const StoredArray& array : history.arrays_at(index)) steps[array.name] = array.step;
    std::string text;
    for (const auto& [name, step] : steps) text += name + std::to_string(step) + " ";
    return text;
}

TEST(History, KeepsTheNewestWholeAndThinsTheRestEvenly) {
    History history;
    history.set_budget(10'000);
    for (int step = 0; step < 5000; ++step) {
        history.add({at_step("u", step)});
        if (step == 1234) history.set_pinned(history.moments().size() - 1, true);
        ASSERT_LE(history.bytes(), 10'000);
    }
    const std::vector<std::int64_t> steps = steps_in(history);
    ASSERT_EQ(steps.size(), 100);
    EXPECT_EQ(std::tuple(steps[0], steps[76], steps[99]), std::tuple(0, 4976, 4999));
    EXPECT_THAT(steps, testing::Contains(1234));
    for (std::size_t index = 1; index < steps.size(); ++index)
        EXPECT_LE(steps[index] - steps[index - 1], 2 * 5000 / 75);
    history.set_budget(0);
    EXPECT_THAT(steps_in(history), testing::ElementsAre(1234));
}

TEST(History, AnArrayThatWasShownOnceOutlivesItsMomentUntilItIsRemoved) {
    History history;
    history.add({at_step("u", 0)});
    history.add({at_step("u", 1), at_step("mesh", 0)});
    for (const int step : {2, 10, 20}) history.add({at_step("u", step)});
    history.add({at_step("u", 30), {"mesh"}});
    history.set_budget(600);
    EXPECT_THAT(steps_in(history), testing::ElementsAre(0, 2, 10, 20, 30));
    EXPECT_EQ(arrays_at(history, 0), "u0 ");
    EXPECT_EQ(arrays_at(history, 3), "mesh0 u20 ");
    EXPECT_EQ(arrays_at(history, 4), "u30 ");
}

TEST(History, TheStepsOfARingGoBetweenTheOthersAndStayPastTheBudget) {
    History history;
    for (const int step : {0, 8, 20}) history.add({at_step("u", step), at_step("v", step)});
    for (const int step : {7, 8, 9}) history.add_from_ring(at_step("u", step), 1);
    EXPECT_THAT(steps_in(history), testing::ElementsAre(0, 7, 8, 9, 20));
    EXPECT_EQ(arrays_at(history, 3), "u9 v8 ");
    history.set_budget(500);
    EXPECT_EQ(history.moments().size(), 5);
    history.set_budget(1);
    EXPECT_THAT(steps_in(history), testing::ElementsAre(7, 8, 9, 20));
}

TEST(History, AProgramThatGoesBackStartsAnotherRun) {
    History history;
    for (const int step : {5, 7}) history.add({at_step("u", step), at_step("cleared", step)});
    history.add_from_ring(at_step("u", 6), 1);
    history.add_from_ring(at_step("u", 6, 1), 1);
    history.add({at_step("u", 9, 1), {"cleared"}});
    history.add({at_step("seldom", 0, 1)});
    EXPECT_EQ(arrays_at(history, 2) + arrays_at(history, 3), "cleared7 u7 u6 ");
    EXPECT_THAT(steps_in(history), testing::ElementsAre(5, 6, 7, 6, 9));
    EXPECT_EQ(std::tuple(history.index_at(6), history.index_at(8), history.index_at(-1)), std::tuple(3, 2, 0));
}

}  // namespace
}  // namespace warpglass
