#include <unistd.h>

#include <future>

#include "engine/watching.hpp"
#include "io/npy.hpp"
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
    ProgramScene& scene() { return *watched_program(*engine); }

    // Returns once it is in the picture.
    void show(const char* name, const std::vector<double>& values, const ArrayShape& shape,
              std::vector<warpglass_parameter> parameters = {}) {
        const TestArray array(stream(), values, shape);
        warpglass_options options{};
        options.parameters = parameters.data();
        options.parameter_count = parameters.size();
        program.show_always(name, shown(array.view(), stream().handle()), options);
        ASSERT_TRUE(eventually([&] { return scene().poll().arrays > 0; }));
        engine->frame(0);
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
    using protocol::Kind;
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
    scene().set(*scene().arrays()[1], "group", "low");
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

TEST_P(ProgramSceneTest, AWrongParameterIsNamedAndTheArrayIsStillShown) {
    attach();
    show("u", std::vector<double>(64), {8, 8}, {{"color", "red"}});
    ASSERT_EQ(warnings.size(), 1);
    EXPECT_NE(warnings[0].find("color"), std::string::npos);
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
    const auto screenshot = [&](const char* name) {
        auto failure =
            std::async(std::launch::async, [&] { return program.client->screenshot(folder / name, 40, 30); });
        eventually([&] {
            scene().poll();
            serve_screenshots(*engine);
            return failure.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        });
        return failure.get();
    };
    EXPECT_EQ(screenshot("u.png"), "");
    EXPECT_EQ(folder.read("u.png").substr(16, 8), std::string("\0\0\0\x28\0\0\0\x1e", 8));
    EXPECT_EQ(screenshot("u.gif"), "its name must end in .png");
    EXPECT_EQ(engine->target().size(), (Size{400, 150}));
}

ON_BOTH_BACKENDS(ProgramSceneTest);

}  // namespace
}  // namespace warpglass
