#include "feed/feed.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <future>
#include <numeric>

#include "core/input_error.hpp"
#include "support/backend_test.hpp"
#include "support/elements_of.hpp"
#include "support/test_array.hpp"
#include "support/test_program.hpp"

namespace warpglass {
namespace {

using protocol::ControlKind;

class FeedTest : public BackendTest {
protected:
    void attach() {
        feed.emplace(getpid(), stream().device());
        ASSERT_TRUE(polls_until([&] { return program.client->figures().is_watched != 0; }));
    }
    void TearDown() override {
        if (feed) stream().synchronize();
        feed.reset();
    }

    bool polls_until(const std::function<bool()>& condition) {
        return eventually([&] {
            feed->poll(stream());
            return condition();
        });
    }

    // The real parts of the newest array, with the last axis fastest.
    std::vector<double> received(std::size_t index = 0) {
        return index < feed->arrays().size() ? elements_of(feed->arrays()[index].array, stream())
                                             : std::vector<double>{};
    }

    warpglass_array on_stream(const TestArray& array) const { return shown(array.view(), stream().handle()); }

    TestProgram program;
    std::optional<Feed> feed;
};

TEST_P(FeedTest, EveryTypeAndLayoutArrivesWhole) {
    attach();
    int round = 0;
    for (const ElementType type : all_element_types()) {
        for (const Strides strides : all_strides) {
            const ArrayShape shape{3, 5, 7 + ++round};
            std::vector<double> values(15 * shape[2]);
            for (std::size_t i = 0; i < values.size(); ++i)
                values[i] = static_cast<double>((7 * i + round) % (type == ElementType::boolean ? 2 : 127));
            const TestArray array(stream(), values, shape, type, strides);
            ASSERT_EQ(program.show_always("u", on_stream(array)), WARPGLASS_OK);
            ASSERT_TRUE(polls_until([&] { return received().size() == values.size(); })) << round;
            EXPECT_EQ(received(), values) << name_of(type) << round;
            EXPECT_EQ(feed->arrays()[0].array.type, type);
            EXPECT_EQ(feed->arrays()[0].array.lengths(), shape);
        }
    }
}

TEST_P(FeedTest, AShortLoopSkipsNothingAndALongOneSaysHowFarBehindItIs) {
    const TestArray first(stream(), {1, 2}, {2}), second(stream(), {3, 4}, {2});
    program.show_slowly("u", on_stream(first), 100);  // One call that was held up changes nothing.
    for (int step = 1; step < 19; ++step) ASSERT_EQ(program.show("u", on_stream(first)), WARPGLASS_OK);
    for (int step = 19; step < 21; ++step) program.show_slowly("u", on_stream(first), 0.3);
    for (int step = 21; step < 30; ++step) ASSERT_EQ(program.show("u", on_stream(second)), WARPGLASS_SKIPPED);
    attach();
    feed->set_pace({0.04, 100});
    ASSERT_TRUE(polls_until([&] { return !received().empty(); }));
    EXPECT_EQ(received(), (std::vector<double>{1, 2}));
    EXPECT_EQ(feed->arrays()[0].step, 20);
    EXPECT_EQ(feed->arrays()[0].later_step, 29);
    program.show_always("u", on_stream(second));
    ASSERT_TRUE(polls_until([&] { return feed->arrays()[0].step == 30; }));
    EXPECT_EQ(feed->arrays()[0].later_step, std::nullopt);
}

TEST_P(FeedTest, ACurveIsWholeForALateViewerAndStartsAgainAtALowerStep) {
    const auto add = [&](std::int64_t step, double number) {
        program.client->step(step);
        program.show("loss", shown(ArrayView::dense(&number, ElementType::float64, {})));
    };
    constexpr int count = 200'000;
    for (int i = 0; i < count; ++i) add(std::int64_t{10} * i, i == 777 ? -5 : 1);
    attach();
    ASSERT_TRUE(polls_until([&] { return !received().empty(); }));
    const auto series = [&] { return feed->arrays()[0].series.value_or(Series{}); };
    EXPECT_EQ(series().count, count);
    EXPECT_EQ(series().sum, count - 6);
    EXPECT_EQ(series().steps.front(), 0);
    const std::vector<double> samples = received();
    EXPECT_EQ(series().steps[std::ranges::find(samples, -5) - samples.begin()], 7770);
    add(10 * count - 25, 3);
    ASSERT_TRUE(polls_until([&] { return received().back() == 3; }));
    EXPECT_EQ(series().count, count - 1);
}

TEST_P(FeedTest, ArraysMoveWithTheirViewerFromTheCpu) {
    const Stream on_cpu{Device()};
    feed.emplace(getpid(), Device());
    const TestArray array(stream(), {1, 2}, {2});
    program.show("u", on_stream(array));
    program.show("number", shown(array.view().select(0, 1), stream().handle()));
    ASSERT_TRUE(eventually(
        [&] { return feed->poll(on_cpu), std::ranges::count_if(feed->arrays(), &StoredArray::has_arrived) == 2; }));
    EXPECT_EQ(feed->gpu().is_known(), stream().is_cuda());
    feed->move_to(stream());
    EXPECT_EQ(received(0), (std::vector<double>{1, 2}));
    EXPECT_EQ(received(1), (std::vector<double>{2}));
}

TEST_P(FeedTest, ACallThatMustBeSeenWaitsInHostMemoryForEachLaterViewer) {
    const TestArray array(stream(), {1, 2, 3, 4}, {2, 2});
    program.show_always("u", on_stream(array));
    for (int viewer = 0; viewer < 3; ++viewer) {
        EXPECT_TRUE(eventually([&] { return program.client->figures().device_bytes == 0; }));
        attach();
        EXPECT_TRUE(polls_until([&] { return received() == std::vector<double>{1, 2, 3, 4}; }));
        feed.reset();
    }
}

TEST_P(FeedTest, AnArrayThatIsOverwrittenAtOnceIsNeverTornAndNeverGoesBack) {
    attach();
    feed->set_pace({1, 1000});
    constexpr std::int64_t count = 1 << 16;
    Array<std::uint32_t> array(stream(), count);
    const ArrayView view = ArrayView::dense(array.data(), ElementType::uint32, {256, 256});
    double last = 0;
    int seen = 0;
    for (std::uint32_t frame = 1; seen < 20; ++frame) {
        const std::vector<std::uint32_t> stamps(count, frame);
        stream().copy(array.data(), stamps.data(), count * sizeof frame);
        program.show("u", shown(view, stream().handle()));
        if (!feed->poll(stream())) continue;
        const std::vector<double> values = received();
        ASSERT_EQ(std::ranges::count(values, values[0]), count);
        ASSERT_GT(values[0], std::exchange(last, values[0]));
        ++seen;
    }
}

TEST_P(FeedTest, NoNumberIsDroppedOrReordered) {
    attach();
    std::vector<double> numbers(5000);
    std::iota(numbers.begin(), numbers.end(), 0);
    const TestArray array(stream(), numbers, {5000});
    for (std::int64_t i = 0; i < 5000; ++i) {
        const ArrayView on_device = array.view().select(0, i),
                        on_host = ArrayView::dense(&numbers[i], ElementType::float64, {});
        ASSERT_EQ(program.show("loss", shown(i % 3 == 0 ? on_host : on_device, stream().handle())), WARPGLASS_OK);
    }
    EXPECT_TRUE(polls_until([&] { return received().size() == numbers.size(); }));
    EXPECT_EQ(received(), numbers);
}

TEST_P(FeedTest, AFrozenArrayStaysAndThenCatchesUp) {
    attach();
    const TestArray first(stream(), {1, 1}, {2}), second(stream(), {2, 2}, {2});
    program.show_always("u", on_stream(first));
    ASSERT_TRUE(polls_until([&] { return !received().empty(); }));
    feed->set_frozen("u", true);
    program.show_always("u", on_stream(second));
    program.show_always("v", on_stream(second));
    ASSERT_TRUE(polls_until([&] { return !received(1).empty(); }));
    EXPECT_EQ(received()[0], 1);
    EXPECT_EQ(feed->arrays()[0].later_step, 1);
    feed->set_frozen("u", false);
    EXPECT_TRUE(polls_until([&] { return received()[0] == 2; }));
}

TEST_P(FeedTest, TheLastArrayOutlivesItsProgram) {
    attach();
    const TestArray array(stream(), {5, 6}, {2});
    program.show_always("u", on_stream(array));
    auto ending = std::async(std::launch::async, [&] { program.client->finish(); });
    ASSERT_TRUE(polls_until([&] { return feed->state() == Feed::State::ended; }));
    ending.get();
    program.client.reset();
    EXPECT_EQ(received(), (std::vector<double>{5, 6}));
    EXPECT_TRUE(running_programs().empty());
}

TEST_P(FeedTest, AViewerThatLeavesGivesTheMemoryBack) {
    const TestArray array(stream(), std::vector<double>(64), {8, 8});
    attach();
    ASSERT_TRUE(polls_until([&] { return program.show("u", on_stream(array)), !received().empty(); }));
    EXPECT_GT(program.held_bytes(), 0);
    feed.reset();
    EXPECT_TRUE(eventually([&] { return program.client->figures().device_bytes == 0; }));
    program.client->clear();
    // Pinned memory is kept, since freeing it would hold the program up.
    EXPECT_TRUE(stream().is_cuda() || eventually([&] { return program.held_bytes() == 0; }));
}

TEST_P(FeedTest, ManyTinyArraysTakeLittleMemoryAndKeepTheirOwnValues) {
    attach();
    constexpr std::size_t names = protocol::max_names;
    for (int round = 0; round < 5; ++round) {
        const auto values_of = [&](std::size_t name) {
            return std::vector{static_cast<double>(name), static_cast<double>(round)};
        };
        for (std::size_t name = 0; name < names; ++name) {
            const TestArray array(stream(), values_of(name), {2});
            ASSERT_EQ(program.show_always(std::to_string(name).c_str(), on_stream(array)), WARPGLASS_OK);
        }
        ASSERT_TRUE(polls_until([&] { return received(names - 1) == values_of(names - 1); }));
        for (std::size_t name = 0; name < names; ++name) ASSERT_EQ(received(name), values_of(name));
    }
    EXPECT_LE(program.held_bytes(), 128 << 20);
}

ON_BOTH_BACKENDS(FeedTest);

class FeedSteering : public testing::Test {
protected:
    bool polls_until(const std::function<bool()>& condition) {
        return eventually([&] {
            feed.poll(stream);
            return condition();
        });
    }

    TestProgram program;
    Stream stream{Device()};
    Feed feed{getpid(), Device()};
};

TEST_F(FeedSteering, ControlsKeepToTheirRangesAndAButtonCountsEachPress) {
    const auto slider = [&] { return program.client->control("rate", ControlKind::whole_slider, 2, 0, 10); };
    const auto button = [&] { return program.client->control("reset", ControlKind::button, 0, 0, 1); };
    EXPECT_EQ(slider(), 2);
    EXPECT_EQ(button(), 0);
    ASSERT_TRUE(polls_until([&] { return feed.controls().size() == 2; }));
    feed.set_control(1, 1);
    feed.set_control(1, 1);
    feed.set_control(0, 99);
    ASSERT_TRUE(polls_until([&] { return slider() == 10; }));
    EXPECT_EQ(button() + button(), 2);
    EXPECT_EQ(button(), 0);
    EXPECT_THROW(program.client->control("other", ControlKind::slider, 5, 0, 1), std::invalid_argument);
}

TEST_F(FeedSteering, PauseHoldsTheProgramAndStepLetsItPassOnce) {
    feed.set_paused(true);
    ASSERT_TRUE(polls_until([&] { return program.client->sync(0) == WARPGLASS_TIMED_OUT; }));
    feed.step();
    EXPECT_EQ(program.client->sync(30), WARPGLASS_OK);
    EXPECT_EQ(program.client->sync(0.02), WARPGLASS_TIMED_OUT);
    feed.set_paused(false);
    EXPECT_EQ(program.client->sync(30), WARPGLASS_OK);
}

TEST_F(FeedSteering, ASecondViewerTakesThePlaceOfTheFirstUnlessItIsAGuest) {
    ASSERT_TRUE(polls_until([&] { return program.client->figures().is_watched != 0; }));
    Feed guest(getpid(), Device(), true);
    const TestArray array(stream, {1, 2}, {2});
    program.show("u", shown(array.view()));
    ASSERT_TRUE(eventually([&] { return guest.poll(stream); }));
    ASSERT_TRUE(eventually([&] { return feed.poll(stream); }));
    const Feed second(getpid(), Device());
    EXPECT_TRUE(polls_until([&] { return feed.state() == Feed::State::replaced; }));
}

TEST_F(FeedSteering, AConnectionThatSendsNonsenseLeavesTheViewerAttached) {
    ASSERT_TRUE(polls_until([&] { return program.client->figures().is_watched != 0; }));
    client::Connection stranger = client::connect_to_program(getpid());
    stranger.send(protocol::Hello{protocol::magic, protocol::version + 1});
    EXPECT_TRUE(eventually([&] { return !stranger.receive() && stranger.is_closed(); }));
    feed.poll(stream);
    EXPECT_EQ(feed.state(), Feed::State::attached);
}

TEST_F(FeedSteering, AGuestThatSendsNonsenseIsCutOffAlone) {
    ASSERT_TRUE(polls_until([&] { return program.client->figures().is_watched != 0; }));
    client::Connection guest = client::connect_to_program(getpid());
    guest.send(protocol::Hello{});
    guest.send(protocol::UseGpu{.is_guest = 1});
    guest.send(protocol::Commit{});
    EXPECT_TRUE(eventually([&] { return !guest.receive() && guest.is_closed(); }));
    feed.poll(stream);
    EXPECT_EQ(feed.state(), Feed::State::attached);
}

TEST(StoppedViewer, DoesNotHoldThePause) {
    TestProgram program(0.2);
    const Stream stream{Device()};
    Feed feed(getpid(), Device());
    const TestArray array(stream, std::vector<double>(64), {8, 8});
    ASSERT_TRUE(eventually([&] { return program.show("u", shown(array.view())), feed.poll(stream); }));
    feed.set_paused(true);
    EXPECT_TRUE(eventually([&] { return program.client->figures().is_watched == 0; }));
    EXPECT_EQ(program.client->sync(30), WARPGLASS_OK);
}

TEST(ProgramFolder, ListsAProgramByNameAndRefusesAFolderThatOthersCanEnter) {
    const TestProgram program;
    ASSERT_EQ(running_programs().size(), 1);
    EXPECT_EQ(running_programs()[0].name, "tested");
    EXPECT_THROW(Feed(getpid() + 1, Device()), InputError);
    chmod(std::getenv("WARPGLASS_RUNTIME_DIR"), 0755);
    EXPECT_THROW(running_programs(), InputError);
}

}  // namespace
}  // namespace warpglass
