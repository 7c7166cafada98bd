#include <gmock/gmock-matchers.h>
#include <sys/resource.h>

#include <csignal>
#include <sstream>

#include "control/app_controller.hpp"
#include "engine/start_cost.hpp"
#include "io/state_file.hpp"
#include "opening/saving.hpp"
#include "support/scene_test.hpp"
#include "support/scratch_folder.hpp"

namespace warpglass {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* glider = "x = 3, y = 3, rule = B3/S23:T16,16\nbo$2bo$3o!";

class FilesTest : public SceneTest {
protected:
    std::string refusal(const fs::path& file, const std::vector<std::string>& assignments = {}) {
        return message_of<InputError>([&] { open(file, std::nullopt, assignments); });
    }

    fs::path saved_glider() {
        save(*open("glider.rle", glider), folder / "glider.wgs");
        return folder / "glider.wgs";
    }

    ScratchFolder folder;
};

ON_BOTH_BACKENDS(FilesTest);

TEST_P(FilesTest, ASavedStateHoldsItsSourceFile) {
    const auto engine = open(saved_glider(), std::nullopt, {"speed=7"});
    EXPECT_EQ(engine->scene().steps_per_frame(), 7);
    engine->load(engine->setup());
    EXPECT_EQ(stat<std::int64_t>(*engine, "population"), 5);
    EXPECT_THAT(refusal(saved_glider(), {"pattern=acorn"}), HasSubstr("pattern cannot change in a saved state"));
}

TEST_P(FilesTest, AFewCellsFarApartAreALargeStart) {
    const auto cost_of = [&](const char* pattern) {
        const Request request{.path = folder.write("pattern.rle", pattern)};
        const Device device = stream().device();
        return describe_large_start(warpglass::open(all_scenes(), request, device, unwatched()).setup, device);
    };
    EXPECT_THAT(cost_of("x = 60000, y = 60000, rule = B3/S23\n3o59999$59997b3o!"), HasSubstr("GiB of"));
    EXPECT_EQ(cost_of(glider), "");
}

TEST_P(FilesTest, SettingsApplyOnTopOfASavedState) {
    save(*open("glider.rle", glider, {"trails=false"}), folder / "plain.wgs");
    EXPECT_EQ(stat<std::int64_t>(*open(folder / "plain.wgs", std::nullopt, {"trails=true"}), "population"), 5);
}

TEST_P(FilesTest, ComingBackToAFilesBodiesBringsBackItsTimeStep) {
    save(*open("earth.csv", "2e30,0,0,0,0,0,0\n6e24,1.5e11,0,0,0,29800,0\n", {"G=si"}), folder / "earth.wgs");
    SceneSetup setup = open(folder / "earth.wgs", std::nullopt)->setup();
    const double dt = setup.settings.real("dt");
    EXPECT_GT(dt, 3600);
    setup.settings.set("preset", "plummer");
    setup.settings.set("preset", "file");
    EXPECT_EQ(setup.settings.real("dt"), dt);
}

TEST_P(FilesTest, AnyCutOrFlippedByteOfASavedStateIsRefused) {
    const std::string whole = platform::read_file(saved_glider(), 1 << 20);
    const auto read = [](const std::string& bytes) {
        std::istringstream stream(bytes);
        Progress progress;
        return io::read_state_file(stream, progress);
    };
    EXPECT_TRUE(read(whole).contains("setup"));
    for (std::size_t at = 0; at < whole.size(); at += 3) {
        std::string flipped = whole;
        flipped[at] ^= 0x10;
        EXPECT_THAT(message_of<InputError>([&] { read(flipped); }), StartsWith("offset ")) << at;
        EXPECT_THAT(message_of<InputError>([&] { read(whole.substr(0, at)); }), HasSubstr("cut short")) << at;
    }
    std::string future = whole;
    future[8] = 3;
    EXPECT_THAT(refusal(folder.write("future.wgs", future)),
                HasSubstr("future.wgs: offset 8: its format is version 3"));
}

TEST_P(FilesTest, AFileThatNoSceneTakesIsNamedWithTheCause) {
    EXPECT_THAT(refusal(folder / "gone.rle"), HasSubstr("gone.rle: No such file"));
    EXPECT_THAT(refusal(folder / ""), HasSubstr("folder with no numbered files"));
    EXPECT_THAT(refusal(folder.write("empty.rle", "")), HasSubstr("empty.rle: it is empty"));
    EXPECT_THAT(refusal(folder.write("a.wgs", "some other file")), HasSubstr("does not start as a saved state"));
    EXPECT_THAT(refusal(folder.write("a.xyzzy", std::string(64, '\1'))),
                HasSubstr("its format is not one that Warpglass knows"));
}

TEST_P(FilesTest, AFailedSaveLeavesTheOldFileAndAGoodOneKeepsItsLink) {
    const auto engine = open("glider.rle", glider);
    const fs::path old = folder.write("old.wgs", "precious");
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    const rlimit full_disk{100, limit.rlim_max};
    std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &full_disk);
    const std::string message = message_of<Error>([&] { save(*engine, old); });
    setrlimit(RLIMIT_FSIZE, &limit);
    EXPECT_THAT(message, HasSubstr("old.wgs: File too large"));
    EXPECT_EQ(platform::read_file(old, 100), "precious");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder / ""), {}), 1);

    fs::permissions(old, fs::perms::owner_read | fs::perms::owner_write);
    fs::create_symlink(old, folder / "link.wgs");
    save(*engine, folder / "link.wgs");
    EXPECT_EQ(platform::read_start(old, 8), io::state_file_magic);
    EXPECT_EQ(fs::status(old).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST_P(FilesTest, TheWindowsSceneGoesOnUntilAFileOpens) {
    AppController app(
        all_scenes(), InteropOptions{.backend = GetParam(), .mode = Mode::copy},
        [&](Engine& engine) {
            engine.load(built_in(scene_named(all_scenes(), "ripples"), stream().device(), {"resolution=64"}));
        },
        {8, 8});
    FileLoader& files = app.files;
    const auto scene_after_reading = [&] {
        while (files.is_busy()) app.advance({8, 8});
        return app.engine()->scene_name();
    };
    files.open({.path = folder.write("short.csv", "m,x,y,z,vx,vy,vz\n1,0,0,0,0,0,0\n1,2\n")});
    EXPECT_EQ(scene_after_reading(), "ripples");
    EXPECT_THAT(files.take_failure().value().message, HasSubstr("short.csv: line 3"));
    EXPECT_FALSE(app.edit.copy());

    files.paste("");
    EXPECT_EQ(app.host.notices().back().text, "the clipboard holds no text");
    files.paste(glider);
    files.cancel();
    EXPECT_EQ(scene_after_reading(), "ripples");

    app.playback.paused = true;
    files.paste(glider);
    EXPECT_EQ(scene_after_reading(), "life");
    EXPECT_THAT(app.edit.copy().value(), HasSubstr("bo$2bo$3o!"));
    EXPECT_TRUE(files.recent.empty());

    const fs::path file = folder.write("pair.csv", "1,1,0,0,0,0.5,0\n1,-1,0,0,0,-0.5,0\n");
    for (int repeat = 0; repeat < 2; ++repeat) {
        files.open({.path = file});
        EXPECT_EQ(scene_after_reading(), "nbody");
    }
    EXPECT_EQ(files.recent, std::vector<std::string>{file});
}

}  // namespace
}  // namespace warpglass
