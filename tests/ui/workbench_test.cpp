#include "ui/workbench.hpp"

#include <gmock/gmock-matchers.h>

#include "scenes/registry.hpp"
#include "support/backend_test.hpp"
#include "support/faulty_scene.hpp"
#include "support/gl_test.hpp"

namespace warpglass::ui {
namespace {

using testing::HasSubstr;

constexpr Size picture{64, 48};

class WorkbenchTest : public BackendTest {
protected:
    static std::unique_ptr<Workbench> open(const SceneInfo& scene) {
        const auto load = [&](Engine& engine) { engine.load({&scene, Settings(scene.parameters, GetParam()), 1}); };
        auto workbench = std::make_unique<Workbench>(
            all_scenes(), InteropOptions{.backend = GetParam(), .mode = Mode::ring}, load, picture);
        workbench->real_time = false;
        return workbench;
    }

    static std::int64_t steps_after(Workbench& workbench, int frames) {
        for (int frame = 0; frame < frames; ++frame) workbench.advance(picture, std::nullopt);
        return std::get<std::int64_t>(workbench.engine()->scene().stats().front().value);
    }

    CheckedContext context;
};

ON_BOTH_BACKENDS(WorkbenchTest);

TEST_P(WorkbenchTest, PausesStepsSwitchesAndResets) {
    const auto workbench = open(FaultyScene::info());
    EXPECT_EQ(steps_after(*workbench, 3), 3);
    workbench->select_mode(Mode::copy);
    workbench->step_once();
    EXPECT_EQ(steps_after(*workbench, 3), 4);
    EXPECT_EQ(workbench->engine()->interop().mode(), Mode::copy);
    workbench->reset();
    EXPECT_EQ(steps_after(*workbench, 1), 0);
}

TEST_P(WorkbenchTest, TheSceneGoesOnAfterARefusedChange) {
    const auto workbench = open(FaultyScene::info());
    steps_after(*workbench, 2);
    workbench->set_parameter("huge", "true");
    workbench->set_parameter("illegal", "perhaps");
    ASSERT_EQ(workbench->notices().size(), 2U);
    EXPECT_THAT(workbench->notices()[0].text, HasSubstr("64.0 TiB more is needed"));
    EXPECT_FALSE(workbench->engine()->setup().settings.toggle("huge"));
    EXPECT_EQ(steps_after(*workbench, 1), 3);
}

TEST_P(WorkbenchTest, ComparingModesGivesTheSceneBackAsItWas) {
    const auto workbench = open(FaultyScene::info());
    steps_after(*workbench, 5);
    const std::uint64_t hash = workbench->engine()->output_hash();
    workbench->compare_modes();
    while (workbench->running_benchmark() != nullptr) steps_after(*workbench, 1);
    EXPECT_TRUE(workbench->report().complete);
    EXPECT_GE(workbench->report().rows.size(), 2U);
    EXPECT_EQ(workbench->report().rows.size() + workbench->report().skipped.size(), all_modes.size());
    EXPECT_EQ(workbench->engine()->output_hash(), hash);
    EXPECT_EQ(workbench->engine()->interop().mode(), Mode::ring);

    workbench->compare_modes();
    workbench->cancel_benchmark();
    EXPECT_FALSE(workbench->report().complete);
    EXPECT_EQ(steps_after(*workbench, 1), 6);
}

TEST_P(WorkbenchTest, RecoversWhenTheGpuIsReallyFull) {
    if (!stream().is_cuda()) GTEST_SKIP() << "filling the host's memory would harm other programs";
    const auto workbench = open(scene_named(all_scenes(), "life"));
    const std::int64_t pace = steps_after(*workbench, 1);
    {
        std::vector<Array<char>> hoard;
        for (std::size_t bytes = std::size_t{1} << 36; bytes >= 1 << 20;) {
            try {
                hoard.emplace_back(stream(), bytes);
            } catch (const OutOfMemory&) {
                bytes /= 2;
            }
        }
        workbench->set_parameter("width", "131072");
        ASSERT_EQ(workbench->notices().size(), 1U);
        EXPECT_THAT(workbench->notices()[0].text, HasSubstr("not enough GPU memory"));
        EXPECT_EQ(steps_after(*workbench, 1), 2 * pace);
    }
    workbench->set_parameter("width", "131072");
    EXPECT_EQ(workbench->engine()->setup().settings.integer("width"), 131072);
    EXPECT_EQ(steps_after(*workbench, 1), pace);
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
}  // namespace warpglass::ui
