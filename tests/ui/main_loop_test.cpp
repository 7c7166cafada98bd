#include "app/main_loop.hpp"

#include <gmock/gmock-matchers.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <vector>

#include "scenes/life/scene.hpp"
#include "support/editable_scene.hpp"
#include "support/faulty_scene.hpp"
#include "support/gl_test.hpp"
#include "support/scratch_folder.hpp"
#include "support/scripted_presenter.hpp"
#include "ui/typed_number.hpp"

namespace warpglass {
namespace {

using testing::HasSubstr;

constexpr input::Modifiers control{.control = true};

class MainLoopTest : public GlTest {
protected:
    MainLoopTest() {
        // With no dialog program to be found, the window asks for paths itself.
        setenv("PATH", (folder / "").c_str(), 1);
        std::filesystem::current_path(folder / "");
        app.playback.real_time = false;
        loop.run_frame();
    }
    ~MainLoopTest() override {
        setenv("PATH", path_.c_str(), 1);
        std::filesystem::current_path(working_folder_);
    }

    EditableScene& scene() { return static_cast<EditableScene&>(app.engine()->scene()); }
    std::string setting(const char* key) { return to_text(app.engine()->setup().settings.value(key)); }
    void mark() { presenter.click(600, 300); }
    void run(KeyCode key, input::Modifiers modifiers = {}) {
        presenter.press(key, modifiers);
        loop.run_frame();
    }
    int marks_in(const char* name) {
        warpglass::open(scenes, {.path = folder / name}, Device(), unwatched()).load_into(*app.engine());
        return scene().marks;
    }
    // A right click does nothing to the other widgets.
    void open_first_slider() {
        for (float y = 150; y < 600 && !ImGui::GetIO().WantTextInput; y += 12) {
            presenter.click(250, y, Button::right);
            loop.run_frame();
        }
    }

    ScratchFolder folder;
    ScriptedPresenter presenter;
    const std::array<SceneInfo, 2> scenes{EditableScene::info(), life_scene()};
    AppController app{scenes,
                      InteropOptions{.backend = Backend::cpu, .mode = Mode::copy},
                      [](Engine& engine) { engine.load(default_setup(EditableScene::info(), nullptr, Backend::cpu)); },
                      {8, 8}};
    MainLoop loop{presenter, app};

private:
    std::string path_ = std::getenv("PATH");
    std::filesystem::path working_folder_ = std::filesystem::current_path();
};

TEST_F(MainLoopTest, KeysTypedAtADialogWithinOneFrameAreText) {
    mark();
    presenter.press(key_for('s'), control);
    presenter.type("run33");
    presenter.press(KeyCode::backspace);
    run(KeyCode::enter);
    EXPECT_TRUE(std::filesystem::exists(folder / "run3.wgs"));
    EXPECT_EQ(scene().marks, 1);
    EXPECT_EQ(app.engine()->interop().mode(), Mode::copy);
    EXPECT_FALSE(app.playback.paused);
    EXPECT_EQ(app.unsaved_work(), "");
}

TEST_F(MainLoopTest, EveryClickAndKeyOfOneFrameCounts) {
    for (int click = 0; click < 3; ++click) mark();
    presenter.type("3nn");
    const int steps = scene().steps;
    loop.run_frame();
    EXPECT_EQ(scene().marks, 3);
    EXPECT_EQ(scene().steps, steps + 2);
    EXPECT_THAT(presenter.title, HasSubstr("ring, paused"));
}

TEST_F(MainLoopTest, AStepActsBeforeTheKeysThatFollowItInOneFrame) {
    app.playback.paused = true;
    app.files.paste("x = 3, y = 1\n3o!");
    while (app.files.is_busy()) loop.run_frame();
    ASSERT_NE(app.edit.editor(), nullptr);
    const auto copied_after = [&](const char* steps, bool undoes) {
        presenter.type(steps);
        if (undoes) presenter.press(key_for('z'), control);
        run(key_for('c'), control);
        return presenter.copied;
    };
    EXPECT_THAT(copied_after("n", false), testing::AllOf(HasSubstr("Gen=1\n"), HasSubstr("o$o$o!")));
    EXPECT_THAT(copied_after("nn", true), testing::AllOf(HasSubstr("Gen=2\n"), HasSubstr("3o!")));
    EXPECT_THAT(copied_after("", false), HasSubstr("Gen=2\n"));

    presenter.type("n");
    run(KeyCode::f12);
    run(KeyCode::f12);
    std::vector<std::string> screenshots;
    for (const auto& file : std::filesystem::directory_iterator(folder / ""))
        screenshots.push_back(folder.read(file.path().filename()));
    ASSERT_EQ(screenshots.size(), 2U);
    EXPECT_TRUE(screenshots[0] == screenshots[1]);
}

TEST_F(MainLoopTest, EscapeClosesAMenu) {
    presenter.click(25, 10);
    loop.run_frame();
    ASSERT_TRUE(ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup));
    run(KeyCode::escape);
    EXPECT_FALSE(ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup));
}

TEST_F(MainLoopTest, ASliderTakesADecimalCommaAndEscapeLeavesIt) {
    open_first_slider();
    presenter.type("2,5");
    run(KeyCode::enter);
    EXPECT_EQ(setting("gain"), "2.5");
    open_first_slider();
    presenter.type("7");
    run(KeyCode::escape);
    EXPECT_EQ(setting("gain"), "2.5");
}

TEST(TypedNumber, ACommaIsNeverGuessed) {
    EXPECT_EQ(ui::respell_number(" -0,125 ", false), "-0.125");
    EXPECT_EQ(ui::respell_number("1,000", true), "1000");
    EXPECT_EQ(ui::respell_number("1,234,567.5", false), "1234567.5");
    EXPECT_EQ(ui::respell_number("1,2,3", false), "1,2,3");
    EXPECT_THROW(ui::respell_number("1,500", false), InputError);
}

TEST_F(MainLoopTest, UndoBringsBackWhatAResetReplaced) {
    mark();
    run(key_for('r'));
    EXPECT_EQ(scene().marks, 0);
    run(key_for('z'), control);
    EXPECT_EQ(scene().marks, 1);
    EXPECT_EQ(app.unsaved_work(), "your edits");
    run(key_for('y'), control);
    EXPECT_EQ(scene().marks, 0);
    // Scenes with nothing in them never push the edits out.
    for (int reset = 0; reset < 30; ++reset) app.reset();
    while (app.switcher.can_restore(UndoHistory::Direction::undo) && scene().marks == 0) run(key_for('z'), control);
    EXPECT_EQ(scene().marks, 1);
}

TEST_F(MainLoopTest, UndoBringsBackWhatARestartOrAnotherSceneReplaced) {
    mark();
    loop.run_frame();
    app.set_parameter("cost", "1");
    EXPECT_EQ(scene().marks, 0);
    run(key_for('z'), control);
    EXPECT_EQ(setting("cost"), "0");
    EXPECT_EQ(scene().marks, 1);
    app.select_scene(FaultyScene::info());
    ASSERT_EQ(app.engine()->setup().info, &FaultyScene::info());
    run(key_for('z'), control);
    ASSERT_EQ(app.engine()->setup().info, &EditableScene::info());
    EXPECT_EQ(scene().marks, 1);
}

TEST_F(MainLoopTest, AnUndoThatReplacesEditsSaysHowToGetThemBack) {
    run(key_for('r'));
    mark();
    run(key_for('z'), control);
    EXPECT_EQ(scene().marks, 0);
    EXPECT_EQ(app.host.notices().back().text, "Ctrl+Y brings back your edits");
    run(key_for('y'), control);
    EXPECT_EQ(scene().marks, 1);
}

TEST_F(MainLoopTest, UndoBringsBackADrawnTransferFunction) {
    app.set_parameter("transfer", "0:ff0000:0.5");
    EXPECT_EQ(app.unsaved_work(), "your transfer function");
    app.set_parameter("transfer", "ice");
    run(key_for('z'), control);
    EXPECT_EQ(setting("transfer"), "0:ff0000:0.5");
}

TEST_F(MainLoopTest, ItAsksOnlyWhereWorkCannotBeKept) {
    app.switcher.max_kept_share = 0;
    run(key_for('r'));
    EXPECT_FALSE(app.switcher.question());
    mark();
    run(key_for('r'));
    ASSERT_TRUE(app.switcher.question());
    run(KeyCode::escape);
    EXPECT_EQ(scene().marks, 1);
    presenter.press(key_for('r'));
    run(KeyCode::enter);
    EXPECT_EQ(scene().marks, 0);
}

TEST_F(MainLoopTest, ALongRunIsWorkUnlessItIsAnUntouchedDemo) {
    app.switcher.work().add_run_time(3.6e6);
    EXPECT_EQ(app.unsaved_work(), "");
    app.set_parameter("gain", "2");
    EXPECT_EQ(app.unsaved_work(), "a run of 60 min");
}

TEST_F(MainLoopTest, QuittingWithEditsAsksAndCanSave) {
    mark();
    presenter.script.emplace_back(input::CloseRequested{});
    run(KeyCode::escape);
    EXPECT_FALSE(loop.interface().wants_to_quit());
    presenter.press(key_for('q'), control);
    presenter.press(KeyCode::enter);
    presenter.type("kept");
    run(KeyCode::enter);
    EXPECT_TRUE(std::filesystem::exists(folder / "kept.wgs"));
    EXPECT_TRUE(loop.interface().wants_to_quit());
}

TEST_F(MainLoopTest, QuittingAsksForEditsThatOnlyUndoHoldsAndSavesEachScene) {
    mark();
    run(key_for('r'));
    mark();
    mark();
    run(key_for('r'));
    run(key_for('r'));
    run(key_for('q'), control);
    for (const char* name : {"second", "first"}) {
        ASSERT_FALSE(loop.interface().wants_to_quit());
        EXPECT_EQ(app.unsaved_work(), "your edits in an earlier Editable scene");
        presenter.press(KeyCode::enter);
        presenter.type(name);
        run(KeyCode::enter);
    }
    EXPECT_TRUE(loop.interface().wants_to_quit());
    EXPECT_EQ(marks_in("first.wgs"), 1);
    EXPECT_EQ(marks_in("second.wgs"), 2);
}

TEST_F(MainLoopTest, QuittingAsksForEditsThatOnlyRedoHolds) {
    run(key_for('r'));
    mark();
    run(key_for('z'), control);
    ASSERT_EQ(scene().marks, 0);
    run(key_for('q'), control);
    EXPECT_FALSE(loop.interface().wants_to_quit());
    run(KeyCode::enter);
    EXPECT_EQ(scene().marks, 1);
}

TEST_F(MainLoopTest, QuittingDoesNotAskForWhatWasSavedBeforeItWasReplaced) {
    mark();
    loop.run_frame();
    app.set_parameter("transfer", "0:ff0000:0.5");
    ASSERT_TRUE(app.files.save("kept.wgs"));
    app.set_parameter("transfer", "ice");
    run(key_for('r'));
    run(key_for('q'), control);
    EXPECT_TRUE(loop.interface().wants_to_quit());
}

TEST_F(MainLoopTest, ALargeStartWaitsForTheUsersWord) {
    app.set_parameter("cost", "40");
    EXPECT_THAT(app.switcher.question().value().text, HasSubstr("about 40 s"));
    EXPECT_EQ(setting("cost"), "0");
    run(KeyCode::enter);
    EXPECT_EQ(setting("cost"), "40");
}

TEST_F(MainLoopTest, ALongStartShowsProgressAndEscapeCancelsIt) {
    mark();
    loop.run_frame();
    presenter.on_present = [&] { presenter.press(KeyCode::escape); };
    app.set_parameter("endless", "true");
    EXPECT_THAT(presenter.title, HasSubstr("busy"));
    EXPECT_EQ(setting("endless"), "false");
    EXPECT_EQ(scene().marks, 1);
}

TEST_F(MainLoopTest, APausedSceneRestsUntilSomethingHappens) {
    run(key_for(' '));
    std::this_thread::sleep_for(std::chrono::milliseconds(750));
    loop.run_frame();
    EXPECT_GT(presenter.last_wait, 0);
    app.playback.always_redraw = true;
    loop.run_frame();
    EXPECT_EQ(presenter.last_wait, 0);
}

TEST_F(MainLoopTest, ThePictureFillsItsAreaAtAnyScale) {
    for (const float scale : {0.896F, 1.0F, 2.0F}) {
        presenter.display_scale = scale;
        for (int frame = 0; frame < 2; ++frame) loop.run_frame();
        const ui::Area area = loop.interface().scene_area();
        EXPECT_NEAR(area.corner.x, 352 * scale, 1);
        EXPECT_EQ(area.corner.x + app.engine()->target().size().width, 900);
        EXPECT_EQ(area.corner.y + app.engine()->target().size().height, 700);
    }
}

}  // namespace

}  // namespace warpglass
