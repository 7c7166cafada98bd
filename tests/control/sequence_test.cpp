// Files that change, numbered files, and what a run records over time.
#include <fmt/format.h>
#include <gmock/gmock-matchers.h>

#include <cmath>
#include <thread>

#include "control/app_controller.hpp"
#include "core/stopwatch.hpp"
#include "io/npy.hpp"
#include "support/scene_test.hpp"
#include "support/scratch_folder.hpp"

namespace warpglass {
namespace {

using testing::HasSubstr;

class Sequences : public SceneTest {
protected:
    // Each image along the first axis holds the next number.
    static std::string filled(float first, const std::vector<std::size_t>& shape = {8, 9}) {
        std::vector<float> values;
        for (std::size_t image = 0; image < (shape.size() == 3 ? shape[0] : 1); ++image)
            values.resize(values.size() + shape.back() * shape.end()[-2], first + static_cast<float>(image));
        return io::write_npy(ElementType::float32, shape, std::as_bytes(std::span(values)));
    }

    static std::vector<double> maxima(Engine& engine, int frames) {
        std::vector<double> found(frames);
        for (double& each : found) {
            engine.frame();
            each = stat<double>(engine, "max");
        }
        return found;
    }

    std::unique_ptr<AppController> window_on(const std::filesystem::path& file) {
        const auto load = [&](Engine& engine) {
            warpglass::open(all_scenes(), {.path = file}, stream().device(), unwatched()).load_into(engine);
        };
        return std::make_unique<AppController>(all_scenes(), InteropOptions{.backend = GetParam(), .mode = Mode::copy},
                                               load, Size{64, 48});
    }

    static bool advance_until(AppController& app, const std::function<bool()>& holds) {
        for (const Stopwatch clock; clock.milliseconds() < 60'000 && !holds();) {
            app.advance({64, 48});
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
        }
        return holds();
    }

    ScratchFolder folder;
};

ON_BOTH_BACKENDS(Sequences);

TEST_P(Sequences, NumberedFilesPlayInTheOrderOfTheirNumbers) {
    for (const int number : {8, 9, 10})
        folder.write(fmt::format("u{}.npy", number), filled(static_cast<float>(number)));
    EXPECT_THAT(maxima(*open(folder / "u9.npy", std::nullopt), 2), testing::ElementsAre(9, 9));
    EXPECT_THAT(maxima(*open(folder / "u9.npy", std::nullopt, {"play=true", "rate=30"}), 6),
                testing::ElementsAre(9, 9, 10, 10, 8, 8));
    EXPECT_THAT(maxima(*open(folder / "u9.npy", std::nullopt, {"frame=2"}), 1), testing::ElementsAre(10));
    EXPECT_THAT(message_of<InputError>([&] { open(folder / "u9.npy", std::nullopt, {"frame=3"}); }),
                HasSubstr("from 0 to 2"));
}

TEST_P(Sequences, ALeadingAxisPlays) {
    const auto film = open_as("image", "film.npy", filled(1, {5, 8, 9}), {"play=true", "rate=60"});
    EXPECT_EQ(Timeline::frames_to_play(*film), 5);
    EXPECT_THAT(maxima(*film, 6), testing::ElementsAre(1, 2, 3, 4, 5, 1));
}

TEST_P(Sequences, AFolderOfSlicesIsAVolumeUnlessOneDiffers) {
    for (const int number : {1, 2, 4})
        folder.write(fmt::format("z{:03}.npy", number), filled(static_cast<float>(number)));
    const auto volume = open(folder / "", std::nullopt);
    volume->frame(0);
    EXPECT_EQ(volume->scene_name(), "volume");
    EXPECT_EQ(stat<double>(*volume, "sum"), 7 * 72);
    EXPECT_THAT(warnings, testing::Contains(HasSubstr("gaps")));
    folder.write("z003.npy", filled(3, {8, 10}));
    EXPECT_THAT(message_of<InputError>([&] { open(folder / "", std::nullopt); }), HasSubstr("z003.npy is not"));
}

TEST_P(Sequences, ARewrittenFileIsShownWithTheSameSettingsAndHalfOfOneIsNot) {
    const auto app = window_on(folder.write("u.npy", filled(1)));
    const auto shows = [&](double value) { return stat<double>(*app->engine(), "max") == value; };
    app->set_parameter("colour_map", "turbo");
    app->set_parameter("zoom", "3");
    ASSERT_TRUE(advance_until(*app, [&] { return shows(1); }));

    folder.write("u.npy", filled(2).substr(0, 200));
    ASSERT_TRUE(advance_until(*app, [&] { return app->files.is_following_a_change(); }));
    ASSERT_TRUE(advance_until(*app, [&] { return !app->files.is_following_a_change(); }));
    EXPECT_TRUE(shows(1));

    for (const std::size_t side : {9, 20}) {
        folder.write("u.npy", filled(static_cast<float>(side), {8, side}));
        ASSERT_TRUE(advance_until(*app, [&] { return shows(static_cast<double>(side)); }));
        EXPECT_EQ(to_text(app->engine()->view_settings().value("colour_map")), "turbo");
        EXPECT_EQ(app->engine()->view_settings().real("zoom"), 3);
    }
}

TEST_P(Sequences, TheWindowKeepsItsPictureAtAFileThatCannotBeRead) {
    folder.write("u2.npy", "broken");
    folder.write("u3.npy", filled(3));
    const auto app = window_on(folder.write("u1.npy", filled(1)));
    for (const auto& [frame, value] : {std::pair{"1", 1}, {"2", 3}}) {
        app->set_parameter("frame", frame);
        ASSERT_TRUE(advance_until(*app, [&] { return !app->engine()->awaits_file(); }));
        EXPECT_EQ(stat<double>(*app->engine(), "max"), value);
    }
}

TEST_P(Sequences, ACameraPathPassesThroughTheMarkedViewsTheShortWayRound) {
    const auto engine = start("mesh", {"rings=64"});
    CameraPath path;
    for (const char* view : {"170,10,2", "-170,30,8"}) {
        set(*engine, "camera", view);
        path.mark(*engine);
    }
    const std::vector<double> middle = path.view_at(0.5);
    EXPECT_NEAR(std::abs(middle.at(0)), 180, 1e-3);
    EXPECT_NEAR(middle.at(1), 20, 1e-3);
    EXPECT_NEAR(middle.at(2), 4, 1e-3) << "distances move by equal ratios";
    CameraPath(path.text()).place_camera(*engine, 0);
    EXPECT_NEAR(engine->report().pose.at(1), 10, 1e-3);
    EXPECT_THROW(CameraPath("1,2;3"), InputError);
}

TEST_P(Sequences, EachFigureOverTimeIsThatOfItsOwnStep) {
    const std::vector<std::pair<std::string, std::vector<std::string>>> scenes{
        {"nbody", {"preset=plummer", "bodies=100"}}, {"life", {"width=64", "height=64"}}};
    for (const auto& [name, settings] : scenes) {
        const auto engine = start(name, settings);
        FigureLog late, exact;
        for (int row = 0; row < 12; ++row) {
            late.add(engine->steps(), engine->scene().readout());
            exact.add(engine->steps(), engine->scene().stats());
            engine->frame(11);
        }
        for (std::size_t column = 0; column < late.series().size(); ++column) {
            const auto& [key, label, values] = late.series()[column];
            int filled_rows = 0;
            for (std::size_t row = 0; row < values.size(); ++row) {
                if (std::isnan(values[row])) continue;
                ++filled_rows;
                EXPECT_NEAR(values[row], exact.series()[column].values[row], 1e-9) << key << " in row " << row;
            }
            EXPECT_GE(filled_rows, 3) << key;
        }
    }
}

TEST(FigureLogTest, ALateFigureGoesToTheStepWhereItWasMeasured) {
    FigureLog log;
    log.add(0, {{"late", "Late", 0.0, "", std::nullopt}});
    log.add(10, {{"late", "Late", 1.0, "", 10}});
    log.add(20, {{"late", "Late", 1.0, "", 20}});
    log.add(20, {{"late", "Late", 3.0, "", 0}});
    EXPECT_EQ(log.csv(), "step,late\n0,1\n10,\n20,3\n");
}

TEST(FigureLogTest, StaysBoundedAndEvenlySpaced) {
    FigureLog log;
    for (std::int64_t step = 0; step < 40'000; ++step) log.add(step, {{"twice", "Twice", 2 * step}});
    ASSERT_EQ(log.steps().size(), 10'000U);
    EXPECT_EQ(log.steps().back(), 39'996);
    EXPECT_THAT(log.csv(), testing::StartsWith("step,twice\n0,0\n4,8\n"));
}

}  // namespace
}  // namespace warpglass
