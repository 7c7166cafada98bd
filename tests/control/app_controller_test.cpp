#include "control/app_controller.hpp"

#include <gmock/gmock-matchers.h>

#include "scenes/registry.hpp"
#include "support/backend_test.hpp"
#include "support/faulty_scene.hpp"
#include "support/gl_test.hpp"
#include "support/test_array.hpp"
#include "support/test_program.hpp"

namespace warpglass {
namespace {

using testing::HasSubstr;

constexpr Size picture{64, 48};

class AppControllerTest : public BackendTest {
protected:
    static std::unique_ptr<AppController> open(const SceneInfo& scene) {
        const auto load = [&](Engine& engine) { engine.load({&scene, Settings(scene.parameters, GetParam()), 1}); };
        auto app = std::make_unique<AppController>(
            all_scenes(), InteropOptions{.backend = GetParam(), .mode = Mode::ring}, load, picture);
        app->playback.real_time = false;
        return app;
    }

    static std::int64_t steps_after(AppController& app, int frames) {
        for (int frame = 0; frame < frames; ++frame) app.advance(picture);
        return std::get<std::int64_t>(app.engine()->scene().stats().front().value);
    }

    CheckedContext context;
};

ON_BOTH_BACKENDS(AppControllerTest);

TEST_P(AppControllerTest, PausesStepsSwitchesAndResets) {
    const auto app = open(FaultyScene::info());
    EXPECT_EQ(steps_after(*app, 3), 3);
    app->select_mode(Mode::copy);
    app->playback.step_once();
    EXPECT_EQ(steps_after(*app, 3), 4);
    EXPECT_EQ(app->engine()->interop().mode(), Mode::copy);
    app->reset();
    EXPECT_EQ(steps_after(*app, 1), 0);
}

TEST_P(AppControllerTest, UndoBringsBackTheArraysOfAProgramThatHasEnded) {
    std::optional<TestProgram> program(std::in_place);
    const auto app = open(FaultyScene::info());
    app->files.open({.program = getpid()});
    const TestArray array(stream(), {1, 2, 3, 4, 5, 6, 7, 8}, {2, 4});
    program->show_always("result", shown(array.view(), stream().handle()));
    const auto shows_result = [&] {
        app->advance(picture);
        return app->arrays() != nullptr && app->arrays()->selected() != nullptr;
    };
    ASSERT_TRUE(eventually(shows_result));
    app->set_parameter("colour_map", "magma");
    program.reset();
    ASSERT_TRUE(eventually([&] { return app->advance(picture), !app->program.is_attached(); }));

    app->select_scene(FaultyScene::info());
    ASSERT_EQ(app->arrays(), nullptr);
    app->edit.restore(UndoHistory::Direction::undo);
    ASSERT_TRUE(shows_result());
    EXPECT_EQ(app->engine()->view_settings().text("colour_map"), "magma");
    EXPECT_EQ(app->arrays()->selected()->view()->layer().window().summary().sum, 36);
}

TEST_P(AppControllerTest, TheSceneGoesOnAfterARefusedChange) {
    const auto app = open(FaultyScene::info());
    steps_after(*app, 2);
    app->set_parameter("huge", "true");
    app->set_parameter("illegal", "perhaps");
    ASSERT_EQ(app->host.notices().size(), 2U);
    EXPECT_THAT(app->host.notices()[0].text, HasSubstr("64.0 TiB more is needed"));
    EXPECT_FALSE(app->engine()->setup().settings.toggle("huge"));
    EXPECT_EQ(steps_after(*app, 1), 3);
}

TEST_P(AppControllerTest, ComparingModesGivesTheSceneBackAsItWas) {
    const auto app = open(FaultyScene::info());
    steps_after(*app, 5);
    const std::uint64_t hash = app->engine()->output_hash();
    app->benchmark.compare_modes();
    while (app->benchmark.running() != nullptr) steps_after(*app, 1);
    EXPECT_TRUE(app->benchmark.report().complete);
    EXPECT_GE(app->benchmark.report().rows.size(), 2U);
    EXPECT_EQ(app->benchmark.report().rows.size() + app->benchmark.report().skipped.size(), all_modes.size());
    EXPECT_EQ(app->engine()->output_hash(), hash);
    EXPECT_EQ(app->engine()->interop().mode(), Mode::ring);

    app->benchmark.compare_modes();
    app->benchmark.stop();
    EXPECT_FALSE(app->benchmark.report().complete);
    EXPECT_EQ(steps_after(*app, 1), 6);
}

TEST_P(AppControllerTest, UndoingARuleInLifePausesAndBringsBackItsSetting) {
    const auto app = open(scene_named(all_scenes(), "life"));
    const auto generation = [&] { return std::get<std::int64_t>(app->engine()->scene().stats().front().value); };
    app->edit.go_to(50);
    app->set_parameter("rule", "B36/S23");
    EXPECT_EQ(generation(), 50);
    app->playback.paused = false;
    steps_after(*app, 3);
    app->edit.restore(UndoHistory::Direction::undo);
    EXPECT_TRUE(app->playback.paused);
    EXPECT_EQ(generation(), 50);
    app->edit.restore(UndoHistory::Direction::undo);
    EXPECT_EQ(app->engine()->setup().settings.text("rule"), "B3/S23");
    app->edit.go_to(7);
    EXPECT_EQ(generation(), 7);
    EXPECT_TRUE(app->host.notices().empty());
}

TEST(Playback, SlowMotionFollowsTheClockAtAnyFrameRate) {
    for (const int frames_a_second : {8, 1000}) {
        Playback playback;
        playback.real_time = false;
        int steps = 0;
        for (int frame = 0; frame <= 5 * frames_a_second; ++frame)
            steps += playback.steps_due(1, 1000.0 / frames_a_second, false, 1.0 / 60);
        EXPECT_EQ(steps, 5);
    }
}

TEST_P(AppControllerTest, RecoversWhenTheGpuIsReallyFull) {
    if (!stream().is_cuda()) GTEST_SKIP() << "filling the host's memory would harm other programs";
    const auto app = open(scene_named(all_scenes(), "life"));
    const std::int64_t pace = steps_after(*app, 1);
    {
        std::vector<Array<char>> hoard;
        for (std::size_t bytes = std::size_t{1} << 36; bytes >= 1 << 20;) {
            try {
                hoard.emplace_back(stream(), bytes);
            } catch (const OutOfMemory&) {
                bytes /= 2;
            }
        }
        app->set_parameter("width", "131072");
        app->switcher.answer(true);
        ASSERT_EQ(app->host.notices().size(), 1U);
        EXPECT_THAT(app->host.notices()[0].text, HasSubstr("not enough GPU memory"));
        EXPECT_EQ(steps_after(*app, 1), 2 * pace);
    }
    app->set_parameter("width", "131072");
    app->switcher.answer(true);
    EXPECT_EQ(app->engine()->setup().settings.integer("width"), 131072);
    EXPECT_EQ(steps_after(*app, 1), 3 * pace);
}

TEST(FrameHistory, SumsUpRateLowAndStages) {
    FrameHistory history;
    history.add_stages({{0.5, 1.0, 0, 0, 1.0, 0}});
    for (int frame = 0; frame < 199; ++frame) EXPECT_FALSE(history.add_frame(frame == 0 ? 4 : 1));
    EXPECT_TRUE(history.add_frame(198));
    EXPECT_DOUBLE_EQ(history.summary().fps, 500);
    EXPECT_DOUBLE_EQ(history.summary().low_fps, 1000 / 101.0);
    EXPECT_DOUBLE_EQ(history.summary().stages[Stage::map], 0.5);  // the rest was waiting for the draw
}

}  // namespace
}  // namespace warpglass
