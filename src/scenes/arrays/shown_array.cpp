#include "scenes/arrays/shown_array.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "layers/kinds.hpp"
#include "scenes/arrays/locating.hpp"
#include "views/legend/ticks.hpp"

namespace warpglass {
namespace {

bool have_one_form(const StoredArray& a, const StoredArray& b) {
    const auto form = [](const StoredArray& of) {
        return std::tuple(of.kind, of.array.type, of.array.lengths(), of.values.lengths(), of.faces.lengths(),
                          of.facts.spacing, of.defaults, of.title);
    };
    return form(a) == form(b);
}

std::vector<std::string> assignments_of(const KeysAndValues& list) {
    std::vector<std::string> assignments;
    assignments.reserve(list.size());
    for (const auto& [key, text] : list) assignments.push_back(key + "=" + text);
    return assignments;
}

}  // namespace

ShownArray::ShownArray(ViewContext context, std::string name, Saved saved,
                       std::function<void(const std::string&)> complain)
    : context_(std::move(context)),
      name_(std::move(name)),
      complain_(std::move(complain)),
      by_user_(std::move(saved.chosen)),
      settings_(array_parameters(kind_), context_.stream.device().backend()),
      saved_view_(std::move(saved.view)) {
    if (context_.has_neighbours)
        context_.warn = [this, warn = context_.warn](const std::string& text) { warn(name_ + ": " + text); };
}

void ShownArray::choose(const std::string& key, const std::string& text) {
    std::erase_if(by_user_, [&](const auto& earlier) { return earlier.first == key; });
    by_user_.emplace_back(key, text);
}

KeysAndValues ShownArray::follow_program(const KeysAndValues& given) {
    const std::optional<KeysAndValues> last = std::exchange(by_program_, given);
    if (!last) return given;
    const auto missing_from = [](KeysAndValues these, const KeysAndValues& those) {
        std::erase_if(these, [&](const auto& each) { return std::ranges::count(those, each) > 0; });
        return these;
    };
    KeysAndValues added = missing_from(given, *last);
    for (const KeysAndValues& changes : {added, missing_from(*last, given)}) {
        for (const auto& change : changes) {
            const std::string& key = change.first;
            std::erase_if(by_user_, [&](const auto& chosen) {
                return chosen.first == key ||
                       (settings_.has(chosen.first) && std::ranges::count(settings_.parameter(chosen.first).implies,
                                                                          key, &KeysAndValues::value_type::first) > 0);
            });
        }
    }
    return added;
}

ArrayKind ShownArray::kind_for(const std::string& choice) const {
    if (const std::optional<ArrayKind> named = kind_named(lower_case(choice))) return *named;
    return source_.kind.value_or(source_.is_empty() ? kind_ : usual_kind(source_.array.lengths(), source_.array.type));
}

ArrayLayout ShownArray::layout_as(ArrayKind kind) const {
    if (kind == ArrayKind::mesh && !source_.faces) throw InputError("a mesh needs faces, and it has none");
    return lay_out(source_.array, kind, source_.facts.axes);
}

// They depend only on the latest array and on the user, so it does not matter which earlier ones were seen.
void ShownArray::rebuild_settings() {
    std::string choice;
    for (const KeysAndValues& list : {by_program_.value_or(KeysAndValues()), by_user_}) {
        for (const auto& [key, text] : list) choice = key == array_keys::kind.name ? text : choice;
    }
    const ArrayKind kind = kind_for(choice);
    const bool is_other_kind = std::exchange(kind_, kind) != kind;
    if (is_other_kind) {
        is_shown_ = false;
        view_.reset();
    }
    Settings settings(array_parameters(kind), context_.stream.device().backend());
    if (context_.has_neighbours) settings.adopt(keys::title.name, source_.title.empty() ? name_ : source_.title);
    if (kind == source_.kind.value_or(kind)) settings.assign_valid(assignments_of(source_.defaults));
    // A call's parameters act in their order.
    for (const std::string& given : assignments_of(by_program_.value_or(KeysAndValues())))
        settings.assign_valid({&given, 1});
    settings.assign_valid(assignments_of(by_user_));
    has_new_settings_ |= is_other_kind || !settings.changes_from(settings_).empty();
    settings_ = std::move(settings);
    failure_ = nullptr;
}

void ShownArray::lay_out_axes() try {
    axes_ = {};
    if (source_.is_empty()) return problem_.clear();
    axes_ = LeadingAxes(layout_as(kind_));
    axes_.keep_within(settings_);
} catch (const InputError& error) {
    note_problem(error);
}

bool ShownArray::take(const StoredArray& array) {
    source_.later_step = array.later_step;
    has_been_behind_ |= array.has_arrived() && array.later_step && !array.series;
    if (array.version == source_.version) return false;
    const StoredArray last = std::exchange(source_, array);
    is_shown_ = false;
    if (!has_arrived()) return true;

    KeysAndValues given = array.parameters;
    if (array.kind) given.emplace(given.begin(), array_keys::kind, name_of(*array.kind));
    const bool is_first = !by_program_;
    if (given != by_program_ || !have_one_form(array, last)) {
        const KeysAndValues added = follow_program(given);
        rebuild_settings();
        for (const auto& [key, text] : is_empty() ? KeysAndValues() : added) {
            try {
                // One element is a number, whatever the call took it for.
                if (!settings_.has(key) && !array.series)
                    complain_(fmt::format("{} does nothing for kind={}", key, name_of(kind_)));
                if (settings_.has(key)) settings_.parameter(key).parse(text);
            } catch (const InputError& error) {
                complain_(error.what());
            }
        }
    }
    lay_out_axes();
    if (is_first && !is_empty()) mention_other_kinds();
    return true;
}

void ShownArray::mention_other_kinds() const {
    if (settings_[array_keys::kind] != "auto") return;
    const ArrayView& array = source_.array;
    std::vector<std::string_view> others;
    for (const ArrayKind other : other_likely_kinds(array.lengths(), array.type)) others.push_back(name_of(other));
    if (!others.empty())
        context_.warn(fmt::format("shape {} is shown as kind={}; for {}, use kind= or Show as in the panel",
                                  shape_text(array.lengths()), name_of(kind_), fmt::join(others, " or ")));
}

bool ShownArray::can_share_world() const {
    const ArrayView& rows = axes_.layout().array;
    return (kind_ == ArrayKind::mesh || kind_ == ArrayKind::points) && rows && !failure_ &&
           (kind_ == ArrayKind::mesh || rows.shape[rows.rank - 1] > 2);
}

std::string ShownArray::caption(bool is_brief) const {
    std::string step;
    if (source_.later_step || has_been_behind_) step = (is_brief ? "" : "step ") + count_text(source_.step);
    if (source_.later_step == source_.step) {
        step += ", an earlier call";
    } else if (source_.later_step) {
        step += " of " + count_text(*source_.later_step);
    }
    std::vector<std::string> parts{settings_[keys::legend] ? axes_.describe(settings_, is_brief) : "", step,
                                   source_.note};
    std::erase(parts, "");
    return fmt::format("{}", fmt::join(parts, ", "));
}

void ShownArray::update_view(Progress& progress) {
    const ArrayView part = axes_.select(settings_);
    if (!is_shown_ || !part_.is(source_, part)) {
        is_shown_ = false;
        part_.select(source_, part, progress);
        if (axes_.has_several_parts()) part_.summarise(source_, progress);
        if (!view_) {
            view_ = std::make_unique<View>(context_, settings_, make_layer(kind_, context_, settings_));
            has_new_settings_ = false;
        }
        // The old array may be gone, so the view gets the new one before anything else.
        view_->show(part_.data());
    }
    view_->resize(context_.picture);
    if (std::exchange(has_new_settings_, false)) view_->update(settings_);
    if (const SceneState saved = std::exchange(saved_view_, {}); !saved.empty()) {
        StateArchive archive = StateArchive::loading(saved);
        view_->exchange_state(archive);
    }
    is_shown_ = true;
    problem_.clear();
}

void ShownArray::show(Size picture, Progress& progress) try {
    context_.picture = picture;
    is_in_sight = true;
    if (has_arrived() && !is_empty() && !failure_) update_view(progress);
} catch (const Cancelled&) {
    throw;
} catch (const Error& error) {
    if (is_sticky(error)) throw;
    note_problem(error);
}

void ShownArray::note_problem(const Error& error) {
    is_shown_ = false;
    has_new_settings_ = true;
    failure_ = std::current_exception();
    if (dynamic_cast<const InputError*>(&error) == nullptr) view_.reset();
    if (std::exchange(problem_, error.what()) != problem_) complain_(problem_);
}

void ShownArray::require_no_problem() const {
    if (failure_) std::rethrow_exception(failure_);
}

void ShownArray::change_view(const std::function<void(View&)>& change) try {
    if (view() != nullptr) change(*view_);
} catch (const OutOfMemory& error) {
    note_problem(error);
}

void ShownArray::update_figures() {
    if (view() != nullptr)
        view_->layer().window().set_whole_figures(axes_.has_several_parts() ? part_.whole() : std::nullopt);
}

void ShownArray::check(const std::string& key, const std::string& text) const {
    Settings settings = settings_;
    settings.set(key, text);
    if (!has_arrived() || is_empty()) return;
    if (key == array_keys::kind.name) layout_as(kind_for(text));
    if (!failure_) axes_.require_within(settings);
}

void ShownArray::assign(const KeysAndValues& chosen) {
    // A change starts from what the user sees.
    Settings seen = settings_;
    const ParameterReport reported = view() != nullptr ? report() : ParameterReport();
    for (const auto& [key, text] : chosen) {
        std::vector<std::string> adopted = seen.parameter(key).keeps;
        adopted.push_back(key);
        for (const std::string& each : adopted) {
            if (const std::optional<Value> value = reported[each].value) seen.adopt(each, *value);
        }
    }
    Settings settings = seen;
    settings.assign(assignments_of(chosen));
    const Settings wanted = settings;
    axes_.keep_within(settings);

    const bool keeps_kind = kind_for(settings[array_keys::kind]) == kind_;
    if (view() != nullptr && keeps_kind) {
        if (!seen.changes_from(settings_).empty()) view_->update(seen);
        view_->update(settings);
    } else {
        has_new_settings_ = true;
    }
    for (const std::string& change : wanted.changes_from(settings_)) {
        const ArraySetting setting = ArraySetting::parse(change);
        choose(setting.key, setting.text);
    }
    for (const auto& [key, text] : chosen) choose(key, to_text(wanted.value(key)));
    settings_ = settings;
    failure_ = nullptr;
    if (!has_arrived()) return;
    if (!keeps_kind) rebuild_settings();
    lay_out_axes();
}

std::optional<ArrayShape> ShownArray::go_to_first_not_finite() {
    if (!axes_.layout().array) return std::nullopt;
    const std::optional<FoundElement> found = find_not_finite(source_, axes_.layout(), context_.stream);
    if (!found) return std::nullopt;
    assign(settings_to_see(*found, source_, axes_.layout(), kind_));
    return found->stored;
}

ParameterReport ShownArray::report() const {
    ParameterReport report;
    if (view() != nullptr) view_->report(report);
    axes_.report(report);
    report.hide(array_keys::group, !can_share());
    report.hide(array_keys::hidden);
    report.limit_choices(array_keys::kind, all_array_kinds.size() + (source_.faces ? 1 : 0));
    return report;
}

ShownArray::Saved ShownArray::save() {
    const bool was_in_sight = is_in_sight;
    if (view_) show(context_.picture);
    is_in_sight = was_in_sight;
    Saved saved{by_user_, saved_view_};
    StateArchive archive = StateArchive::saving(saved.view);
    if (view() != nullptr) view_->exchange_state(archive);
    return saved;
}

}  // namespace warpglass
