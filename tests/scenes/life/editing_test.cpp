#include "core/input_error.hpp"
#include "support/scene_test.hpp"

namespace warpglass::life {
namespace {

using Command = Editor::Command;

// Ten pixels to a cell, with cell 0, 0 in the middle of the picture.
class LifeEditing : public SceneTest {
protected:
    void begin(std::vector<std::string> settings = {"topology=plane"}) {
        settings.insert(settings.end(), {"width=64", "height=64", "zoom=10"});
        engine_ = open("empty.rle", "x = 64, y = 64, rule = B3/S23:P64,64\n!", settings);
        engine_->is_interactive = true;
        engine_->load(engine_->setup());
    }

    Editor& editor() { return *engine_->scene().editor(); }

    void point(glm::vec2 cell, bool is_down = false, bool pressed = false) {
        engine_->scene().pointer(
            {.position = glm::vec2(85, 50) + 10.0F * cell, .picture = {160, 90}, .left = is_down, .pressed = pressed});
    }

    void drag(glm::vec2 from, glm::vec2 to) {
        point(from, true, true);
        point(to, true);
        point(to);
    }

    void paste(const char* text, glm::vec2 at) {
        editor().paste(text, unwatched());
        drag(at, at);
    }

    // The place, the generation and the runs.
    std::string cells() {
        const std::string text = engine_->scene().export_as(".rle", unwatched());
        const std::size_t header = text.find('\n'), runs = text.find('\n', header + 1) + 1;
        return text.substr(7, header - 7) + ' ' + text.substr(runs, text.size() - runs - 1);
    }

    std::unique_ptr<Engine> engine_;
};

TEST_P(LifeEditing, AClickTogglesTheCellThatTheProbeNames) {
    begin();
    drag({-3, 2}, {-3, 2});
    EXPECT_EQ(to_text(engine_->scene().probe().at(0).value), "-3, 2");
    EXPECT_EQ(cells(), "Pos=-3,2 Gen=0 o!");
    drag({-3, 2}, {-3, 2});
    EXPECT_EQ(stat<std::int64_t>(*engine_, "population"), 0);
}

TEST_P(LifeEditing, APasteShowsFirstAndThenJoinsTheCells) {
    begin();
    drag({-5, 0}, {-5, 0});
    point({2, 0});
    editor().paste("3o!", unwatched());
    engine_->frame(0);
    EXPECT_GT(picture(*engine_)[50 * 160 + 115].y, 200);
    EXPECT_EQ(cells(), "Pos=-5,0 Gen=0 o!");
    editor().perform(Command::turn_right);
    drag({2, 0}, {2, 0});
    EXPECT_EQ(cells(), "Pos=-5,-1 Gen=0 7bo$o6bo$7bo!");

    EXPECT_THROW(editor().paste("65o!", unwatched()), InputError);
    EXPECT_THROW(editor().paste("hello there", unwatched()), InputError);
    editor().paste("x = 1, y = 1, rule = B2/S\no!", unwatched());
    EXPECT_EQ(warnings.size(), 1U);
    editor().perform(Command::deselect);
    EXPECT_FALSE(editor().can(Command::turn_left));
}

TEST_P(LifeEditing, ASelectionMovesTurnsFlipsAndClearsAndEachIsUndone) {
    begin();
    paste("3o$o4bo!", {0, 0});
    std::vector<std::string> states{cells()};
    ASSERT_EQ(states.back(), "Pos=-3,-1 Gen=0 3o$o4bo!");
    editor().tool = Editor::Tool::select;
    drag({-3, -1}, {-1, 0});
    EXPECT_NE(editor().copy(unwatched()).find("\n3o$o!"), std::string::npos);
    drag({-2, 0}, {-2, 2});
    states.push_back(cells());
    EXPECT_EQ(states.back(), "Pos=-3,0 Gen=0 5bo$3o$o!");
    for (const auto& [command, expected] : {std::pair{Command::flip_left_right, "Pos=-3,0 Gen=0 5bo$3o$2bo!"},
                                            {Command::flip_top_bottom, "Pos=-3,0 Gen=0 5bo$2bo$3o!"},
                                            {Command::turn_right, "Pos=-3,0 Gen=0 5bo$o$o$2o!"},
                                            {Command::erase_outside, "Pos=-3,1 Gen=0 o$o$2o!"},
                                            {Command::turn_left, "Pos=-3,1 Gen=0 2bo$3o!"},
                                            {Command::erase, "Pos=0,0 Gen=0 !"}}) {
        editor().perform(command);
        EXPECT_EQ(states.emplace_back(cells()), expected);
    }
    for (std::size_t back = states.size() - 1; back-- > 0;) {
        editor().perform(Command::undo);
        EXPECT_EQ(cells(), states[back]);
    }
    editor().perform(Command::redo);
    EXPECT_EQ(cells(), states[1]);
}

TEST_P(LifeEditing, AFillPastTheEdgeGrowsAnUnboundedUniverseUpToItsLimit) {
    begin({"topology=unbounded", "grows_to=800"});
    editor().tool = Editor::Tool::select;
    drag({-100, -50}, {99, 49});
    editor().perform(Command::fill_at_random);
    EXPECT_NEAR(stat<std::int64_t>(*engine_, "population"), 10000, 300);
    const std::string filled = cells();
    EXPECT_TRUE(filled.starts_with("Pos=-100,-50 "));
    drag({2000, 2000}, {2001, 2001});
    EXPECT_THROW(editor().perform(Command::fill_at_random), InputError);
    EXPECT_EQ(cells(), filled);
}

TEST_P(LifeEditing, RunsAreUndoneAndAnyGenerationIsReached) {
    begin({"topology=unbounded"});
    paste("bo$2bo$3o!", {0, 0});
    engine_->step(400);
    engine_->step(400);
    editor().end_run();
    engine_->step(800);
    EXPECT_EQ(cells(), "Pos=399,399 Gen=1600 bo$2bo$3o!");
    editor().perform(Command::undo);
    EXPECT_EQ(cells(), "Pos=199,199 Gen=800 bo$2bo$3o!");
    engine_->step(static_cast<int>(editor().rewind_for(40)));
    EXPECT_EQ(cells(), "Pos=9,9 Gen=40 bo$2bo$3o!");
    editor().perform(Command::undo);
    EXPECT_EQ(cells(), "Pos=199,199 Gen=800 bo$2bo$3o!");
}

TEST_P(LifeEditing, AnotherRuleSizeOrTopologyKeepsTheCellsAndTheGeneration) {
    begin();
    paste("bo$2bo$3o!", {0, 0});
    engine_->step(8);
    const std::string before = cells();
    for (const auto& [key, value] : {std::pair{"rule", "23/3/9"},
                                     {"width", "333"},
                                     {"topology", "unbounded"},
                                     {"rule", "R12,C0,M1,S1..2,B3..3,NM"},
                                     {"topology", "torus"},
                                     {"height", "9"}}) {
        set(*engine_, key, value);
        EXPECT_EQ(cells(), before) << key;
    }
    EXPECT_TRUE(warnings.empty());
    set(*engine_, "width", "1");
    EXPECT_EQ(warnings.size(), 1U);
    editor().perform(Command::undo);
    EXPECT_EQ(cells(), before);
    EXPECT_EQ(editor().assignments(engine_->setup().settings).at(2), "width=333");
}

TEST_P(LifeEditing, ARunThroughAnEditIsUndoneWithItAndTheEditedStartIsKept) {
    begin({"topology=unbounded"});
    paste("bo$2bo$3o!", {0, 0});
    const std::string start = cells();
    engine_->step(8000);
    const std::string later = cells();
    set(*engine_, "rule", "B/S");
    engine_->step(3);
    editor().perform(Command::undo);
    EXPECT_EQ(cells(), later);
    EXPECT_TRUE(editor().rewind_to_edited_start());
    EXPECT_EQ(cells(), start);
    EXPECT_FALSE(editor().rewind_to_edited_start());
    point({0, 0});
    EXPECT_EQ(to_text(engine_->scene().probe().at(0).value), "0, 0");
}

TEST_P(LifeEditing, NoRewindToTheStartLosesALaterEdit) {
    for (const bool edits_the_start : {false, true}) {
        begin();
        if (edits_the_start) paste("2o$2o!", {-5, 0});
        engine_->step(3);
        drag({2, 2}, {4, 2});
        const std::string edited = cells();
        EXPECT_FALSE(editor().rewind_to_edited_start());
        EXPECT_EQ(cells(), edited);
    }
}

TEST_P(LifeEditing, AHigherLimitLetsAUniverseGrowAgain) {
    begin({"topology=unbounded", "grows_to=64", "rule=B1/S"});
    paste("o!", {0, 0});
    engine_->step(28);
    EXPECT_TRUE(stat<bool>(*engine_, "reached_edge"));
    set(*engine_, "grows_to", "1000");
    engine_->step(36);
    EXPECT_TRUE(cells().starts_with("Pos=-64,-64 "));
}

TEST_P(LifeEditing, AStateOpensThoughItsFirstPatternNoLongerFits) {
    engine_ = start("life", {"pattern=gosper-gun", "width=64", "height=64"});
    set(*engine_, "width", "20");
    const std::string before = cells();
    const SceneState state = engine_->save_state();
    engine_->load(engine_->setup(), &state);
    EXPECT_EQ(cells(), before);
}

ON_BOTH_BACKENDS(LifeEditing);

}  // namespace
}  // namespace warpglass::life
