// What a program copies of the names that its viewers do not have in sight.
#include <gtest/gtest.h>
#include <unistd.h>

#include <thread>

#include "feed/feed.hpp"
#include "support/test_array.hpp"
#include "support/test_program.hpp"

namespace warpglass {
namespace {

class OutOfSight : public testing::Test {
protected:
    void SetUp() override {
        feed.set_pace({1, 0});
        for (const char* name : {"seen", "unseen"}) program.show_always(name, array());
        ASSERT_TRUE(eventually([&] { return feed.poll(stream), feed.arrays().size() == 2; }));
        set_in_sight(feed, "unseen", false);
    }

    warpglass_array array() const { return shown(values.view()); }

    // Returns once the program has heard it, which a later press of a button proves.
    void set_in_sight(Feed& viewer, const std::string& name, bool is_in_sight) {
        const auto is_pressed = [&] { return program.client->control("b", protocol::ControlKind::button, 0, 0, 1); };
        is_pressed();
        ASSERT_TRUE(eventually([&] { return viewer.poll(stream), !viewer.controls().empty(); }));
        viewer.set_in_sight(name, is_in_sight);
        viewer.set_control(0, 1);
        ASSERT_TRUE(eventually([&] { return is_pressed() != 0; }));
    }

    // An unusual time counts only when it comes again.
    void use_up_allowance() {
        for (int call = 0; call < 2; ++call) program.show_slowly("unseen", array(), 0.25);
    }

    // Returns how many of the calls of "unseen" were copied.
    int run_passes(int count) {
        int copies = 0;
        for (int pass = 0; pass < count; ++pass) {
            program.show("seen", array());
            copies += program.show("unseen", array()) == WARPGLASS_OK ? 1 : 0;
        }
        return copies;
    }

    TestProgram program;
    Stream stream{Device()};
    Feed feed{getpid(), Device()};
    TestArray values{stream, {1, 2}, {2}};
};

TEST_F(OutOfSight, AShortScriptSkipsNothing) {
    EXPECT_EQ(run_passes(50), 50);
    use_up_allowance();
    program.client->renew_allowance();
    EXPECT_EQ(run_passes(50), 50);
}

TEST_F(OutOfSight, ANameIsSkippedAndSaysSoUnlessTheCallMustBeSeen) {
    use_up_allowance();
    EXPECT_EQ(run_passes(50), 0);
    EXPECT_EQ(program.client->wants("unseen"), WARPGLASS_SKIPPED);
    EXPECT_TRUE(eventually([&] { return feed.poll(stream), feed.arrays()[1].later_step == 53; }));
    EXPECT_TRUE(eventually([&] { return feed.poll(stream), feed.arrays()[0].step == 50; }));
    EXPECT_EQ(program.show_always("unseen", array()), WARPGLASS_OK);
    EXPECT_TRUE(eventually([&] { return feed.poll(stream), feed.arrays()[1].step == 54; }));
}

TEST_F(OutOfSight, ANameThatComesBackIsCopiedInTheNextPassWhateverTheCredit) {
    feed.set_pace({protocol::min_share, protocol::min_fps});
    set_in_sight(feed, "unseen", false);
    // The next frame was planned at the old pace, and must not fall among the passes that are counted.
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    for (int call = 0; call < 5; ++call) program.show_slowly("seen", array(), 1);
    ASSERT_EQ(program.show("seen", array()), WARPGLASS_SKIPPED);
    set_in_sight(feed, "unseen", true);
    EXPECT_EQ(run_passes(1), 1);
    EXPECT_EQ(run_passes(10), 0);
}

TEST_F(OutOfSight, ADearNameDoesNotSlowTheOthers) {
    for (int pass = 0; pass < 50; ++pass) {
        ASSERT_EQ(program.show("seen", array()), WARPGLASS_OK) << pass;
        program.show_slowly("unseen", array(), 0.15);
    }
}

TEST_F(OutOfSight, ANameIsStillCopiedNowAndThen) {
    for (int call = 0; call < 250; ++call) program.show_slowly("seen", array(), 0.001);
    run_passes(1);
    EXPECT_TRUE(eventually([&] { return feed.poll(stream), run_passes(1) == 1; }));
    EXPECT_LE(run_passes(50), 1);
}

TEST_F(OutOfSight, ANameIsInSightIfAnyViewerHasIt) {
    use_up_allowance();
    Feed guest(getpid(), Device(), true);
    ASSERT_TRUE(eventually([&] { return guest.poll(stream), guest.arrays().size() == 2; }));
    EXPECT_EQ(run_passes(10), 10);
    set_in_sight(guest, "unseen", false);
    EXPECT_EQ(run_passes(10), 0);
}

TEST_F(OutOfSight, ANameThatIsAddedAgainStartsInSight) {
    use_up_allowance();
    program.client->remove("unseen");
    EXPECT_EQ(run_passes(10), 10);
    ASSERT_TRUE(eventually([&] { return feed.poll(stream), feed.arrays().back().step == 9; }));
    set_in_sight(feed, "unseen", false);
    EXPECT_LE(run_passes(10), 1);
}

TEST_F(OutOfSight, APausedProgramSkipsNothing) {
    use_up_allowance();
    feed.set_paused(true);
    ASSERT_TRUE(eventually([&] { return program.client->sync(0) == WARPGLASS_TIMED_OUT; }));
    EXPECT_EQ(run_passes(10), 10);
}

}  // namespace
}  // namespace warpglass
