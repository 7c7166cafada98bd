#pragma once

#include "control/engine_host.hpp"
#include "control/undo_history.hpp"
#include "control/unsaved_work.hpp"
#include "opening/opening.hpp"

namespace warpglass {

// A change that waits for the user's word.
struct Question {
    std::string title;
    std::string text;
    std::string action;  // on the button that agrees
    std::function<void()> on_agree;
};

// Replaces the running scene so that nothing is lost: it keeps the old one for undo, and asks first where it cannot, or
// where the new one needs much time or memory.
class SceneSwitcher {
public:
    struct Change {
        Opened opened;
        bool cost_is_accepted = false;  // the same scene has started before
        std::function<void()> on_done{};
        // By default, a failure becomes a notice.
        std::function<void(const std::exception&)> on_failure{};
    };

    explicit SceneSwitcher(EngineHost& host) : host_(host) {}

    void replace(Change change);
    // Starts at once, unless the setup needs much time or memory.
    void ask_if_large(const SceneSetup& setup, const std::function<void()>& start);
    // For a change that gives the scene other data. A run or edits that it would lose are kept first.
    void change_data(const std::function<void()>& change);
    // Before a live change that would overwrite what the user drew.
    void keep_settings();

    bool can_restore(UndoHistory::Direction direction) const { return history_.next(direction) != nullptr; }
    void restore(UndoHistory::Direction direction);
    // A replaced scene that holds unsaved work; null if there is none.
    const Checkpoint* kept_unsaved() const { return history_.find_unsaved(); }
    void restore_unsaved();

    UnsavedWork& work() { return work_; }
    const std::optional<Question>& question() const { return question_; }
    void ask(Question question) { question_ = std::move(question); }
    void answer(bool agrees);

    // After every replacement.
    std::function<void()> on_replaced;
    // The share of free host memory that one kept scene may take.
    double max_kept_share = 0.5;

private:
    using Proceed = std::function<void(std::optional<Checkpoint>)>;

    void keep_then(const Proceed& proceed);
    std::optional<Checkpoint> checkpoint(const std::string& unsaved);
    void load(const Change& change, std::optional<Checkpoint> replaced);

    EngineHost& host_;
    UnsavedWork work_;
    UndoHistory history_;
    std::optional<Question> question_;
};

}  // namespace warpglass
