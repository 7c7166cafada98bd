#include "compute/input_error.hpp"
#include "scenes/life/camera.hpp"
#include "support/scene_test.hpp"

namespace warpglass::life {
namespace {

constexpr Size picture_size{160, 90};

class LifeScene : public SceneTest {
protected:
    static std::int64_t population(Engine& engine) { return stat<std::int64_t>(engine, "population"); }
};

TEST_P(LifeScene, AStepIsAGeneration) {
    const auto engine = start("life", {"pattern=r-pentomino", "width=100", "height=75", "topology=plane", "rule=23/3"});
    engine->frame(1000);
    EXPECT_EQ(stat<std::int64_t>(*engine, "generation"), 1000);
    EXPECT_EQ(population(*engine), 107);
    EXPECT_EQ(stat<std::string>(*engine, "rule"), "B3/S23");
}

TEST_P(LifeScene, EveryListedPatternStarts) {
    const Parameter& pattern = scene_named(all_scenes(), "life").parameters.front();
    ASSERT_EQ(pattern.key, "pattern");
    const auto engine = start("life", {"width=700", "height=310"});
    for (const Choice& choice : pattern.choices) {
        Settings settings = engine->setup().settings;
        settings.set("pattern", choice.name);
        if (choice.name == "file") {
            EXPECT_THROW(engine->configure(settings), InputError);
            continue;
        }
        engine->configure(settings);
        EXPECT_EQ(population(*engine) == 0, choice.name == "empty") << choice.name;
    }
    EXPECT_THROW(start("life", {"pattern=gosper-gun", "width=35"}), InputError);
}

TEST_P(LifeScene, DraggingDrawsUnderThePointerAndShiftErases) {
    const auto engine = start("life", {"pattern=empty", "width=64", "height=64", "zoom=10"});
    Pointer drag{.position = {65, 20}, .motion = {40, 0}, .picture = picture_size, .left = true};
    engine->scene().pointer(drag);
    EXPECT_EQ(population(*engine), 5);

    engine->frame(0);
    const std::vector<uchar4> pixels = picture(*engine);
    EXPECT_GT(pixels[20 * picture_size.width + 25].y, 128);
    EXPECT_LT(pixels[20 * picture_size.width + 85].y, 40);

    drag.shift = true;
    drag.motion.x = 10;
    engine->scene().pointer(drag);
    EXPECT_EQ(population(*engine), 3);
}

TEST_P(LifeScene, FiveCellsShowFromFarAway) {
    const auto engine = start("life", {"pattern=r-pentomino", "width=2000", "height=2000"});
    engine->scene().pointer({.position = {80, 45}, .picture = picture_size, .scroll = -100});
    engine->frame(0);
    const std::vector<uchar4> pixels = picture(*engine);
    const int middle = 45 * picture_size.width + 80;
    EXPECT_GT(pixels[middle].z, pixels[middle + 10].z + 10);
}

ON_BOTH_BACKENDS(LifeScene);

TEST(LifeCamera, ZoomKeepsTheCellUnderThePointerAndItsTilesCoverThePicture) {
    const Size universe{262144, 262144};
    const Pointer wheel{.position = {31, 70}, .picture = picture_size, .scroll = -0.7F};
    Camera camera{.centre = {131000.3, 130000.6}, .zoom = Camera::max_zoom};
    const int2 cell = camera.cell_at(wheel.position, picture_size);
    while (camera.zoom > Camera::min_zoom) {
        camera.zoom_at(wheel, universe);
        EXPECT_EQ(camera.cell_at(wheel.position, picture_size).x, cell.x);
        EXPECT_EQ(camera.cell_at(wheel.position, picture_size).y, cell.y);

        const auto [tiles, region] = camera.frame(picture_size);
        EXPECT_LE(region.origin.x + region.extent.x, tiles.size.width);
        EXPECT_LE(region.origin.y + region.extent.y, tiles.size.height);
    }
}

}  // namespace
}  // namespace warpglass::life
