#include "scenes/program/shown_array.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "state/parameter_lists.hpp"
#include "views/field/field_view.hpp"
#include "views/legend/ticks.hpp"
#include "views/mesh/mesh_view.hpp"
#include "views/plot/plot_view.hpp"
#include "views/points/points_view.hpp"
#include "views/volume/volume_view.hpp"

namespace warpglass::program {
namespace {

using protocol::Kind;

Kind to_kind(ArrayKind kind) {
    return static_cast<Kind>(static_cast<int>(kind) + 1);
}

ArrayKind to_array_kind(Kind kind) {
    return kind == Kind::mesh ? ArrayKind::points : static_cast<ArrayKind>(static_cast<int>(kind) - 1);
}

std::unique_ptr<View> create_view(Kind kind, const ViewContext& context, const Settings& settings) {
    switch (kind) {
        case Kind::points: return std::make_unique<PointsView>(context, settings);
        case Kind::image: return std::make_unique<FieldView>(context, settings);
        case Kind::volume: return std::make_unique<VolumeView>(context, settings);
        case Kind::mesh: return std::make_unique<MeshView>(context, settings);
        default: return std::make_unique<PlotView>(context, settings);
    }
}

bool have_one_form(const FeedArray& a, const FeedArray& b) {
    const auto form = [](const FeedArray& of) {
        return std::tuple(of.array.type, of.array.lengths(), of.values.lengths(), of.faces.lengths(), of.grid);
    };
    return form(a) == form(b);
}

}  // namespace

ShownArray::ShownArray(ViewContext context, std::string name, Chosen by_user,
                       std::function<void(const std::string&)> complain)
    : context_(std::move(context)),
      name_(std::move(name)),
      complain_(std::move(complain)),
      by_user_(std::move(by_user)),
      settings_(array_parameters(kind_), context_.stream.device().backend()) {
    context_.warn = [this, warn = context_.warn](const std::string& text) { warn(name_ + ": " + text); };
}

void ShownArray::choose(const std::string& key, const std::string& text) {
    std::erase_if(by_user_, [&](const auto& earlier) { return earlier.first == key; });
    by_user_.emplace_back(key, text);
}

ShownArray::Chosen ShownArray::follow_program(const Chosen& given) {
    const std::optional<Chosen> last = std::exchange(by_program_, given);
    if (!last) return given;
    const auto missing_from = [](Chosen these, const Chosen& those) {
        std::erase_if(these, [&](const auto& each) { return std::ranges::count(those, each) > 0; });
        return these;
    };
    Chosen added = missing_from(given, *last);
    for (const Chosen& changes : {added, missing_from(*last, given)}) {
        for (const auto& change : changes) {
            const std::string& key = change.first;
            std::erase_if(by_user_, [&](const auto& chosen) {
                return chosen.first == key ||
                       (settings_.has(chosen.first) && std::ranges::count(settings_.parameter(chosen.first).implies,
                                                                          key, &Chosen::value_type::first) > 0);
            });
        }
    }
    return added;
}

Kind ShownArray::wanted_kind() const {
    Kind kind = Kind::automatic;
    const auto& names = protocol::kind_names;
    for (const Chosen& list : {by_program_.value_or(Chosen()), by_user_}) {
        for (const auto& [key, text] : list) {
            const auto* named = std::ranges::find(names, lower_case(text));
            if (key == keys::kind.name && named != names.end()) kind = static_cast<Kind>(named - names.begin());
        }
    }
    if (kind != Kind::automatic) return kind;
    if (source_.kind == Kind::mesh) return Kind::mesh;
    return source_.is_empty() ? kind_ : to_kind(usual_kind(source_.array.lengths(), source_.array.type));
}

// They depend only on the latest call and on the user, so it does not matter which earlier calls the viewer saw.
void ShownArray::rebuild_settings() {
    const Kind kind = wanted_kind();
    const bool is_other_kind = std::exchange(kind_, kind) != kind;
    if (is_other_kind) view_.reset();
    Chosen implicit{{warpglass::keys::title, name_}};
    if (const auto& [x, y, z] = source_.grid.spacing; x != 0)
        implicit.emplace_back(volume_keys::spacing, number_list_text({std::abs(x), std::abs(y), std::abs(z)}, 9));
    Settings settings(array_parameters(kind), context_.stream.device().backend());
    for (const Chosen& list : {implicit, by_program_.value_or(Chosen()), by_user_}) {
        for (const auto& [key, text] : list) {
            try {
                if (settings.has(key)) settings.set(key, text);
            } catch (const InputError&) {  // The value is for another kind.
            }
        }
    }
    has_new_settings_ |= is_other_kind || !settings.changes_from(settings_).empty();
    settings_ = std::move(settings);
}

bool ShownArray::take(const FeedArray& array) {
    source_.later_step = array.later_step;
    has_been_behind_ |= array.has_arrived() && array.later_step && !array.series;
    if (array.version == source_.version) return false;
    const FeedArray last = std::exchange(source_, array);
    if (!has_arrived()) return true;

    Chosen given = array.parameters;
    if (array.kind != Kind::automatic)
        given.emplace(given.begin(), keys::kind, protocol::kind_names.at(static_cast<std::size_t>(array.kind)));
    const bool is_first = !by_program_, is_like_last = given == by_program_ && have_one_form(array, last);
    if (!is_like_last) {
        const Chosen added = follow_program(given);
        rebuild_settings();
        for (const auto& [key, text] : is_empty() ? Chosen() : added) {
            try {
                settings_.parameter(key).parse(text);
            } catch (const InputError& error) {
                complain_(error.what());
            }
        }
    }
    // A view that has refused an array would refuse its like again.
    if (view_ || !is_like_last) show();
    if (is_first && !is_empty()) mention_other_kinds();
    return true;
}

void ShownArray::mention_other_kinds() const {
    if (settings_[keys::kind] != Kind::automatic || kind_ == Kind::mesh) return;
    const ArrayView& array = source_.array;
    std::vector<std::string_view> others;
    for (const ArrayKind other : other_likely_kinds(array.lengths(), array.type)) others.push_back(name_of(other));
    if (!others.empty())
        context_.warn(fmt::format("shape {} is shown as kind={}; for {}, use kind= or Show as in the panel",
                                  shape_text(array.lengths()), name_of(to_array_kind(kind_)),
                                  fmt::join(others, " or ")));
}

std::string ShownArray::caption(bool is_brief) const {
    std::string step;
    if (source_.later_step || has_been_behind_) step = (is_brief ? "" : "step ") + count_text(source_.step);
    if (source_.later_step == source_.step) {
        step += ", an earlier call";
    } else if (source_.later_step) {
        step += " of " + count_text(*source_.later_step);
    }
    return step + (step.empty() || source_.note.empty() ? "" : ", ") + source_.note;
}

ViewData ShownArray::selected_data() {
    if (kind_ == Kind::mesh && !source_.faces) throw InputError("a mesh needs faces, and the program gave none");
    axes_ = LeadingAxes(lay_out(source_.array, to_array_kind(kind_)));
    axes_.keep_within(settings_);
    return {axes_.select(settings_), source_.values, source_.faces, source_.series};
}

void ShownArray::show() {
    if (source_.is_empty()) {
        axes_ = {};
        return problem_.clear();
    }
    try {
        const ViewData data = selected_data();
        if (!view_) {
            view_ = create_view(kind_, context_, settings_);
            has_new_settings_ = true;
            view_picture_ = context_.picture;
        }
        // The old array may be gone, so the view gets the new one before anything else.
        view_->show(data);
        if (std::exchange(view_picture_, context_.picture) != context_.picture) view_->resize(context_.picture);
        if (std::exchange(has_new_settings_, false)) view_->update(settings_);
        problem_.clear();
    } catch (const Error& error) {
        if (is_sticky(error)) throw;
        view_.reset();
        if (std::exchange(problem_, error.what()) != problem_) complain_(problem_);
    }
}

void ShownArray::change_view(const std::function<void(View&)>& change) try {
    if (view() != nullptr) change(*view_);
} catch (const OutOfMemory& error) {
    view_.reset();
    problem_ = error.what();
}

void ShownArray::resize(Size picture) {
    context_.picture = picture;
    change_view([&](View& view) {
        if (std::exchange(view_picture_, picture) != picture) view.resize(picture);
    });
}

void ShownArray::set(const std::string& key, const std::string& text) {
    // A change starts from what the user sees.
    Settings settings = settings_;
    const ParameterReport reported = report();
    std::vector<std::string> adopted = settings.parameter(key).keeps;
    adopted.push_back(key);
    std::erase_if(adopted, [&](const std::string& each) { return !reported[each].value; });
    for (const std::string& each : adopted) settings.adopt(each, reported[each].value.value_or(Value()));
    const Settings seen = settings;
    settings.set(key, text);

    const bool keeps_view = view() != nullptr && key != keys::kind.name;
    const bool selects_another = keeps_view && axes_.select(settings).data != axes_.select(settings_).data;
    if (keeps_view) {
        view_->update(seen);
        view_->update(settings);
    }
    settings_ = settings;
    for (const std::string& each : adopted) choose(each, to_text(seen.value(each)));
    choose(key, to_text(settings.value(key)));
    if (!has_arrived()) return;
    has_new_settings_ |= !keeps_view;
    if (wanted_kind() != kind_) rebuild_settings();
    if (!keeps_view || selects_another) show();
}

ParameterReport ShownArray::report() const {
    ParameterReport report;
    if (view() != nullptr) view_->report(report);
    axes_.report(report);
    report.hide(keys::group, !can_share());
    report.hide(keys::hidden);
    report.limit_choices(keys::kind, protocol::kind_names.size() - (source_.faces ? 0 : 1));
    return report;
}

ShownArray::Chosen ShownArray::chosen() const {
    Chosen all = by_user_;
    const ParameterReport reported = report();
    for (const char* key : {warpglass::keys::camera.name, warpglass::keys::magnification.name}) {
        if (const std::optional<Value> value = reported[key].value) all.emplace_back(key, to_text(*value));
    }
    return all;
}

}  // namespace warpglass::program
