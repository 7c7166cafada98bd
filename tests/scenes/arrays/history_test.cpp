// Going back through a running program's steps.
#include <gmock/gmock.h>

#include "opening/saving.hpp"
#include "support/program_scene_test.hpp"

namespace warpglass {
namespace {

using ProgramHistory = ProgramSceneTest;

TEST_P(ProgramHistory, OneSliderTakesAllTilesBackWhileTheProgramRunsOn) {
    attach({"legend=false", "title="});
    const auto show_step = [&](int step) {
        program.client->step(step);
        show_flat("rising", step / 255.0);
        if (step % 20 == 0) show_flat("falling", 1 - step / 255.0);
    };
    for (int step = 0; step <= 50; step += 10) show_step(step);
    scene().show_moment(3);
    EXPECT_EQ(std::tuple(scene().moments().value().step, scene().moments().value().length), std::tuple(30, 6));
    EXPECT_EQ(std::pair(red_at(100), red_at(300)), std::pair(30, 235));
    EXPECT_EQ(scene().shown_arrays()[1]->caption(), "step 20");

    scene().pin_moment(true);
    program.client->step(70);
    const TestArray later(stream(), std::vector(64, 70 / 255.0), {8, 8});
    program.show_always("rising", shown(later.view(), stream().handle()));
    ASSERT_TRUE(eventually([&] { return scene().poll(), scene().history().moments().size() == 7; }));
    EXPECT_EQ(red_at(100), 30);
    scene().pointer({.position = {100, 75}, .picture = {400, 150}});
    const Rewind::Trace trace = scene().trace_under_pointer();
    EXPECT_THAT(trace.steps, testing::ElementsAre(0, 10, 20, 30, 40, 50, 70));
    EXPECT_EQ(trace.values.at(0).back(), static_cast<float>(70 / 255.0));

    const ScratchFolder folder;
    save(*engine, folder / "run.wgs");
    scene().show_moment(std::nullopt);
    set(*engine, "history", "0.001");
    EXPECT_LE(scene().history().bytes(), 1048);
    set(*engine, "rising/compare", "rising@30");
    EXPECT_NEAR(scene().selected()->errors(true).value().largest, 40 / 255.0, 1e-7);

    program.client->finish();
    engine.reset();
    engine = open(folder / "run.wgs", std::nullopt, {}, {400, 150});
    EXPECT_EQ(red_at(100), 30);
    set(*engine, "step", "45");
    EXPECT_EQ(std::pair(red_at(100), red_at(300)), std::pair(40, 215));
}

TEST_P(ProgramHistory, AClickOnACurveGoesToItsStep) {
    attach({"legend=false", "title="});
    for (int step = 0; step < 5; ++step) {
        program.client->step(step);
        show("loss", {1.0 * step}, {});
        show_flat("field", step / 255.0);
    }
    ASSERT_TRUE(eventually([&] { return scene().poll(), scene().history().moments().size() == 5; }));
    drag({55, 75}, {55, 75});
    EXPECT_EQ(red_at(300), 1);
    EXPECT_EQ(scene().shown_arrays()[0]->source().series.value().count, 5);
}

ON_BOTH_BACKENDS(ProgramHistory);

}  // namespace
}  // namespace warpglass
