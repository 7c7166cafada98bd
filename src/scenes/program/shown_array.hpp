#pragma once

#include <memory>

#include "scenes/array_file.hpp"
#include "scenes/program/parameters.hpp"

namespace warpglass::program {

// One name of a running program: its newest array, its settings, and the view that they call for. An array that cannot
// be drawn leaves a problem in place of the view.
class ShownArray {
public:
    using Chosen = std::vector<std::pair<std::string, std::string>>;  // keys and values; the later outrank the earlier

    // The user's settings outrank those of the program's first call. `complain` hears of the program's mistakes.
    ShownArray(ViewContext context, std::string name, Chosen by_user, std::function<void(const std::string&)> complain);

    // Its memory must stay valid until the next call. Returns whether it is a new version.
    bool take(const FeedArray& array);
    // Throws InputError, and then all goes on as it was.
    void set(const std::string& key, const std::string& text);
    void resize(Size picture);
    // Drops the view if the change fails.
    void change_view(const std::function<void(View&)>& change);

    const std::string& name() const { return name_; }
    const FeedArray& source() const { return source_; }
    bool has_arrived() const { return source_.has_arrived(); }
    bool is_empty() const { return has_arrived() && source_.is_empty(); }
    protocol::Kind kind() const { return kind_; }
    // Null while it has no elements, or there is a problem.
    View* view() const { return source_.is_empty() ? nullptr : view_.get(); }
    // For the corner of its tile: the step, once it has been behind the program, and the program's note.
    std::string caption(bool is_brief = false) const;
    const std::string& problem() const { return problem_; }
    const Settings& settings() const { return settings_; }
    ParameterReport report() const;
    // The user's settings, which make another look the same.
    Chosen chosen() const;

    // Arrays with the same text here may share a picture, or a camera and a range.
    std::string group() const { return settings_[keys::group].empty() ? name_ : settings_[keys::group]; }
    bool can_share() const { return kind_ != protocol::Kind::plot && kind_ != protocol::Kind::volume; }
    bool is_hidden() const { return settings_[keys::hidden]; }

    bool is_frozen = false;

private:
    void choose(const std::string& key, const std::string& text);
    // Returns those that are new.
    Chosen follow_program(const Chosen& given);
    protocol::Kind wanted_kind() const;
    void rebuild_settings();
    void mention_other_kinds() const;
    void show();
    ViewData selected_data();

    ViewContext context_;
    std::string name_;
    std::function<void(const std::string&)> complain_;
    std::optional<Chosen> by_program_;  // of its latest call
    Chosen by_user_;                    // They outrank those.
    FeedArray source_;
    bool has_been_behind_ = false;
    protocol::Kind kind_ = protocol::Kind::plot;
    Settings settings_;
    LeadingAxes axes_;
    // It outlasts an empty array, so that the camera stays. No call may reach it until it is shown the next elements.
    std::unique_ptr<View> view_;
    Size view_picture_;
    bool has_new_settings_ = false;  // that the view has not had
    std::string problem_;
};

}  // namespace warpglass::program
