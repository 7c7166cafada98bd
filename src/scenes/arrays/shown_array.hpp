#pragma once

#include <exception>
#include <memory>

#include "core/stopwatch.hpp"
#include "scenes/arrays/choosing_kind.hpp"
#include "scenes/arrays/difference.hpp"
#include "scenes/arrays/locating.hpp"
#include "scenes/arrays/program_camera.hpp"
#include "scenes/arrays/shown_part.hpp"
#include "spaces/view.hpp"

namespace warpglass {

// One name of a store: its newest array, its settings, and the view that they call for. The view is made and brought up
// to date only when it is to be seen. An array that cannot be drawn leaves a problem in its place.
class ShownArray {
public:
    // What a saved state holds of it.
    struct Saved {
        KeysAndValues chosen{};  // by the user
        SceneState view{};
    };

    // The user's settings outrank those of the program's first call. `complain` hears of the source's mistakes.
    ShownArray(ViewContext context, std::string name, Saved saved, std::function<void(const std::string&)> complain);
    ShownArray(const ShownArray&) = delete;
    ShownArray& operator=(const ShownArray&) = delete;

    // Lent memory must stay valid until the next call. Returns whether it is a new version.
    bool take(const StoredArray& array);
    // These three follow it, in this order.
    void set_role(const Role& role);
    // Does nothing unless `compare` is set. The other is null if there is none of that name.
    void compare_with(const StoredArray* other);
    // Tells the source of any parameter that does nothing, and once of a shape that could mean something else.
    void review_source();
    // Gives the view the newest array and settings, in a picture of this size.
    void show(Size picture, const PageStyle& style, Progress& progress = unwatched());
    // Throws InputError unless it has that parameter, and the value suits it and the array.
    void check(const std::string& key, const std::string& text) const;
    // The user's settings, which have been checked. If it throws, all goes on as it was.
    void assign(const KeysAndValues& chosen);
    // Drops the view if it lacks the memory for the change.
    void change_view(const std::function<void(View&)>& change);
    // Of the whole array, where the view has only a part.
    void start_scans() {
        if (view() != nullptr) part_.start_scans();
    }
    // Once in a frame, before its legend is drawn.
    void update_figures();
    // Moves to its part, and as near to it as settings lead.
    std::optional<FoundElement> go_to_first_not_finite();
    // Marks the element at these indices of the source. The first time, it also moves to its part.
    void mark(const std::optional<ArrayShape>& indices);
    Saved save();
    // What the user has set, with a camera that has been moved. Unlike a saved view, it suits other data too.
    KeysAndValues chosen_with_camera();

    const std::string& name() const { return name_; }
    const StoredArray& source() const { return source_; }
    bool has_arrived() const { return source_.has_arrived(); }
    bool is_empty() const { return has_arrived() && source_.is_empty(); }
    ArrayKind kind() const { return kind_; }
    const LeadingAxes& axes() const { return axes_; }
    // Null unless it shows the newest array.
    View* view() const { return is_shown_ ? view_.get() : nullptr; }
    // What that view was given.
    const LayerData& shown_data() const { return part_.data(); }
    bool is_still() const {
        return view() == nullptr || (view_->is_still() && part_.is_settled() && difference_.is_settled());
    }
    // For the range of a live picture: the count of its changes in a second, or 0 if it is at rest.
    int range_patience() const;
    // For the corner of its tile: the part that it draws, the step once it has been behind, and the source's note.
    std::string caption(bool is_brief = false) const;
    // Nothing unless the source has reduced or rounded the array.
    std::optional<ValueSummary> unreduced_figures() const;
    std::optional<FoundElement> marked() const;
    // From a pick in its layer, as stored_indices() gives them.
    std::optional<ArrayShape> stored_index(const ArrayShape& picked) const;
    // Nothing unless it is compared with another.
    std::optional<Difference::Errors> errors(bool must_be_exact) const;
    // What its shape could well mean instead.
    std::optional<ArrayKind> other_kind() const;
    bool has_failed() const { return failure_ != nullptr; }
    const std::string& problem() const { return problem_; }
    // Throws what has led to the problem, if there is one.
    void require_no_problem() const;
    const Settings& settings() const { return settings_; }
    ParameterReport report() const;
    const KeysAndValues& chosen() const { return by_user_; }

    // Arrays with the same text here share a tile, or a camera and a range.
    std::string group() const { return settings_[array_keys::group].empty() ? name_ : settings_[array_keys::group]; }
    // By the program or the user.
    bool is_given(std::string_view key) const;
    // It holds whole numbers, and nobody has said what they are.
    bool may_be_labels() const;
    bool is_hidden() const { return settings_[array_keys::hidden]; }

    bool is_frozen = false;
    std::optional<std::int64_t> step_in_view;  // of the scene, while that shows an earlier one
    bool is_in_sight = false;                  // show() sets it.
    // The mouse steers this in place of the view, for a picture that the program renders.
    std::optional<ProgramCamera> program_camera;

private:
    void choose(const std::string& key, const std::string& text);
    // Returns those that are new.
    KeysAndValues follow_program(const KeysAndValues& given);
    KindWishes wishes(const KeysAndValues& newest = {}) const;
    ArrayKind kind_with(const KindWishes& wishes) const;
    ArrayLayout layout_as(ArrayKind kind) const;
    Settings settings_for(ArrayKind kind, bool is_difference) const;
    bool is_compared() const { return !settings_[array_keys::compare].empty(); }
    void rebuild_settings();
    void lay_out_axes();
    void update_view_out_of_sight();
    void update_view(Progress& progress);
    void note_problem(const Error& error);

    ViewContext context_;
    std::string name_;
    std::function<void(const std::string&)> complain_;
    std::optional<KeysAndValues> by_program_;  // of its latest call
    KeysAndValues by_user_;                    // They outrank those.
    StoredArray source_;
    StoredArray drawn_;  // that, or its difference from another
    mutable Difference difference_;
    std::pair<std::uint64_t, std::uint64_t> compared_versions_{};
    std::int64_t compared_step_ = 0;
    std::optional<ArrayShape> mark_;
    bool has_moved_to_mark_ = false;
    Role role_;
    KeysAndValues unreviewed_;  // of the program's parameters
    bool has_reviewed_shape_ = false;
    PageStyle style_;
    bool has_been_behind_ = false;
    Stopwatch since_change_;
    double between_changes_ms_ = 0;
    bool changes_seldom_ = false;  // so each picture stands alone
    ArrayKind kind_ = ArrayKind::plot;
    Settings settings_;
    LeadingAxes axes_;

    ShownPart part_{context_};
    // It outlasts an empty array and a problem, so that the camera stays.
    std::unique_ptr<View> view_;
    SceneState saved_view_;  // until there is a view to load it
    bool is_shown_ = false;
    bool has_new_settings_ = false;  // that the view has not had
    std::exception_ptr failure_;     // An array like this one would fail again.
    std::string problem_;
};

}  // namespace warpglass
