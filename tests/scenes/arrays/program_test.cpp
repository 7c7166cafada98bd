// A running program's arrays in the scene of arrays: their tiles, their parameters, and what is saved of them.
#include <gmock/gmock.h>

#include "io/npy.hpp"
#include "opening/saving.hpp"
#include "support/program_scene_test.hpp"

namespace warpglass {
namespace {

using ProgramScene = ProgramSceneTest;

TEST_P(ProgramScene, ANameMayChangeItsShapeAndKind) {
    using Kind = ArrayKind;
    attach();
    const std::pair<ArrayShape, Kind> calls[]{
        {{60}, Kind::plot},       {{20, 3}, Kind::points}, {{6, 10}, Kind::image},      {{5, 6, 7}, Kind::volume},
        {{9, 9, 3}, Kind::image}, {{30, 2}, Kind::points}, {{5, 8, 6, 7}, Kind::volume}};
    for (const auto& [shape, kind] : calls) {
        std::vector<double> values(ArrayView::dense(nullptr, ElementType::float32, shape).count());
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<double>(i * i % 17);
        show("u", values, shape);
        EXPECT_EQ(scene().selected()->kind(), kind);
        EXPECT_EQ(scene().selected()->problem(), "");
    }
}

TEST_P(ProgramScene, EveryModeDrawsTheSamePicture) {
    attach();
    show_flat("field", 0.5);
    show("points", {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1}, {5, 3});
    const auto reds = [&] {
        engine->frame(0);
        std::vector<int> all;
        for (const uchar4 pixel : picture(*engine)) all.push_back(pixel.x);
        return all;
    };
    const std::vector<int> first = reds();
    for (const Mode mode : all_modes) {
        if (!engine->interop().status(mode).available) continue;
        engine->interop().set_mode(mode);
        EXPECT_TRUE(reds() == first) << name_of(mode);
    }
}

TEST_P(ProgramScene, FieldsInAGroupShareTheirRange) {
    attach();
    std::vector<double> low(64, 1), high(64, 2);
    low[0] = 0;
    high[0] = 0;
    show("low", low, {8, 8}, {{"colour_map", "grey"}, {"window", "full"}});
    show("high", high, {8, 8}, {{"colour_map", "grey"}, {"window", "full"}});
    EXPECT_EQ(red_at(100), 255);
    scene().set(*scene().shown_arrays()[1], "group", "low");
    EXPECT_NEAR(red_at(100), 128, 12);
    EXPECT_EQ(red_at(300), 255);
}

TEST_P(ProgramScene, TheRangeIsSteadyInAFilmAndExactInAScreenshotOrAtRest) {
    attach({}, true);
    const auto show_up_to = [&](double high) {
        show("u", {0, high / 4, high / 2, high}, {2, 2});
        engine->draw_settled();
    };
    const auto range = [&] { return scene().selected()->view()->layer().window().window(); };
    scene().set_filmed(true);
    show_up_to(1);
    show_up_to(0.5);
    EXPECT_EQ(range(), (Interval{0, 1}));
    const ScratchFolder folder;
    EXPECT_EQ(screenshot(folder / "u.png"), "");
    EXPECT_EQ(range(), (Interval{0, 0.5}));
    show_up_to(0.125);
    EXPECT_TRUE(eventually([&] { return engine->frame(0), range() == Interval{0, 0.125}; }));
}

TEST_P(ProgramScene, EvenASmallTileNamesItsRows) {
    attach({"title="});
    const auto picture_with = [&](const char* labels) {
        show("u", {1, 2, 3, 4}, {2, 2}, {{"row_labels", labels}});
        return picture(*engine);
    };
    const std::vector<uchar4> first = picture_with("conv,pool");
    EXPECT_FALSE(std::ranges::equal(first, picture_with("conv,relu"), {}, &uchar4::y, &uchar4::y));
}

TEST_P(ProgramScene, PointsInAGroupShareATile) {
    attach();
    const std::vector<double> corners{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1};
    show("a", corners, {5, 3});
    show("b", corners, {5, 3});
    EXPECT_TRUE(scene().selected_area());
    show("b", corners, {5, 3}, {{"group", "a"}});
    EXPECT_FALSE(scene().selected_area());
}

TEST_P(ProgramScene, ThePanelOutranksAParameterThatTheProgramRepeats) {
    attach();
    show_flat("u", 1);
    scene().set(*scene().selected(), "high", "2");
    show_flat("u", 1);
    EXPECT_NEAR(red_at(200), 128, 12);
}

TEST_P(ProgramScene, AParameterOfAnotherKindIsNamedAndTheArrayIsStillShown) {
    attach();
    show("u", std::vector<double>(64), {8, 8}, {{"colour", "red"}});
    ASSERT_EQ(warnings.size(), 1);
    EXPECT_NE(warnings[0].find("colour"), std::string::npos);
    EXPECT_NE(scene().selected()->view(), nullptr);
}

TEST_P(ProgramScene, TheSelectedArrayIsSavedAsNpy) {
    attach();
    show("u", {1, 2, 3, 4, 5, 6}, {2, 3});
    Progress progress;
    const std::string bytes = scene().export_as(".npy", progress);
    const io::Dataset saved = io::read_npy(bytes, progress);
    const float expected[]{1, 2, 3, 4, 5, 6};
    EXPECT_TRUE(std::ranges::equal(saved.array.bytes, std::as_bytes(std::span(expected))));
    EXPECT_EQ(saved.kind, ArrayKind::image) << "its shape alone would not say so";
}

TEST_P(ProgramScene, AProgramsScreenshotIsSavedOrItsFailureIsNamed) {
    attach();
    show_flat("u", 1);
    const ScratchFolder folder;
    EXPECT_EQ(screenshot(folder / "u.png"), "");
    EXPECT_EQ(folder.read("u.png").substr(16, 8), std::string("\0\0\0\x28\0\0\0\x1e", 8));
    EXPECT_EQ(screenshot(folder / "u.gif"), "its name must end in .png or .pdf");
    EXPECT_EQ(engine->target().size(), (Size{400, 150}));
}

TEST_P(ProgramScene, AParameterThatIsLeftOutHasItsDefaultAgain) {
    attach();
    std::vector<double> values(64, 0.5);
    values[0] = 0;
    values[1] = 1;
    show("u", values, {8, 8}, {{"cmap", "gray_r"}, {"vmin", "0.4"}});
    EXPECT_NEAR(red_at(200), 255 * 5 / 6.0, 2);
    scene().set(*scene().selected(), "gamma", "2");
    show("u", values, {8, 8}, {{"cmap", "gray"}, {"vmin", "0"}, {"vmax", "2"}});
    EXPECT_NEAR(red_at(200), 128, 2);
    show("u", values, {8, 8}, {{"gamma", "3"}});
    show("u", values, {8, 8});
    const Settings& settings = scene().selected()->settings();
    EXPECT_EQ(settings.changes_from(Settings(settings.parameters(), GetParam())),
              (std::vector<std::string>{"legend=false", "title=u"}));
}

TEST_P(ProgramScene, AnEmptyArrayIsAnEmptyTileAndARemovedOneHasNone) {
    attach();
    show_flat("gone", 0);
    show_flat("u", 1);
    const View* view = scene().shown_arrays()[1]->view();
    program.show_always("u", shown(ArrayView::dense(nullptr, ElementType::float32, {0, 8})));
    await_change();
    EXPECT_EQ(red_at(205), to_pixel(background_colour()).x);
    EXPECT_EQ(scene().shown_arrays()[1]->problem(), "");
    program.client->remove("gone");
    await_change();
    ASSERT_EQ(scene().shown_arrays().size(), 1);
    show_flat("u", 1);
    EXPECT_EQ(red_at(200), 255);
    EXPECT_EQ(scene().selected()->view(), view) << "so its camera stays";
    program.client->clear();
    await_change();
    EXPECT_EQ(scene().selected(), nullptr);
    EXPECT_TRUE(warnings.empty());
}

TEST_P(ProgramScene, APausedTileSaysItsStepAndAScreenshotIsOfTheNewestCopy) {
    attach();
    show_flat("u", 0);
    EXPECT_EQ(scene().selected()->caption(), "");
    scene().program()->set_paused(true);
    const TestArray white(stream(), std::vector<double>(64, 1), {8, 8});
    program.client->step(1200);
    program.show_always("u", shown(white.view(), stream().handle()));
    ASSERT_TRUE(eventually([&] { return scene().poll(), scene().selected()->caption() == "step 0 of 1,200"; }));
    EXPECT_EQ(red_at(200), 0);
    const ScratchFolder folder;
    EXPECT_EQ(screenshot(folder / "u.png"), "");
    EXPECT_EQ(scene().selected()->caption(), "step 1,200");
}

TEST_P(ProgramScene, EachOfManyTilesIsPaintedAsItWouldBeAlone) {
    attach({"columns=4"});
    const std::vector<std::pair<ArrayShape, ElementType>> forms{
        {{300, 400}, ElementType::float32},   {{9, 7}, ElementType::float64},   {{5000}, ElementType::float32},
        {{170, 90, 3}, ElementType::uint8},   {{700, 900}, ElementType::int16}, {{40}, ElementType::float64},
        {{1200, 1000}, ElementType::float32}, {{50, 3}, ElementType::float32}};
    const auto show_form = [&](std::size_t index) {
        const auto& [shape, type] = forms[index];
        std::vector<double> values(ArrayView::dense(nullptr, type, shape).count());
        for (std::size_t i = 0; i < values.size(); ++i)
            values[i] = static_cast<double>((i / 7 + i * i % 5) % (50 + 9 * index));
        if (type == ElementType::float32) values[3] = NAN;
        const TestArray array(stream(), values, shape, type);
        program.show_always(std::to_string(index).c_str(), shown(array.view(), stream().handle()));
        await_change();
    };
    constexpr Size tile{150, 100};
    std::vector<std::vector<uchar4>> alone;
    engine->resize(tile);
    for (std::size_t index = 0; index < forms.size(); ++index) {
        show_form(index);
        alone.push_back(picture(*engine));
        program.client->clear();
        await_change();
    }
    constexpr Size whole{4 * tile.width + 6, 2 * tile.height + 2};
    engine->resize(whole);
    for (std::size_t index = 0; index < forms.size(); ++index) show_form(index);
    const std::vector<uchar4> together = picture(*engine);
    for (std::size_t index = 0; index < forms.size(); ++index) {
        int worst = 0;
        for (std::size_t pixel = 0; pixel < tile.area(); ++pixel) {
            const std::size_t x = index % 4 * (tile.width + 2) + pixel % tile.width,
                              y = index / 4 * (tile.height + 2) + pixel / tile.width;
            worst = std::max(worst, std::abs(together[y * whole.width + x].y - alone[index][pixel].y));
        }
        EXPECT_LE(worst, 2) << index;
    }
}

TEST_P(ProgramScene, ACurveIsSavedWithItsSteps) {
    attach();
    for (const int step : {10, 30}) {
        program.client->step(step);
        show("loss", {0.5 * step}, {1});
    }
    Progress progress;
    const std::string bytes = scene().export_as(".npy", progress);
    const double expected[]{10, 5, 30, 15};
    EXPECT_TRUE(std::ranges::equal(io::read_npy(bytes, progress).array.bytes, std::as_bytes(std::span(expected))));
}

TEST_P(ProgramScene, IsSavedAsAStateThatOpensWithoutTheProgram) {
    attach({});
    show_flat("white", 1);
    program.client->step(7);
    show("loss", {0.25}, {1});
    show("cloud", {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1}, {5, 3});
    program.show_always("empty", shown(ArrayView::dense(nullptr, ElementType::float32, {0, 8})));
    await_change();
    scene().set(*scene().selected(), "high", "2");
    drag({100, 3}, {300, 40});
    const ScratchFolder folder;
    save(*engine, folder / "run.wgs");
    engine->frame(0);
    const std::vector<uchar4> expected = picture(*engine);
    const Size size = engine->target().size();
    engine.reset();

    engine = open(folder / "run.wgs", std::nullopt, {}, size);
    engine->frame(0);
    EXPECT_EQ(scene().program(), nullptr);
    EXPECT_TRUE(std::ranges::equal(picture(*engine), expected, {}, &uchar4::y, &uchar4::y));
}

ON_BOTH_BACKENDS(ProgramScene);

}  // namespace
}  // namespace warpglass
