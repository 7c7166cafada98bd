// Starts and saves that are watched: they report, stop when cancelled, and give the same result.
#include "opening/saving.hpp"
#include "support/scene_test.hpp"
#include "support/scratch_folder.hpp"

namespace warpglass {
namespace {

struct SmallStart {
    const char* scene;
    std::vector<std::string> settings;
};

const SmallStart small_starts[] = {{"nbody", {"bodies=6000", "solver=tree"}},
                                   {"nbody", {"bodies=700", "preset=plummer", "solver=direct"}},
                                   {"fluid", {"particles=512"}},
                                   {"ripples", {"resolution=32"}},
                                   {"ocean", {"resolution=64", "quality=low"}},
                                   {"life", {"width=300", "height=200"}},
                                   {"volume", {"resolution=32", "view=surface"}},
                                   {"image", {"width=160"}}};

// Cancels at the report with this number, and counts the reports.
struct Canceller {
    explicit Canceller(int last)
        : progress([this, last](Progress& watched) {
              if (++reports == last) watched.cancel();
          }) {}

    int reports = 0;
    Progress progress;
};

using LongWork = SceneTest;
ON_BOTH_BACKENDS(LongWork);

TEST_P(LongWork, AWatchedStartGivesTheSameSceneAndStopsAtOnce) {
    for (const auto& [scene, settings] : small_starts) {
        SCOPED_TRACE(scene);
        const auto engine = start(scene, settings, {48, 27});
        const SceneState expected = engine->save_state();
        const std::uint64_t hash = hash_after(*engine, {1});
        Canceller never(0);
        engine->load(engine->setup(), nullptr, never.progress);
        EXPECT_TRUE(engine->save_state() == expected);
        for (const int last : {1, never.reports / 4 + 1}) {
            Canceller canceller(last);
            EXPECT_THROW(engine->load(engine->setup(), nullptr, canceller.progress), Cancelled);
            EXPECT_EQ(canceller.reports, last);
        }
        EXPECT_EQ(hash_after(*engine, {1}), hash);
    }
}

TEST_P(LongWork, ASaveCancelledAtAnyReportLeavesTheOldFile) {
    for (const auto& [scene, settings] : small_starts) {
        const auto engine = start(scene, settings, {48, 27});
        engine->frame(0);
        std::vector<ExportFormat> formats = engine->setup().info->exports;
        formats.push_back(saved_state_format);
        for (const ExportFormat& format : formats) {
            SCOPED_TRACE(scene + format.extension);
            const ScratchFolder folder;
            const std::string name = "kept" + format.extension;
            const auto path = folder.write(name, "precious");
            int last = 1;
            for (;; last += last / 2 + 1) {
                Canceller canceller(last);
                try {
                    save(*engine, path, canceller.progress);
                    break;
                } catch (const Cancelled&) {
                    ASSERT_EQ(folder.read(name), "precious");
                    ASSERT_EQ(folder.file_count(), 1);
                }
            }
            EXPECT_GT(last, 2);
            const std::string watched = folder.read(name);
            save(*engine, path);
            EXPECT_TRUE(folder.read(name) == watched);
        }
    }
}

TEST_P(LongWork, DefaultStartsAreCheapAndLargeOnesAreNot) {
    const Device device = stream().device();
    const auto cost = [&](const SceneInfo& scene, const std::vector<std::string>& assignments) {
        Settings settings(scene.parameters, GetParam());
        settings.assign(assignments);
        return scene.start_cost(settings, nullptr, device);
    };
    for (const SceneInfo& scene : all_scenes()) {
        EXPECT_LT(cost(scene, {}).seconds, 2) << scene.name;
        EXPECT_LT(cost(scene, {}).bytes, 1U << 29) << scene.name;
    }
    const SmallStart large_starts[] = {{"nbody", {"bodies=16000000"}},
                                       {"fluid", {"particles=4194304"}},
                                       {"ripples", {"resolution=16384"}},
                                       {"ocean", {"resolution=2048"}},
                                       {"life", {"width=131072", "height=131072"}},
                                       {"volume", {"resolution=896"}},
                                       {"image", {"width=8192"}}};
    for (const auto& [name, settings] : large_starts) {
        const SceneInfo& scene = scene_named(all_scenes(), name);
        EXPECT_GT(cost(scene, settings).bytes, 1U << 29) << name;
        EXPECT_GT(cost(scene, settings).seconds, 8 * cost(scene, {}).seconds) << name;
    }
    EXPECT_GT(cost(scene_named(all_scenes(), "nbody"), {"bodies=16000000"}).seconds, 1);
    EXPECT_EQ(cost(scene_named(all_scenes(), "nbody"), {"preset=file"}).bytes, 0U);
}

TEST_P(LongWork, OnlyDrawnCellsCountAsEdits) {
    const Pointer drag{.position = {80, 45}, .motion = {2, 2}, .picture = {160, 90}, .left = true};
    for (const auto& [scene, settings] : small_starts) {
        const auto engine = start(scene, settings);
        engine->scene().pointer({.motion = {2, 2}, .picture = {160, 90}, .scroll = 1, .right = true});
        EXPECT_EQ(engine->scene().edits(), 0U) << scene;
        engine->scene().pointer(drag);
        EXPECT_EQ(engine->scene().edits() > 0, scene == std::string("life")) << scene;
    }
}

TEST_P(LongWork, ASceneIsStillOnlyIfTheNextFrameIsTheSame) {
    const auto expect_still = [&](const char* scene, const std::vector<std::string>& settings, bool still) {
        SCOPED_TRACE(settings.back());
        const auto engine = start(scene, settings, {64, 36});
        const std::uint64_t hash = hash_after(*engine, {1});
        EXPECT_EQ(engine->scene().is_still(), still);
        EXPECT_EQ(hash_after(*engine, {30}) == hash, still);
    };
    expect_still("image", {"width=160"}, false);
    expect_still("image", {"width=160", "divider=0.5"}, true);
    expect_still("image", {"width=160", "filter=none"}, true);
    expect_still("volume", {"resolution=32", "view=composite"}, false);
    expect_still("volume", {"resolution=32", "turn=0"}, true);
    expect_still("volume", {"resolution=32", "view=slice"}, true);
    expect_still("volume", {"resolution=32", "turn=0", "view=path-trace"}, false);

    const auto traced = start("volume", {"resolution=32", "view=path-trace"}, {2, 2});
    traced->frame(20000);
    EXPECT_TRUE(traced->scene().is_still());
}

}  // namespace
}  // namespace warpglass
