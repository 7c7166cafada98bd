#include <gmock/gmock.h>

#include "core/input_error.hpp"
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
    const Parameter& pattern = scene_named(all_scenes(), "life").parameters.at(1);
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

    engine->scene().pointer({.position = drag.position, .picture = picture_size});
    drag.shift = true;
    drag.motion.x = 10;
    engine->scene().pointer(drag);
    EXPECT_EQ(population(*engine), 3);
}

TEST_P(LifeScene, ALargeCellIsCrisp) {
    const auto engine = open("one.rle", "x = 1, y = 1\no!", {"zoom=20", "width=64", "height=64"});
    engine->frame(0);
    const std::vector<uchar4> pixels = picture(*engine);
    const int middle = 45 * picture_size.width + 80;
    EXPECT_GT(pixels[middle].y, 128);
    EXPECT_EQ(pixels[middle + 7].y, pixels[middle].y);
    EXPECT_LT(pixels[middle + 12].y, 40);
}

TEST_P(LifeScene, ASmallCellIsASquareOfOneColour) {
    for (const int zoom : {2, 3, 4, 5}) {
        const auto engine =
            open("one.rle", "x = 1, y = 1\no!", {"zoom=" + std::to_string(zoom), "width=64", "height=64"});
        engine->frame(0);
        const std::vector<uchar4> pixels = picture(*engine);
        const int brightest = std::ranges::max(pixels, {}, &uchar4::y).y;
        EXPECT_EQ(std::ranges::count(pixels, brightest, &uchar4::y), zoom * zoom);
        EXPECT_EQ(std::ranges::count_if(pixels, [](uchar4 pixel) { return pixel.y > 40; }), zoom * zoom);
    }
}

TEST_P(LifeScene, FiveCellsShowFromFarAway) {
    const auto engine = start("life", {"pattern=r-pentomino", "width=2000", "height=2000"});
    engine->scene().pointer({.position = {80, 45}, .picture = picture_size, .scroll = -100});
    engine->frame(0);
    const std::vector<uchar4> pixels = picture(*engine);
    const int middle = 45 * picture_size.width + 80;
    EXPECT_GT(pixels[middle].z, pixels[middle + 10].z + 60);
}

TEST_P(LifeScene, AFileSetsTheRuleAndTheGridUnlessTheUserDoes) {
    const std::string file = "x = 3, y = 3, rule = 23/3:P100,75\nb2o$2o$bo!";
    const auto engine = open("r.rle", file);
    engine->frame(1000);
    EXPECT_EQ(population(*engine), 107);
    const auto torus = open("clipboard", file, {"topology=torus"});
    torus->frame(1000);
    EXPECT_EQ(population(*torus), 142);
    EXPECT_TRUE(warnings.empty());

    const auto unbounded = open("r.cells", ".OO\nOO\n.O\n", {"trails=false"});
    EXPECT_EQ(stat<std::string>(*unbounded, "topology"), "unbounded");
}

TEST_P(LifeScene, WhatCannotRunIsRefusedByName) {
    for (const std::string name : {"WireWorld", "R17,C0,M1,S34..58,B34..45,NM", "B0/S8", ":K20*,20", ":S20",
                                   ":T20+3,20", ":T0,20", ":T2,2", ":P300000"}) {
        try {
            open("a.rle", "#C\nx = 3, y = 1, rule = " + (name.starts_with(':') ? "Life" + name : name) + "\n3o!");
            ADD_FAILURE() << name;
        } catch (const InputError& error) {
            const std::string message = error.what();
            EXPECT_TRUE(message.starts_with("a.rle: line 2: ")) << message;
            EXPECT_NE(message.find(name.substr(1)), message.npos) << message;
        }
    }
    EXPECT_THROW(open("a.rle", "x = 1, y = 1, rule = /2/3\nC!"), InputError);
    EXPECT_THAT([&] { open("a.rle", "x = 1, y = 1, rule = JvN29\npA!"); },
                testing::ThrowsMessage<InputError>(testing::HasSubstr("JvN29")));
}

TEST_P(LifeScene, CellsThatReachedTheEdgeAreToldOfOnceEvenIfTheyHaveDied) {
    // Under this rule a live domino with a dying one behind it flies at the speed of light, and is lost at the edge.
    for (const char* ship : {"AB2.BA$AB2.BA!", "2A$2B3$2B$2A!"}) {
        warnings.clear();
        const auto engine = open("ships.rle", std::string("x = 6, y = 6, rule = /2/3\n") + ship,
                                 {"width=301", "height=299", "grows_to=300"});
        engine->frame(130);
        EXPECT_FALSE(stat<bool>(*engine, "reached_edge"));
        engine->frame(100);
        EXPECT_EQ(population(*engine), 0);
        EXPECT_TRUE(stat<bool>(*engine, "reached_edge"));
        EXPECT_EQ(warnings.size(), 1U) << ship;
    }
}

TEST_P(LifeScene, TheBuiltInAcornEndsAt633AndASizeMakesItATorus) {
    const auto engine = start("life", {"pattern=acorn", "trails=false"});
    engine->step(5206);
    EXPECT_EQ(population(*engine), 633);
    EXPECT_FALSE(stat<bool>(*engine, "reached_edge"));
    EXPECT_EQ(stat<std::string>(*start("life", {"width=1024", "preset=conway", "pattern=acorn"}), "topology"), "torus");
}

TEST_P(LifeScene, AGrowingUniverseGivesTheSameCellsHoweverItsStepsAreSplitOrSaved) {
    for (const char* rule : {"rule=/2/3", "rule=R9,C0,M1,S1..40,B1..3,NN"}) {
        const int steps = rule[5] == 'R' ? 30 : 280;
        const auto begin = [&](const char* topology, const std::string& side) {
            return start("life", {rule, "pattern=r-pentomino", topology, "width=" + side, "height=" + side});
        };
        const auto wide = begin("topology=plane", "600"), whole = begin("topology=unbounded", "8"),
                   split = begin("topology=unbounded", "8");
        wide->step(steps);
        whole->step(steps);
        split->step(steps - 19);
        const SceneState state = split->save_state();
        split->load(split->setup(), &state);
        for (int step = 0; step < 19; ++step) split->step(1);
        EXPECT_GT(population(*wide), 0);
        EXPECT_EQ(population(*whole), population(*wide));
        EXPECT_TRUE(split->save_state().at("cells") == whole->save_state().at("cells"));
        EXPECT_EQ(split->scene().export_as(".rle", unwatched()), whole->scene().export_as(".rle", unwatched()));
    }
}

TEST_P(LifeScene, ASpaceshipNeedsNoMoreRoomAsItTravels) {
    const auto engine =
        open("g.rle", "#CXRLE Pos=0,0\nbo$2bo$3o!", {"width=300", "height=300", "grows_to=300", "trails=false"});
    engine->step(4000);
    EXPECT_EQ(engine->scene().export_as(".rle", unwatched()),
              "#CXRLE Pos=1000,1000 Gen=4000\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");
}

// The populations are Golly's.
TEST_P(LifeScene, OtherFamiliesOfRulesOpen) {
    for (const auto& [text, steps, expected] :
         {std::tuple{"#MCell 4.00\r\n#GAME Generations\r\n#RULE 345/2/4\r\n#BOARD 60x60\r\n#WRAP 1\r\n#L "
                     ".AAB$3A.C$\r\n#L A.AA$.BA\r\n",
                     50, 494},
          {"x = 9, y = 7, rule = B3/S2-i34q\nb2obo2b2o$2o2bob2o$bob2o3bo$3o2b2o$2bo2bob2o$ob2o2bo$b2o2b3o!", 20, 37},
          {"x = 6, y = 5, rule = R2,C0,M1,S6..11,B7..9,NM\nb4o$6o$2o2b2o$5o$b3o!", 50, 108}}) {
        const auto engine = open("pattern", text, {"trails=false"});
        engine->step(steps);
        EXPECT_EQ(population(*engine), expected) << text;
    }
    EXPECT_THROW(open("a.mcl", "#MCell 4.00\n#GAME Cyclic CA\n#RULE 3/3/3\n#L A"), InputError);
}

TEST_P(LifeScene, EveryPresetStaysAlive) {
    for (const Choice& preset : scene_named(all_scenes(), "life").parameters.front().choices) {
        const auto engine = start("life", {"preset=" + preset.name, "width=256", "height=200", "trails=false"});
        engine->step(40);
        EXPECT_GT(population(*engine), 0) << preset.name;
    }
}

TEST_P(LifeScene, AtEditingZoomATrailIsFarDarkerThanACell) {
    const auto engine = open("one.rle", "x = 1, y = 1\no!", {"zoom=20", "width=64", "height=64"});
    const auto brightness = [&](int steps) {
        engine->frame(steps);
        const uchar4 pixel = picture(*engine)[45 * picture_size.width + 80];
        return pixel.x + pixel.y + pixel.z;
    };
    const int alive = brightness(0);
    EXPECT_LT(4 * brightness(2), alive);
}

TEST_P(LifeScene, SavedRleHoldsThePlaceAndGoesOnAlike) {
    const auto glider = open("g.rle", "#CXRLE Pos=-1000000000000,7 Gen=5\nbo$2bo$3o!", {"width=64", "height=64"});
    glider->frame(8);
    EXPECT_EQ(glider->scene().export_as(".rle", unwatched()),
              "#CXRLE Pos=-999999999998,9 Gen=13\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n");

    for (const char* rule : {"rule=B3/S23", "rule=345/2/30"}) {
        const auto soup = start("life", {rule, "width=301", "height=45", "topology=plane", "density=0.4"});
        soup->frame(40);
        const auto copy = open("soup.rle", soup->scene().export_as(".rle", unwatched()));
        EXPECT_GT(population(*copy), 0);
        soup->frame(9);
        copy->frame(9);
        EXPECT_EQ(population(*copy), population(*soup));
        EXPECT_EQ(copy->scene().export_as(".rle", unwatched()), soup->scene().export_as(".rle", unwatched()));
    }
    EXPECT_EQ(population(*open("line.rle", "x = 700, y = 1, rule = Life:T777,3\n700o!")), 700);
}

ON_BOTH_BACKENDS(LifeScene);

TEST(LifeCamera, ItsTilesCoverThePictureAtEveryZoom) {
    for (Camera camera{.centre = {131000.3, 130000.6}, .zoom = Camera::max_zoom}; camera.zoom > Camera::min_zoom;
         camera.zoom *= 0.85) {
        const auto [tiles, region] = camera.frame(picture_size);
        EXPECT_LE(region.origin.x + region.extent.x, tiles.size.width);
        EXPECT_LE(region.origin.y + region.extent.y, tiles.size.height);
    }
}

}  // namespace
}  // namespace warpglass::life
