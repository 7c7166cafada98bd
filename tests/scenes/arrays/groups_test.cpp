// The layers of a group, each against what its pixels must be.
#include <gmock/gmock-matchers.h>

#include <cmath>
#include <random>

#include "kernels/field/labels.hpp"
#include "kernels/plot/curves.hpp"
#include "layers/curve/histogram_layer.hpp"
#include "opening/saving.hpp"
#include "scenes/arrays/scene.hpp"
#include "support/scene_test.hpp"
#include "support/scratch_folder.hpp"

namespace warpglass {
namespace {

class ArrayGroups : public SceneTest {
protected:
    using Names = std::vector<std::vector<std::string>>;
    using Rgb = std::array<int, 3>;

    void TearDown() override { engine.reset(); }

    template <class Element>
    static ArrayView made(StoredArray& owner, const ArrayShape& shape, const Element& element) {
        using T = decltype(element(0));
        std::vector<T> values(ArrayView::dense(nullptr, {}, shape).count());
        for (int index = 0; index < std::ssize(values); ++index) values[index] = element(index);
        const ElementType type = std::is_same_v<T, int>     ? ElementType::int32
                                 : std::is_same_v<T, float> ? ElementType::float32
                                                            : ElementType::float64;
        return ArrayView::dense(owner.keep(std::move(values)).data(), type, shape);
    }

    // As a program would show it, in the group "all".
    template <class Element>
    StoredArray& add(const std::string& name, const ArrayShape& shape, const Element& element,
                     KeysAndValues parameters = {}, std::optional<ArrayKind> kind = {}) {
        parameters.insert(parameters.begin(), {"group", "all"});
        StoredArray& array = store.emplace_back(
            StoredArray{.name = name, .version = StoredArray::new_version(), .kind = kind, .parameters = parameters});
        array.array = made(array, shape, element);
        return array;
    }
    StoredArray& add_rows(const std::string& name, ArrayKind kind, std::int64_t columns,
                          const std::vector<double>& values, const KeysAndValues& parameters) {
        return add(
            name, {std::ssize(values) / columns, columns}, [&](int index) { return values[index]; }, parameters, kind);
    }
    // At this y, across the whole of the volumes below.
    void add_wall(const std::string& name, double y, const KeysAndValues& parameters) {
        StoredArray& wall = add_rows(name, ArrayKind::mesh, 3, {-1, y, -1, 1, y, -1, 1, y, 1, -1, y, 1}, parameters);
        wall.faces = made(wall, {1, 4}, [](int corner) { return corner; });
    }

    void draw(Size size, std::vector<std::string> assignments = {"legend=false", "title="}) {
        InteropOptions options = strict_options(stream().device());
        options.warn = [this](const std::string& text) { warnings.push_back(text); };
        engine.reset();
        engine = std::make_unique<Engine>(options, size);
        const auto document = std::make_shared<ArrayDocument>();
        document->store = store;
        SceneSetup setup = default_setup(array_scene(), document, GetParam());
        setup.assign(assignments);
        engine->load(setup);
        redraw();
    }
    void redraw() {
        engine->frame(0);
        pixels = picture(*engine);
    }

    Rgb at(int x, int y) const {
        const uchar4 pixel = pixels.at(y * engine->target().size().width + x);
        return {pixel.x, pixel.y, pixel.z};
    }
    static auto is(Vec3 colour, int tolerance = 2) {
        const auto near = [&](float part) {
            return testing::AllOf(testing::Ge(255 * part - static_cast<float>(tolerance)),
                                  testing::Le(255 * part + static_cast<float>(tolerance)));
        };
        return testing::ElementsAre(near(colour.x), near(colour.y), near(colour.z));
    }
    static Vec3 grey(float level) { return {level, level, level}; }

    ShownArray& shown(std::size_t index) { return *engine->arrays()->shown_arrays()[index]; }
    Names tiles() {
        Names all;
        for (const Tiles::Tile& tile : engine->arrays()->tiles().in_view()) {
            all.emplace_back();
            for (const ShownArray* array : tile.arrays) all.back().push_back(array->name());
        }
        return all;
    }

    const KeysAndValues in_grey{{"colour_map", "none"}, {"low", "0"}, {"high", "1"}};
    // Along y, with x to the right and z up.
    const KeysAndValues from_front{{"camera", "0,0,6,0,0,0"}};
    Store store;
    std::unique_ptr<Engine> engine;
    std::vector<uchar4> pixels;
};
ON_BOTH_BACKENDS(ArrayGroups);

TEST_P(ArrayGroups, ABatchIsAGridWithItsLabelsOverEachCell) {
    const auto colour_of = [](int cell, int channel) { return static_cast<float>(cell + 2 * channel) / 10; };
    add("all", {6, 3, 10, 10}, [&](int index) { return colour_of(index / 300, index / 100 % 3); });
    // The lower half of cell n has the label n, but that of cell 4 is ignored and that of cell 5 negative.
    add("classes", {6, 10, 10},
        [](int index) { return index % 100 < 50 ? 0 : std::array{0, 1, 2, 3, 255, -100}.at(index / 100); },
        {{"opacity", "0.5"}});
    draw({300, 200});
    EXPECT_EQ(tiles(), (Names{{"all", "classes"}}));
    for (int cell = 0; cell < 6; ++cell) {
        const int x = cell % 3 * 100 + 50, y = cell / 3 * 100;
        const Vec3 own{colour_of(cell, 0), colour_of(cell, 1), colour_of(cell, 2)};
        EXPECT_THAT(at(x, y + 25), is(own)) << cell;
        EXPECT_THAT(at(x, y + 75), is(cell >= 1 && cell <= 3 ? mix(own, field::class_colour(cell), 0.5F) : own))
            << cell;
    }
    EXPECT_THAT(at(100, 25), is(background_colour()));

    set(*engine, "classes/style", "outlines");
    redraw();
    EXPECT_THAT(at(150, 75), is({0.1F, 0.3F, 0.5F}));
    EXPECT_THAT(at(150, 50), is(field::class_colour(1)));
}

TEST_P(ArrayGroups, FourGreyPicturesAreNeverOneWithAlpha) {
    add(
        "masks", {4, 1, 8, 8}, [](int index) { return index < 64 ? 1.0F : 0.25F; }, in_grey)
        .is_from_file = true;
    draw({200, 200});
    EXPECT_THAT(at(50, 50), is(grey(1)));
    EXPECT_THAT(at(150, 150), is(grey(0.25F)));
    set(*engine, "kind", "image");
    EXPECT_EQ(shown(0).axes().length(0), 4);
}

TEST_P(ArrayGroups, WholeNumbersAreLabelsOnlyOverAFieldOfTheirShape) {
    add("first", {8, 12}, [](int index) { return index; });
    add("second", {8, 12}, [](int index) { return index; });
    draw({300, 100});
    EXPECT_EQ(tiles(), (Names{{"first"}, {"second"}}));
    add("u", {16, 24}, [](int index) { return 1.0 * index; });
    add("v", {16, 24}, [](int index) { return 2.0 * index; });
    add("transposed", {12, 8}, [](int index) { return index; });
    add_rows("none found", ArrayKind::boxes, 4, {}, {});
    draw({300, 100});
    EXPECT_EQ(tiles(), (Names{{"u", "first", "second"}, {"v", "first", "second"}, {"transposed"}}));
}

TEST_P(ArrayGroups, OverlaysLieInTheCoordinatesOfAnExtent) {
    KeysAndValues placed = in_grey;
    placed.insert(placed.end(), {{"extent", "10,14,-1,1"}, {"origin", "lower"}});
    add(
        "field", {2, 8}, [](int index) { return index < 8 ? 0.2F : 0.6F; }, placed, ArrayKind::image);
    add_rows("dot", ArrayKind::points, 2, {11, 0.5}, {{"colour", "red"}, {"size", "2"}});
    add_rows("line", ArrayKind::lines, 2, {12, -0.5, 14, -0.5}, {{"colour", "lime"}, {"line_width", "3"}});
    add_rows("box", ArrayKind::boxes, 4, {13, 0.2, 13.8, 0.8}, {{"colour", "blue"}, {"line_width", "3"}});
    draw({400, 200});
    EXPECT_THAT(at(20, 180), is(grey(0.2F))) << "row 0 is at the bottom";
    EXPECT_THAT(at(100, 50), is({1, 0, 0}));
    EXPECT_THAT(at(300, 150), is({0, 1, 0}));
    for (const auto& [x, y] : {std::pair{300, 50}, {380, 50}, {340, 20}, {340, 80}})
        EXPECT_THAT(at(x, y), is({0, 0, 1}));
    EXPECT_THAT(at(340, 50), is(grey(0.6F)));
}

TEST_P(ArrayGroups, ArrowsPointAlongTheAxesAsTheyAreShown) {
    for (const char* origin : {"lower", "upper"}) {
        store.clear();
        add("up", {5, 5, 2}, [](int index) { return index % 2 * 1.0; },
            {{"vector", "arrows"}, {"origin", origin}, {"colour", "white"}, {"density", "0.25"}, {"line_width", "4"}});
        draw({84, 84});
        const auto width_at = [&](int y) {
            return std::ranges::count_if(std::span(pixels).subspan(y * std::size_t{84}, 84),
                                         [](uchar4 pixel) { return pixel.x > 128; });
        };
        const bool rises = origin == std::string("lower");
        EXPECT_GT(width_at(rises ? 9 : 74), width_at(rises ? 74 : 9)) << origin;
    }
}

TEST_P(ArrayGroups, GapsAreEmptyAndASpikeIsRinged) {
    add("field", {400, 400}, [](int index) {
        return index % 400 < 100 ? bits_as<float>(gap_float_bits)
               : index == 80'300 ? 1e6F
                                 : static_cast<float>(index % 97) / 97;
    });
    draw({200, 200});
    EXPECT_THAT(at(20, 100), is(background_colour()));
    const uchar4 alarm = to_pixel(ColourScale::nan_colour());
    EXPECT_TRUE(std::ranges::none_of(pixels, [&](uchar4 pixel) { return pixel.x == alarm.x && pixel.z == alarm.z; }));
    EXPECT_THAT(warnings, testing::Not(testing::Contains(testing::HasSubstr("not finite"))));

    draw({480, 360}, {});
    const glm::ivec2 spike = shown(0).view()->viewpoint().position_of({300, 200});
    const auto is_ring = [&](int dx, int dy) {
        return at(spike.x + dx, spike.y + dy)[0] > 200 && at(spike.x + dx, spike.y + dy)[1] < 100;
    };
    EXPECT_TRUE((is_ring(6, 0) || is_ring(5, 0)) && (is_ring(0, -6) || is_ring(0, -5)));
}

TEST_P(ArrayGroups, ColoursKeepTheirMeaningOrTheTileSaysThatTheyAreStretched) {
    const auto red_of = [&](auto element) {
        store.clear();
        add("picture", {20, 20, 3}, element);
        draw({40, 40}, {"title="});
        return at(30, 20)[0];
    };
    EXPECT_NEAR(red_of([](int index) { return 170 + index % 3 * 10; }), 170, 1);
    EXPECT_NEAR(red_of([](int index) { return 170.0 + index % 3 * 10; }), 170, 1);
    EXPECT_NEAR(red_of([](int index) { return index == 5 ? 2.5 : 0.8; }), 204, 1);
    EXPECT_EQ(shown(0).caption(), "");
    EXPECT_NEAR(red_of([](int index) { return index % 3 == 0 ? 1.0 : index % 3 == 1 ? -2 : 2; }), 191, 1);
    EXPECT_EQ(shown(0).caption(), "stretched from \u22122 to 2");
}

TEST_P(ArrayGroups, CurvesShareAPlotAndSmoothingLeavesTheRawOneFaint) {
    add("train", {400}, [](int index) { return index % 2 * 2.0; }, {{"smoothing", "0.9"}, {"line_width", "3"}});
    add("test", {800}, [](int) { return 4.0; }, {{"line_width", "3"}});
    draw({400, 216});
    EXPECT_EQ(tiles(), (Names{{"train", "test"}}));
    // From the bottom, a margin of 8 rows and then 50 for each unit.
    EXPECT_THAT(at(300, 8), is(plot::curve_colour(1)));
    EXPECT_THAT(at(150, 158), is(plot::curve_colour(0)));
    EXPECT_THAT(at(150, 130), is(mix(background_colour(), plot::curve_colour(0), 0.28F)));
    EXPECT_THAT(at(300, 158), is(background_colour()));
}

TEST_P(ArrayGroups, AHistogramCountsAsAPlainLoopDoes) {
    std::mt19937 random(2);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    std::array<unsigned, 20> expected{};
    add(
        "values", {50, 300},
        [&](int) {
            const double value = std::normal_distribution()(random);
            if (std::abs(value) <= 2) ++expected.at(static_cast<std::size_t>((value + 2) * 5));
            return value;
        },
        {{"bins", "20"}, {"low", "-2"}, {"high", "2"}}, ArrayKind::histogram);
    draw({200, 100});
    const BinCounts& counts = dynamic_cast<HistogramLayer&>(shown(0).view()->layer()).counts().value();
    EXPECT_THAT(std::vector(counts.of[0], counts.of[0] + counts.bins), testing::ElementsAreArray(expected));
    EXPECT_THAT(at(100, 50), is(mix(background_colour(), plot::curve_colour(0), 0.6F)));
    EXPECT_THAT(at(10, 50), is(background_colour()));
}

TEST_P(ArrayGroups, ATranslucentMapIsStretchedOverAPictureOrEachCellOfAGrid) {
    const KeysAndValues veil{{"colour_map", "none"}, {"low", "0"}, {"high", "1"}, {"opacity", "0.5"}};
    for (const bool is_batch : {false, true}) {
        store.clear();
        add(
            "all", is_batch ? ArrayShape{2, 1, 10, 20} : ArrayShape{10, 20}, [](int) { return 0; }, in_grey);
        add(
            "attention", is_batch ? ArrayShape{2, 1, 7, 7} : ArrayShape{7, 7}, [](int) { return 1; }, veil);
        draw({is_batch ? 400 : 200, 100});
        EXPECT_EQ(tiles(), (Names{{"all", "attention"}}));
        for (const int x : {10, 190}) EXPECT_THAT(at(x, 50), is(grey(0.5F)));
    }
}

TEST_P(ArrayGroups, ADifferenceHasItsLargestAndItsRmsError) {
    add("ours", {10, 10}, [](int index) { return index + (index == 3   ? -4e-9
                                                          : index == 7 ? 3e-9
                                                                       : 0); },
        {{"compare", "theirs"}, {"group", ""}});
    add("theirs", {10, 10}, [](int index) { return index; });
    add("short", {9, 10}, [](int index) { return index; }, {{"compare", "theirs"}, {"group", ""}});
    draw({300, 100});
    EXPECT_NEAR(shown(0).errors(true).value().largest, 4e-9, 1e-15);
    EXPECT_NEAR(shown(0).errors(true).value().rms, 5e-10, 1e-15);
    EXPECT_THAT(shown(2).problem(), testing::HasSubstr("cannot be compared with 'theirs'"));
    set(*engine, "ours/compare", "");
    redraw();
    EXPECT_FALSE(shown(0).errors(true));
    EXPECT_EQ(shown(0).view()->layer().window().summary().extremes.high, 99);
}

TEST_P(ArrayGroups, LinesSurfacesAndVolumesShareOneDepth) {
    add_wall("wall", 0, {{"colour", "blue"}, from_front[0]});
    add_rows("before", ArrayKind::lines, 3, {-1, -0.5, 0, 0, -0.5, 0}, {{"colour", "red"}, {"line_width", "4"}});
    add_rows("behind", ArrayKind::lines, 3, {0, 0.5, 0, 1, 0.5, 0}, {{"colour", "lime"}, {"line_width", "4"}});
    draw({200, 140});
    EXPECT_THAT(at(80, 70), is({1, 0, 0}));
    const Rgb wall = at(120, 90);
    EXPECT_NEAR(at(120, 70)[1], at(120, 76)[1], 2);

    set(*engine, "wall/opacity", "0.25");
    redraw();
    EXPECT_NEAR(at(120, 70)[1], 0.75 * 255 + 0.25 * wall[1], 8);

    // An even fog veils a wall by the part of it that lies before the wall.
    for (const double y : {-1.2, 0.0, 1.2}) {
        store.clear();
        add_wall("wall", y, {{"colour", "blue"}, from_front[0]});
        draw({200, 140});
        const double bare = at(100, 70)[2];
        add("fog", {16, 16, 16}, [](int) { return 1.0F; },
            {{"extent", "-1,1,-1,1,-1,1"}, {"transfer", "0:000000:1,1:000000:1"}, {"density", "1"}, {"detail", "1"}});
        draw({200, 140});
        EXPECT_NEAR(at(100, 70)[2] / bare, std::exp(-std::clamp((y + 1) / 2, 0.0, 1.0)), 0.1) << y;
    }
}

TEST_P(ArrayGroups, AMeshMayBeQuadsThatCountFromOneOrOnlyTheirEdges) {
    add_wall("wall", 0, {{"colour", "white"}, from_front[0]});
    draw({200, 140});
    const std::vector<uchar4> from_zero = pixels;
    store[0].faces = made(store[0], {1, 4}, [](int corner) { return corner + 1; });
    draw({200, 140});
    EXPECT_TRUE(std::ranges::equal(pixels, from_zero, {}, &uchar4::x, &uchar4::x));
    EXPECT_EQ(shown(0).view()->layer().note(), "indices count from 1");

    draw({200, 140}, {"legend=false", "title=", "style=edges", "line_width=3"});
    EXPECT_THAT(at(100, 70), is(background_colour())) << "a quad has no diagonal";
    // The wall's half side of 1 is seen from 6 away, through 0.52 radians.
    EXPECT_THAT(at(100, 70 - static_cast<int>(std::lround(70 / std::tan(0.26) / 6))), is(grey(1)));
}

TEST_P(ArrayGroups, ALevelSetShowsItsSurfaceWhicheverSignIsInside) {
    for (const float sign : {1.0F, -1.0F}) {
        store.clear();
        add("distance", {21, 21, 21},
            [&](int index) {
                const int x = index % 21 - 10, y = index / 21 % 21 - 10, z = index / 441 - 10;
                return sign * static_cast<float>(std::hypot(x, y, z) - 5);
            },
            {{"view", "surface"}, {"surface_value", "0"}, {"colour", "white"}, {"camera", "0,0,60,10,10,10"}});
        draw({200, 140});
        const auto lit = static_cast<double>(std::ranges::count_if(pixels, [](uchar4 pixel) { return pixel.x > 40; }));
        EXPECT_NEAR(std::sqrt(lit / std::numbers::pi), 70 / std::tan(0.26) * 5 / 60, 1) << sign;
    }
}

TEST_P(ArrayGroups, AThinOrNoisyVolumeCanBeSeen) {
    std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    for (const ArrayShape& shape : {ArrayShape{5, 100, 140}, ArrayShape{32, 32, 32}}) {
        store.clear();
        add("noise", shape, [&](int) { return std::normal_distribution<float>()(random); });
        draw({160, 120});
        EXPECT_GT(std::ranges::count_if(pixels, [](uchar4 pixel) { return pixel.x + pixel.y + pixel.z > 130; }), 400)
            << shape[0];
    }
}

TEST_P(ArrayGroups, EveryKindSurvivesAnySizeThemeAndASavedState) {
    const auto noise = [](int index) { return static_cast<float>(index * 7919 % 101) / 101; };
    add("all", {12, 16}, noise);
    add("labels", {12, 16}, [](int index) { return index % 5; });
    add("flow", {2, 12, 16}, noise, {{"vector", "streamlines"}});
    add("paths", {2, 9, 2}, noise, {}, ArrayKind::lines);
    StoredArray& map = add("map", {4, 5, 3}, noise, {}, ArrayKind::points);
    map.extra = made(map, {4, 5, 3}, noise);
    add("space", {3, 6, 6, 6}, noise, {{"vector", "arrows"}});
    add("fog", {6, 6, 6}, noise, {{"view", "mip"}});
    StoredArray& boxes = add("boxes", {3, 6}, noise, {}, ArrayKind::boxes);
    boxes.values = made(boxes, {3}, [](int index) { return index; });
    add("counts", {50}, noise, {}, ArrayKind::histogram);
    add("batch", {5, 1, 6, 6}, noise, {{"group", ""}});
    draw({1, 1}, {"theme=light"});
    for (const Size size : {Size{7, 300}, Size{300, 3}, Size{250, 150}, Size{700, 420}}) {
        engine->resize(size);
        redraw();
    }
    const Names expected{{"all", "labels", "flow", "paths"}, {"map", "space", "fog", "boxes"}, {"counts"}, {"batch"}};
    EXPECT_EQ(tiles(), expected);
    EXPECT_THAT(at(0, 0), is(grey(1)));

    const ScratchFolder folder;
    save(*engine, folder / "all.wgs");
    const std::vector<uchar4> before = pixels;
    engine.reset();
    engine = open(folder / "all.wgs", std::nullopt, {}, {700, 420});
    redraw();
    EXPECT_EQ(tiles(), expected);
    EXPECT_TRUE(std::ranges::equal(pixels, before, {}, &uchar4::y, &uchar4::y));
}

}  // namespace
}  // namespace warpglass
