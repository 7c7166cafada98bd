#include <glm/geometric.hpp>

#include "scenes/ocean/camera.hpp"
#include "scenes/ocean/parameters.hpp"
#include "support/scene_test.hpp"

namespace warpglass::ocean {
namespace {

class OceanScene : public SceneTest {};

TEST_P(OceanScene, TheWindSetsTheHeightWhileItRuns) {
    const auto engine = start("ocean", {"resolution=64", "wind_speed=10", "fetch=100000"}, {64, 36});
    engine->frame(5);
    EXPECT_NEAR(stat<double>(*engine, "significant_wave_height"), 2.139, 0.2139);

    Settings settings = engine->setup().settings;
    settings.set("spectrum", "pierson-moskowitz");
    settings.set("wind_speed", "20");
    engine->configure(settings);
    EXPECT_NEAR(stat<double>(*engine, "significant_wave_height"), 4 * 2.133, 0.4 * 2.133);
}

TEST_P(OceanScene, TheWireframeMarksTheWaterAndLeavesTheSky) {
    const auto engine = start("ocean", {"resolution=64", "quality=low"}, {64, 36});
    engine->frame(0);
    const std::vector<uchar4> plain = picture(*engine);
    Settings settings = engine->setup().settings;
    settings.set("wireframe", "true");
    engine->configure(settings);
    engine->frame(0);
    const std::vector<uchar4> wired = picture(*engine);
    const auto green_gained = [&](int row) {
        int sum = 0;
        for (int i = 64 * row; i < 64 * (row + 1); ++i) sum += wired[i].y - plain[i].y;
        return sum / 64;
    };
    EXPECT_EQ(green_gained(2), 0);
    EXPECT_GT(green_gained(33), 20);
}

TEST_P(OceanScene, AStormLiftsTheEyeOverItsWaves) {
    Waves waves(stream(), 64, 2, {.wind_speed = 27, .fetch = 200e3F}, 1);
    Surface surface(stream(), waves.cascades());
    const Camera lowest{.clearance = 0.5F, .pitch = -1.5F};
    const Fan fan = lowest.fan({16, 9}, waves.significant_height(), {32, 128});
    Array<Vertex> vertices(stream(), fan.vertices.area());
    Array<Half4> slopes(stream(), waves.cascades().stack().area());
    float highest_eye = 0;
    for (std::uint32_t seconds = 0; seconds < 100; ++seconds) {
        waves.set_clock(60 * seconds);
        surface.write(stream(), waves.fields(), fan, {vertices.data(), vertices.size()},
                      {slopes.data(), waves.cascades().stack()});
        const Vertex below = std::ranges::min(vertices.download(stream()), {}, [](const Vertex& vertex) {
            return std::hypot(vertex.from_eye.x, vertex.from_eye.z);
        });
        EXPECT_LT(below.from_eye.y, -fan.freeboard / 2);
        highest_eye = std::max(highest_eye, below.height - below.from_eye.y);
    }
    EXPECT_GT(highest_eye, fan.eye.y + 1);
}

ON_BOTH_BACKENDS(OceanScene);

TEST(OceanPresets, TheFirstSeaIsItsPreset) {
    const std::vector<Parameter> all = parameters();
    const Settings initial(all, Backend::cuda);
    Settings chosen = initial;
    chosen.set("preset", initial[ocean::keys::preset]);
    for (const Parameter& parameter : all) EXPECT_EQ(chosen.value(parameter.key), initial.value(parameter.key));
}

TEST(OceanCamera, TheMeshCoversAllTheWaterInView) {
    for (const Size picture : {Size{1920, 1080}, Size{400, 900}, Size{3000, 500}}) {
        for (int tenths = -15; tenths <= 3; ++tenths) {
            const Camera camera{.place = {40, -7}, .heading = 2, .pitch = 0.1F * static_cast<float>(tenths)};
            const SeaView view = camera.view(picture, 3);
            const Fan fan = camera.fan(picture, 3, {64, 64});
            for (int i = 0; i < 25; ++i) {
                const glm::vec2 across = (glm::vec2(i % 5, i / 5) / 2.0F - 1.0F) * view.extent;
                const glm::vec3 ray = view.axes * glm::vec3(across, 1);
                if (ray.y >= 0) continue;
                const glm::vec3 hit = view.eye - ray * (view.eye.y / ray.y);
                const glm::vec2 offset{hit.x - fan.centre.x, hit.z - fan.centre.y};
                EXPECT_GE(glm::length(offset), fan.first_radius);
                EXPECT_LE(std::abs(std::remainder(std::atan2(offset.y, offset.x) - fan.heading, two_pi)),
                          fan.half_angle);
            }
        }
    }
}

}  // namespace
}  // namespace warpglass::ocean
