#include <gmock/gmock.h>
#include <unistd.h>

#include <future>
#include <glm/trigonometric.hpp>

#include "io/npy.hpp"
#include "opening/saving.hpp"
#include "opening/watching.hpp"
#include "recording/screenshots.hpp"
#include "show/parameter_rules.hpp"
#include "support/scene_test.hpp"
#include "support/test_array.hpp"
#include "support/test_program.hpp"

namespace warpglass {
namespace {

class ProgramSceneTest : public SceneTest {
protected:
    void TearDown() override { engine.reset(); }

    void attach(const std::vector<std::string>& assignments = {"legend=false"}) {
        InteropOptions options = strict_options(stream().device());
        options.warn = [this](const std::string& text) { warnings.push_back(text); };
        engine = std::make_unique<Engine>(options, Size{400, 150});
        open_program(getpid(), assignments, GetParam()).load_into(*engine);
    }
    ArrayScene& scene() { return *engine->arrays(); }

    // Returns once it is in the picture.
    void show(const char* name, const std::vector<double>& values, const ArrayShape& shape,
              std::vector<warpglass_parameter> parameters = {}) {
        const TestArray array(stream(), values, shape);
        warpglass_options options{};
        options.parameters = parameters.data();
        options.parameter_count = parameters.size();
        program.show_always(name, shown(array.view(), stream().handle()), options);
        await_change();
    }
    void await_change() {
        ASSERT_TRUE(eventually([&] { return scene().poll(); }));
        engine->frame(0);
    }
    std::string screenshot(const std::filesystem::path& path) {
        auto failure = std::async(std::launch::async, [&] {
            return program.client->screenshot(path, {40, 30, nullptr, nullptr, 0});
        });
        eventually([&] {
            scene().poll();
            ProgramScreenshots().serve(*engine);
            return failure.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        });
        return failure.get();
    }
    void show_flat(const char* name, double value, const char* group = "") {
        show(name, std::vector<double>(64, value), {8, 8},
             {{"colour_map", "grey"}, {"low", "0"}, {"high", "1"}, {"group", group}});
    }

    int red_at(int x) {
        engine->frame(0);
        return picture(*engine)[75 * 400 + x].x;
    }
    void drag(glm::vec2 from, glm::vec2 to) {
        const Size size = engine->target().size();
        scene().pointer({.position = from, .picture = size, .left = true, .pressed = true});
        scene().pointer({.position = to, .motion = to - from, .picture = size, .left = true});
        scene().pointer({.position = to, .picture = size});
    }

    TestProgram program;
    std::unique_ptr<Engine> engine;
};

TEST_P(ProgramSceneTest, TilesCanBeMovedEnlargedAndHidden) {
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

TEST_P(ProgramSceneTest, ANameMayChangeItsShapeAndKind) {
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

TEST_P(ProgramSceneTest, EveryModeDrawsTheSamePicture) {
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

TEST_P(ProgramSceneTest, FieldsInAGroupShareTheirRange) {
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

TEST_P(ProgramSceneTest, PointsInAGroupShareATile) {
    attach();
    const std::vector<double> corners{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1};
    show("a", corners, {5, 3});
    show("b", corners, {5, 3});
    EXPECT_TRUE(scene().selected_area());
    show("b", corners, {5, 3}, {{"group", "a"}});
    EXPECT_FALSE(scene().selected_area());
}

TEST_P(ProgramSceneTest, ThePanelOutranksAParameterThatTheProgramRepeats) {
    attach();
    show_flat("u", 1);
    scene().set(*scene().selected(), "high", "2");
    show_flat("u", 1);
    EXPECT_NEAR(red_at(200), 128, 12);
}

TEST_P(ProgramSceneTest, AParameterOfAnotherKindIsNamedAndTheArrayIsStillShown) {
    attach();
    show("u", std::vector<double>(64), {8, 8}, {{"colour", "red"}});
    ASSERT_EQ(warnings.size(), 1);
    EXPECT_NE(warnings[0].find("colour"), std::string::npos);
    EXPECT_NE(scene().selected()->view(), nullptr);
}

TEST_P(ProgramSceneTest, TheSelectedArrayIsSavedAsNpy) {
    attach();
    show("u", {1, 2, 3, 4, 5, 6}, {2, 3});
    Progress progress;
    const std::string bytes = scene().export_as(".npy", progress);
    const io::Dataset saved = io::read_npy(bytes, progress);
    const float expected[]{1, 2, 3, 4, 5, 6};
    EXPECT_TRUE(std::ranges::equal(saved.array.bytes, std::as_bytes(std::span(expected))));
    EXPECT_EQ(saved.kind, ArrayKind::image) << "its shape alone would not say so";
}

TEST_P(ProgramSceneTest, AProgramsScreenshotIsSavedOrItsFailureIsNamed) {
    attach();
    show_flat("u", 1);
    const ScratchFolder folder;
    EXPECT_EQ(screenshot(folder / "u.png"), "");
    EXPECT_EQ(folder.read("u.png").substr(16, 8), std::string("\0\0\0\x28\0\0\0\x1e", 8));
    EXPECT_EQ(screenshot(folder / "u.gif"), "its name must end in .png or .pdf");
    EXPECT_EQ(engine->target().size(), (Size{400, 150}));
}

TEST_P(ProgramSceneTest, AParameterThatIsLeftOutHasItsDefaultAgain) {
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

TEST_P(ProgramSceneTest, AnEmptyArrayIsAnEmptyTileAndARemovedOneHasNone) {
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

TEST_P(ProgramSceneTest, APausedTileSaysItsStepAndAScreenshotIsOfTheNewestCopy) {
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

TEST_P(ProgramSceneTest, EachOfManyTilesIsPaintedAsItWouldBeAlone) {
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

TEST_P(ProgramSceneTest, ACurveIsSavedWithItsSteps) {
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

TEST_P(ProgramSceneTest, IsSavedAsAStateThatOpensWithoutTheProgram) {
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

ON_BOTH_BACKENDS(ProgramSceneTest);

TEST_P(ProgramSceneTest, OneSliderTakesAllTilesBackWhileTheProgramRunsOn) {
    attach({"legend=false", "title="});
    const auto show_step = [&](int step) {
        program.client->step(step);
        show_flat("rising", step / 255.0);
        if (step % 20 == 0) show_flat("falling", 1 - step / 255.0);
    };
    for (int step = 0; step <= 50; step += 10) show_step(step);
    scene().show_moment(3);
    EXPECT_EQ(std::tuple(scene().moments().value().step, scene().moments().value().length), std::tuple(30, 6));
    EXPECT_EQ(std::pair(red_at(100), red_at(300)), std::pair(30, 235));
    EXPECT_EQ(scene().shown_arrays()[1]->caption(), "step 20");

    scene().pin_moment(true);
    program.client->step(70);
    const TestArray later(stream(), std::vector(64, 70 / 255.0), {8, 8});
    program.show_always("rising", shown(later.view(), stream().handle()));
    ASSERT_TRUE(eventually([&] { return scene().poll(), scene().history().moments().size() == 7; }));
    EXPECT_EQ(red_at(100), 30);
    scene().pointer({.position = {100, 75}, .picture = {400, 150}});
    const Rewind::Trace trace = scene().trace_under_pointer();
    EXPECT_THAT(trace.steps, testing::ElementsAre(0, 10, 20, 30, 40, 50, 70));
    EXPECT_EQ(trace.values.at(0).back(), static_cast<float>(70 / 255.0));

    const ScratchFolder folder;
    save(*engine, folder / "run.wgs");
    scene().show_moment(std::nullopt);
    set(*engine, "history", "0.001");
    EXPECT_LE(scene().history().bytes(), 1048);
    set(*engine, "rising/compare", "rising@30");
    EXPECT_NEAR(scene().selected()->errors(true).value().largest, 40 / 255.0, 1e-7);

    program.client->finish();
    engine.reset();
    engine = open(folder / "run.wgs", std::nullopt, {}, {400, 150});
    EXPECT_EQ(red_at(100), 30);
    set(*engine, "step", "45");
    EXPECT_EQ(std::pair(red_at(100), red_at(300)), std::pair(40, 215));
}

TEST_P(ProgramSceneTest, AClickOnACurveGoesToItsStep) {
    attach({"legend=false", "title="});
    for (int step = 0; step < 5; ++step) {
        program.client->step(step);
        show("loss", {1.0 * step}, {});
        show_flat("field", step / 255.0);
    }
    ASSERT_TRUE(eventually([&] { return scene().poll(), scene().history().moments().size() == 5; }));
    drag({55, 75}, {55, 75});
    EXPECT_EQ(red_at(300), 1);
    EXPECT_EQ(scene().shown_arrays()[0]->source().series.value().count, 5);
}

TEST_P(ProgramSceneTest, AClickGivesTheProgramItsPlaceAndItsIndex) {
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

TEST_P(ProgramSceneTest, ACameraIsSetAndReadInTheUnitsOfTheData) {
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

TEST_P(ProgramSceneTest, APictureThatIsAskedForItsCameraOrbits) {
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

TEST_P(ProgramSceneTest, ATileOffersWhatElseItsShapeCouldMean) {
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

TEST(ParameterRules, TakeWhatTheViewsTake) {
    const std::vector<std::string> others{"",
                                          "x",
                                          "-1e9",
                                          "-1",
                                          "0",
                                          "0.5",
                                          "1",
                                          "2.5",
                                          "1e9",
                                          "1,2",
                                          "1,2,3",
                                          "0,0,0",
                                          "1,2,3,4",
                                          "4,3,2,1",
                                          "1,2,3,4,5,6",
                                          "#ff0000",
                                          "0:ff0000:0,1:00ff00:1"};
    for (unsigned number = 1; number < protocol::kind_names.size(); ++number) {
        const auto kind = static_cast<protocol::Kind>(number);
        const std::span<const Parameter> declared =
            array_parameters(kind_named(protocol::kind_names.at(number)).value());
        std::size_t matched = 0;
        for (const client::ParameterRule& rule : client::parameter_rules()) {
            const auto parameter = std::ranges::find(declared, rule.key, &Parameter::key);
            if ((rule.kinds & client::bit_of(kind)) == 0) continue;
            SCOPED_TRACE(std::string(rule.key) + " of " + std::string(protocol::kind_names.at(number)));
            EXPECT_NE(parameter, declared.end());
            if (parameter == declared.end()) continue;
            ++matched;
            std::vector<std::string> values = others;
            for (const Choice& choice : parameter->choices) values.push_back(choice.name);
            for (const std::string_view word : client::split(rule.words, ' ')) values.emplace_back(word);
            for (const double end : {parameter->min, parameter->max})
                values.insert(values.end(), {to_text(end), to_text(end * 0.99), to_text(end * 1.01)});
            for (const std::string& value : values) {
                bool is_taken = true;
                try {
                    parameter->parse(value);
                } catch (const InputError&) {
                    is_taken = false;
                }
                EXPECT_EQ(rule.accepts(value), is_taken) << value;
            }
        }
        EXPECT_EQ(matched, declared.size()) << protocol::kind_names.at(number);
    }
}

}  // namespace
}  // namespace warpglass
