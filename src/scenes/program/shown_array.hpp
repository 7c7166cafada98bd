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

    // Its memory must stay valid until the next call.
    void take(const FeedArray& array);
    // Throws InputError, and then all goes on as it was.
    void set(const std::string& key, const std::string& text);
    void resize(Size picture);
    // Drops the view if the change fails.
    void change_view(const std::function<void(View&)>& change);

    const std::string& name() const { return name_; }
    const FeedArray& source() const { return source_; }
    bool has_arrived() const { return source_.version > 0; }
    protocol::Kind kind() const { return kind_; }
    // Null before the first array, and while there is a problem.
    View* view() const { return view_.get(); }
    const std::string& problem() const { return problem_; }
    const Settings& settings() const { return settings_; }
    ParameterReport report() const;
    // What makes another look the same.
    Chosen chosen() const;

    // Arrays with the same text here may share a picture, or a camera and a range.
    std::string group() const { return settings_[keys::group].empty() ? name_ : settings_[keys::group]; }
    bool can_share() const { return kind_ != protocol::Kind::plot && kind_ != protocol::Kind::volume; }
    bool is_hidden() const { return settings_[keys::hidden]; }

    bool is_frozen = false;

private:
    void choose(const std::string& key, const std::string& text);
    protocol::Kind wanted_kind() const;
    void adopt_kind(protocol::Kind kind);
    void show(bool has_new_settings);
    ViewData selected_data();

    ViewContext context_;
    std::string name_;
    std::function<void(const std::string&)> complain_;
    Chosen by_user_, chosen_;
    FeedArray source_;
    protocol::Kind kind_ = protocol::Kind::plot;
    Settings settings_;
    LeadingAxes axes_;
    std::unique_ptr<View> view_;
    std::string problem_;
};

}  // namespace warpglass::program
