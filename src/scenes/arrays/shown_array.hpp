#pragma once

#include <exception>
#include <memory>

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
    // Gives the view the newest array and settings, in a picture of this size.
    void show(Size picture, Progress& progress = unwatched());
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
    // Moves the part and the camera there, and returns the element's indices in the stored array.
    std::optional<ArrayShape> go_to_first_not_finite();
    Saved save();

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
    bool is_still() const { return view() == nullptr || (view_->is_still() && part_.is_settled()); }
    // For the corner of its tile: the part that it draws, the step once it has been behind, and the source's note.
    std::string caption(bool is_brief = false) const;
    const std::string& problem() const { return problem_; }
    // Throws what has led to the problem, if there is one.
    void require_no_problem() const;
    const Settings& settings() const { return settings_; }
    ParameterReport report() const;
    const KeysAndValues& chosen() const { return by_user_; }

    // Arrays with the same text here may share a world, or a camera and a range.
    std::string group() const { return settings_[array_keys::group].empty() ? name_ : settings_[array_keys::group]; }
    bool can_share() const { return kind_ != ArrayKind::plot && kind_ != ArrayKind::volume; }
    // It is points or a mesh in three dimensions.
    bool can_share_world() const;
    bool is_hidden() const { return settings_[array_keys::hidden]; }

    bool is_frozen = false;
    bool is_in_sight = false;  // show() sets it.

private:
    void choose(const std::string& key, const std::string& text);
    // Returns those that are new.
    KeysAndValues follow_program(const KeysAndValues& given);
    ArrayKind kind_for(const std::string& choice) const;
    ArrayLayout layout_as(ArrayKind kind) const;
    void rebuild_settings();
    void lay_out_axes();
    void mention_other_kinds() const;
    void update_view(Progress& progress);
    void note_problem(const Error& error);

    ViewContext context_;
    std::string name_;
    std::function<void(const std::string&)> complain_;
    std::optional<KeysAndValues> by_program_;  // of its latest call
    KeysAndValues by_user_;                    // They outrank those.
    StoredArray source_;
    bool has_been_behind_ = false;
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
