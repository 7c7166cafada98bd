#include <fmt/ranges.h>

#include <bit>
#include <cstring>

#include "kernels/fluid/tank.hpp"
#include "support/scene_test.hpp"

namespace warpglass::fluid {
namespace {

constexpr Size small_picture{64, 36};

class FluidScene : public SceneTest {
protected:
    std::unique_ptr<Engine> start_fluid(const std::vector<std::string>& assignments) const {
        return start("fluid", assignments, small_picture);
    }

    static std::vector<Particle> particles(Engine& engine) {
        std::vector<Particle> all(stat<std::int64_t>(engine, "particles"));
        const SceneState state = engine.save_state();
        std::memcpy(static_cast<void*>(all.data()), state.at("particles").data(), all.size() * sizeof(Particle));
        return all;
    }

    static float mean_x(Engine& engine) {
        const std::vector<Particle> all = particles(engine);
        float sum = 0;
        for (const Particle& particle : all) sum += particle.position.x;
        return sum / static_cast<float>(all.size());
    }

    static void drag(Engine& engine, int frames, glm::vec2 motion, bool shift) {
        for (int frame = 0; frame < frames; ++frame) {
            engine.scene().pointer(
                {.position = {32, 25}, .motion = motion, .picture = small_picture, .left = true, .shift = shift});
            engine.scene().step(engine.scene().steps_per_frame());
        }
    }
};

ON_BOTH_BACKENDS(FluidScene);

TEST_P(FluidScene, NoParticleEscapesAtAnyCornerOfTheSettings) {
    const SceneInfo& info = scene_named(all_scenes(), "fluid");
    const std::array keys{"iterations", "gravity", "viscosity", "vorticity", "cohesion", "tilt"};
    const std::array presets{"dam-break", "double-dam", "fountain"};
    for (unsigned corner = 0; corner < 1U << keys.size(); ++corner) {
        // The CPU takes half of the corners, among which any five of the settings still meet in every way.
        if (!stream().is_cuda() && std::popcount(corner) % 2 != 0) continue;
        const Tank tank(stream().is_cuda() && corner % 5 == 0 ? 65536 : Tank::min_particles);
        std::vector<std::string> assignments{fmt::format("particles={}", tank.capacity),
                                             fmt::format("preset={}", presets.at(corner % 3))};
        for (std::size_t k = 0; k < keys.size(); ++k) {
            const Parameter& range = *std::ranges::find(info.parameters, keys.at(k), &Parameter::key);
            assignments.push_back(fmt::format("{}={}", range.key, (corner >> k & 1) != 0 ? range.max : range.min));
        }
        const auto engine = start_fluid(assignments);
        drag(*engine, 20, {30, -20}, false);
        drag(*engine, 40, {-30, 20}, true);
        for (const Particle& particle : particles(*engine)) {
            ASSERT_TRUE(tank.holds(particle.position) && length(particle.velocity) < 5 && particle.foam <= 1)
                << fmt::format("{}", fmt::join(assignments, " "));
        }
    }
}

TEST_P(FluidScene, TheMouseStirsAndTiltsTheWaterToTheRight) {
    const auto shift_after = [&](int frames, float motion, bool tilts) {
        const auto engine = start_fluid({"particles=1024", "preset=double-dam", "viscosity=0.5"});
        engine->frame(60);
        drag(*engine, frames, {motion, 0}, tilts);
        return mean_x(*engine) - Tank(1024).width();
    };
    EXPECT_LT(std::abs(shift_after(20, 0, true)), 0.3F);
    EXPECT_GT(shift_after(20, 2, false), 0.6F);
    EXPECT_GT(shift_after(40, 2, true), 2);
}

TEST_P(FluidScene, TheFountainDrawsAnotherNumberInEveryFrame) {
    const auto engine = start_fluid({"particles=2048", "preset=fountain"});
    std::int64_t before = 0;
    for (int frame = 0; frame < 40; ++frame) {
        engine->frame();
        const auto count = stat<std::int64_t>(*engine, "particles");
        EXPECT_NE(count, before);
        EXPECT_LE(count, 2048);
        before = count;
    }
}

TEST_P(FluidScene, BothViewsShowBlueWater) {
    for (const char* view : {"view=surface", "view=spheres"}) {
        const auto engine = start("fluid", {"particles=2048", view});
        engine->frame(5);
        const auto blue = std::ranges::count_if(picture(*engine), [](uchar4 pixel) { return pixel.z > pixel.x + 70; });
        EXPECT_GT(blue, 160 * 90 / 25) << view;
    }
}

}  // namespace
}  // namespace warpglass::fluid
