// What the mouse does on a running program's tiles, and what the program learns of it.
#include <gmock/gmock.h>

#include <glm/trigonometric.hpp>

#include "support/program_scene_test.hpp"

namespace warpglass {
namespace {

using ProgramMouse = ProgramSceneTest;

TEST_P(ProgramMouse, TilesCanBeMovedEnlargedAndHidden) {
    attach();
    show_flat("black", 0);
    show_flat("white", 1);
    EXPECT_EQ(red_at(100), 0);
    EXPECT_EQ(red_at(300), 255);
    drag({100, 3}, {300, 75});
    EXPECT_EQ(red_at(100), 255);
    EXPECT_EQ(red_at(300), 0);
    drag({100, 3}, {100, 3});
    EXPECT_TRUE(scene().is_enlarged());
    EXPECT_EQ(red_at(200), 255);
    scene().toggle_enlarged();
    scene().set(*scene().selected(), "hidden", "true");
    EXPECT_EQ(red_at(200), 0);
}

TEST_P(ProgramMouse, AClickGivesTheProgramItsPlaceAndItsIndex) {
    attach({"legend=false", "title="});
    const auto click_at = [&](const char* name, glm::vec2 position) {
        drag(position, position);
        std::optional<warpglass_click> click;
        EXPECT_TRUE(eventually([&] {
            return engine->frame(0), engine->finish(), scene().poll(),
                   (click = program.client->click(name)).has_value();
        }));
        return click.value_or(warpglass_click{});
    };
    show("u", std::vector<double>(30), {5, 6}, {{"extent", "0,8,0,3"}, {"origin", "lower"}, {"group", "flow"}});
    drag({100, 100}, {100, 120});
    drag({100, 120}, {100, 100});
    const warpglass_click on_field = click_at("flow", {350, 140});
    EXPECT_EQ(std::tuple(on_field.axes, on_field.rank, on_field.index[0], on_field.index[1], on_field.button),
              std::tuple(2, 2, 0, 5, 0));
    EXPECT_NEAR(on_field.position[0], 7, 1e-9);
    EXPECT_NEAR(on_field.position[1], 0.2, 1e-9);
    EXPECT_FALSE(program.client->click("flow")) << "a drag is no click";

    program.client->clear();
    await_change();
    show("cloud", {0, 0, 0, 9, 0, 0, 0, 9, 0, 4, 5, 6, 0, 0, 9}, {5, 3}, {{"camera", "10,20,40,4,5,6"}});
    const warpglass_click on_point = click_at("cloud", {200, 75});
    EXPECT_EQ(std::tuple(on_point.rank, on_point.index[0], on_point.position[2]), std::tuple(1, 3, 6.0));
}

TEST_P(ProgramMouse, ACameraIsSetAndReadInTheUnitsOfTheData) {
    attach({"legend=false", "title="});
    show("cloud", {1000, 0, 0, 1009, 0, 0, 1000, 9, 0, 1004, 5, 6, 1000, 0, 9}, {5, 3});
    const warpglass_pose pose{{1030, 5, 6}, {1004, 5, 6}, 40, 0};
    program.client->camera("cloud", &pose);
    warpglass_camera camera{};
    ASSERT_TRUE(eventually([&] {
        return scene().poll(), engine->frame(0), (camera = program.client->camera("cloud", &pose)).width == 400;
    }));
    EXPECT_THAT(camera.pose.position, testing::Pointwise(testing::DoubleNear(1e-4), pose.position));
    EXPECT_THAT(camera.world_from_view[0], testing::Pointwise(testing::DoubleNear(1e-4), {0.0, 0.0, 1.0, 1030.0}));
    EXPECT_NEAR(camera.pose.fov, 40, 1e-4);
    EXPECT_TRUE(eventually([&] {
        const glm::dvec3 at_top{1004, 5, 6 + 26 * std::tan(glm::radians(20.0))};
        scene().poll();
        return std::abs(scene().selected()->view()->viewpoint().projected(at_top).value().y) < 0.01;
    }));
}

TEST_P(ProgramMouse, APictureThatIsAskedForItsCameraOrbits) {
    attach({"legend=false", "title="});
    show_flat("render", 1);
    const warpglass_pose pose{{0, 0, 5}, {0, 0, 1}, 45, 1};
    EXPECT_FALSE(program.client->camera("render", &pose).has_moved);
    await_change();
    drag({200, 75}, {220, 75});
    warpglass_camera camera{};
    ASSERT_TRUE(
        eventually([&] { return scene().poll(), (camera = program.client->camera("render", &pose)).has_moved != 0; }));
    const double yaw = -3.5 * 20 / 150;
    EXPECT_THAT(camera.pose.position,
                testing::Pointwise(testing::DoubleNear(1e-5), {4 * std::sin(yaw), 0.0, 1 + 4 * std::cos(yaw)}));
    EXPECT_EQ(red_at(130), 255) << "the picture itself stays";
}

TEST_P(ProgramMouse, ATileOffersWhatElseItsShapeCouldMean) {
    attach({});
    show("planes", std::vector<double>(400), {4, 10, 10});
    EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("is shown as kind=image; for grid")));
    for (const ArrayKind next : {ArrayKind::grid, ArrayKind::image}) {
        scene().pointer({.position = {390, 140}, .picture = {400, 150}});
        engine->frame(0);
        drag({390, 140}, {390, 140});
        EXPECT_EQ(scene().selected()->kind(), next);
    }
}

ON_BOTH_BACKENDS(ProgramMouse);

}  // namespace
}  // namespace warpglass
