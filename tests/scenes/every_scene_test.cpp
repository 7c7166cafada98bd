// What the engine relies on in any scene. A new scene is tested here as soon as it is registered.
#include <malloc.h>
#include <unistd.h>

#include <cstdio>
#include <fstream>
#include <random>

#include "opening/saving.hpp"
#include "support/scene_test.hpp"
#include "support/scratch_folder.hpp"

namespace warpglass {
namespace {

// Sizes are the whole numbers that restart a scene.
std::vector<std::string> small(const SceneInfo& scene) {
    if (scene.name == "volume") return {"resolution=32"};
    std::vector<std::string> assignments;
    for (const Parameter& parameter : scene.parameters) {
        if (parameter.kind == Parameter::Kind::integer && parameter.change == Parameter::Change::restarts &&
            parameter.max > 1000) {
            assignments.push_back(parameter.key + "=" + std::to_string(std::max(200, static_cast<int>(parameter.min))));
        }
    }
    return assignments;
}

double resident_mebibytes() {
    double pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return pages * getpagesize() / (1 << 20);
}

class EveryScene : public SceneTest {
protected:
    std::unique_ptr<Engine> start_small(const SceneInfo& scene, std::uint64_t seed = default_seed) const {
        return start(scene.name, small(scene), {97, 61}, seed);
    }

    std::vector<std::reference_wrapper<const SceneInfo>> scenes() const {
        std::vector<std::reference_wrapper<const SceneInfo>> runnable;
        for (const SceneInfo& scene : all_scenes()) {
            if (scene.obstacle(stream().device()).empty()) runnable.emplace_back(scene);
        }
        return runnable;
    }
};

ON_BOTH_BACKENDS(EveryScene);

TEST_P(EveryScene, GivesTheSameOutputsInEveryModeAndAcrossSwitches) {
    for (const SceneInfo& scene : scenes()) {
        const auto engine = start_small(scene);
        const std::uint64_t expected = hash_after(*engine, {12});
        for (const Mode mode : available_modes(engine->interop())) {
            engine->load(engine->setup());
            engine->frame(5);
            engine->interop().set_mode(mode);
            EXPECT_EQ(hash_after(*engine, {1, 0, 6}), expected) << scene.name << " in " << name_of(mode);
        }
    }
}

TEST_P(EveryScene, DependsOnItsSeedAndItsSteps) {
    for (const SceneInfo& scene : scenes()) {
        const auto engine = start_small(scene);
        const std::uint64_t hash = hash_after(*engine, {40});
        EXPECT_NE(hash_after(*engine, {1}), hash) << scene.name;
        EXPECT_NE(hash_after(*start_small(scene, 2), {40}), hash) << scene.name;
    }
}

TEST_P(EveryScene, GoesOnFromASavedStateOnEitherBackEnd) {
    const ScratchFolder folder;
    for (const SceneInfo& scene : scenes()) {
        const auto engine = start_small(scene, 5);
        engine->scene().pointer({.motion = {3, 4}, .picture = {97, 61}, .scroll = 1, .right = true});
        engine->frame(9);
        save(*engine, folder / "saved.wgs");
        const std::uint64_t expected = hash_after(*engine, {9});
        EXPECT_EQ(hash_after(*open(folder / "saved.wgs", std::nullopt, {}, {97, 61}), {9}), expected) << scene.name;

        if (!stream().is_cuda() || scene.takes_code()) continue;
        Engine on_cpu(strict_options(Device()), {97, 61});
        Progress progress;
        warpglass::open(all_scenes(), {.path = folder / "saved.wgs"}, Device(), progress).load_into(on_cpu);
        const SceneState before = open(folder / "saved.wgs", std::nullopt, {}, {97, 61})->save_state();
        EXPECT_TRUE(on_cpu.save_state() == before) << scene.name;
        on_cpu.frame();
    }
}

TEST_P(EveryScene, DrawsItsDefaultAndSurvivesOnePixel) {
    for (const SceneInfo& scene : scenes()) {
        const auto engine = start(scene.name, {}, {1, 1});
        engine->scene().pointer({.motion = {3, 4}, .picture = {1, 1}, .scroll = 1, .left = true, .pressed = true});
        engine->frame();
        engine->resize({160, 90});
        engine->load(engine->setup());
        engine->frame();
        const auto [darkest, brightest] = std::ranges::minmax(picture(*engine), {}, &uchar4::y);
        EXPECT_GT(brightest.y - darkest.y, 40) << scene.name;
    }
}

TEST_P(EveryScene, SoakLeavesMemoryAndObjectsFlat) {
    const bool gpu = stream().is_cuda();
    const auto engine = start_small(all_scenes().front());
    std::vector<SceneSetup> setups;
    for (const SceneInfo& scene : scenes()) setups.push_back(built_in(scene, stream().device(), small(scene)));
    const std::vector<Mode> modes = available_modes(engine->interop());
    std::mt19937 random(3);
    const auto soak = [&](int changes) {
        for (int change = 0; change < changes; ++change) {
            const int kind = static_cast<int>(random() % 10);
            if (kind < 6) engine->interop().set_mode(modes[random() % modes.size()]);
            if (kind >= 6 && kind < 9)
                engine->resize({static_cast<int>(1 + random() % 400), static_cast<int>(1 + random() % 300)});
            if (kind == 9) engine->load(setups[random() % setups.size()]);
            engine->frame(1);
        }
        engine->resize({97, 61});
        engine->load(setups.front());
        engine->interop().set_mode(Mode::ring);
        engine->frame(1);
        engine->finish();
        const double free_mebibytes = static_cast<double>(stream().device().free_memory()) / (1 << 20);
        const struct mallinfo2 heap = mallinfo2();
        const double heap_mebibytes = static_cast<double>(heap.uordblks + heap.hblkhd) / (1 << 20);
        std::printf("after %d changes: %d GL objects; MiB: %.1f free on the device, %.1f on the heap, %.1f resident\n",
                    changes, gl::live_objects(), free_mebibytes, heap_mebibytes, resident_mebibytes());
        return std::tuple(gl::live_objects(), free_mebibytes, heap_mebibytes, resident_mebibytes());
    };
    const auto [objects, free, heap, resident] = soak(gpu ? 500 : 10);
    const auto [objects_after, free_after, heap_after, resident_after] = soak(gpu ? 10'000 : 60);
    EXPECT_EQ(objects_after, objects);
    if (!gpu) return;  // there LeakSanitizer is the judge
    EXPECT_NEAR(free_after, free, 32);
    EXPECT_NEAR(heap_after, heap, 4);
    // Pinned memory shows only here. The allocator keeps up to 64 MiB of freed pages, which count too.
    EXPECT_NEAR(resident_after, resident, 96);
}

}  // namespace
}  // namespace warpglass
