#include "scenes/arrays/shown_array.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "layers/kinds.hpp"
#include "layers/parameters.hpp"
#include "views/camera/plane_controller.hpp"
#include "views/legend/ticks.hpp"

namespace warpglass {
namespace {

constexpr double rest_ms = 1000;

bool have_one_form(const StoredArray& a, const StoredArray& b) {
    const auto form = [](const StoredArray& of) {
        return std::tuple(of.kind, of.array.type, of.array.lengths(), of.values.lengths(), of.faces.lengths(),
                          of.extra.lengths(), of.facts.spacing, of.defaults, of.title);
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
    context_.name = name_;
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

KindWishes ShownArray::wishes(const KeysAndValues& newest) const {
    // A saved state has every setting among its defaults, which say nothing of what was asked for.
    KeysAndValues saved = source_.defaults;
    std::erase_if(saved, [](const auto& each) { return each.first != "parts"; });
    const KeysAndValues given = by_program_.value_or(KeysAndValues());
    KindWishes all = KindWishes::of({&saved, &given, &by_user_, &newest});
    // The user moves a slider that is there already.
    all.has_index = KindWishes::of({&given}).has_index;
    return all;
}

ArrayKind ShownArray::kind_with(const KindWishes& wishes) const {
    return source_.is_empty() && !source_.kind && !wishes.names_kind() ? kind_ : kind_for(source_, wishes, role_);
}

bool ShownArray::is_given(std::string_view key) const {
    const auto has_key = [&](const KeysAndValues& list) {
        return std::ranges::count(list, key, &KeysAndValues::value_type::first) > 0;
    };
    return has_key(by_user_) || has_key(source_.parameters);
}

bool ShownArray::may_be_labels() const {
    const bool is_named =
        KindWishes::of({&source_.parameters, &by_user_}).names_kind() || (source_.kind && !source_.is_from_file);
    return source_.array && is_integer(source_.array.type) && !is_named && !is_compared() && !is_given("colour_map") &&
           !is_given("vector");
}

ArrayLayout ShownArray::layout_as(ArrayKind kind) const {
    if (kind == ArrayKind::mesh && !source_.faces) throw InputError("a mesh needs faces, and it has none");
    return lay_out(drawn_.array, kind, source_.facts.axes, takes_all_parts(source_, kind, wishes(), role_));
}

Settings ShownArray::settings_for(ArrayKind kind, bool is_difference) const {
    Settings settings(array_parameters(kind), context_.stream.device().backend());
    if (context_.has_neighbours) settings.adopt(keys::title.name, source_.title.empty() ? name_ : source_.title);
    if (is_difference) {
        settings.assign_valid(std::array{std::string("colour_map=diverging")});
    } else if (kind == source_.kind.value_or(kind)) {
        settings.assign_valid(assignments_of(source_.defaults));
    }
    // A call's parameters act in their order.
    for (const std::string& given : assignments_of(by_program_.value_or(KeysAndValues())))
        settings.assign_valid({&given, 1});
    settings.assign_valid(assignments_of(by_user_));
    return settings;
}

// They depend only on the latest array and on the user, so it does not matter which earlier ones were seen.
void ShownArray::rebuild_settings() {
    const ArrayKind kind = kind_with(wishes());
    const bool is_other_kind = std::exchange(kind_, kind) != kind;
    if (is_other_kind) {
        is_shown_ = false;
        view_.reset();
    }
    Settings settings = settings_for(kind, false);
    if (!settings[array_keys::compare].empty()) settings = settings_for(kind, true);
    has_new_settings_ |= is_other_kind || !settings.changes_from(settings_).empty();
    settings_ = std::move(settings);
    failure_ = nullptr;
    if (std::exchange(compared_versions_, {}).first != 0) is_shown_ = false;
    drawn_ = source_;
}

void ShownArray::set_role(const Role& role) {
    if (std::exchange(role_, role) == role || !has_arrived()) return;
    rebuild_settings();
    lay_out_axes();
}

void ShownArray::compare_with(const StoredArray* other) try {
    if (!is_compared() || !has_arrived() || is_empty()) return;
    const std::pair versions(source_.version, other != nullptr ? other->version : 0);
    if (std::exchange(compared_versions_, versions) == versions) return;
    is_shown_ = false;
    drawn_ = source_;
    if (versions.second == 0) {
        // The program may yet show it, so it is told nothing.
        problem_ = fmt::format("there is no array '{}' to compare it with", settings_[array_keys::compare]);
        failure_ = std::make_exception_ptr(InputError(problem_));
        return;
    }
    drawn_ = difference_.of(source_, *other, context_.stream);
    compared_step_ = other->step;
    failure_ = nullptr;
    lay_out_axes();
} catch (const Error& error) {
    if (is_sticky(error)) throw;
    note_problem(error);
}

std::optional<Difference::Errors> ShownArray::errors(bool must_be_exact) const {
    if (drawn_.version == source_.version) return std::nullopt;
    return difference_.errors(must_be_exact || !context_.is_interactive);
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
    between_changes_ms_ = since_change_.lap();
    // The two limits differ, so that a pace near one of them does not flip it back and forth.
    changes_seldom_ = between_changes_ms_ > (changes_seldom_ ? rest_ms / 2 : rest_ms);
    const StoredArray last = std::exchange(source_, array);
    drawn_ = array;
    is_shown_ = false;
    if (!has_arrived()) return true;

    KeysAndValues given = array.parameters;
    if (array.kind) given.emplace(given.begin(), array_keys::kind, name_of(*array.kind));
    if (given != by_program_ || !have_one_form(array, last)) {
        unreviewed_ = follow_program(given);
        rebuild_settings();
    }
    lay_out_axes();
    return true;
}

int ShownArray::range_patience() const {
    if (changes_seldom_ || since_change_.milliseconds() > rest_ms) return 0;
    return static_cast<int>(std::ceil(rest_ms / std::max(between_changes_ms_, rest_ms / SteadyRange::usual_patience)));
}

void ShownArray::review_source() {
    if (!has_arrived() || is_empty()) return;
    for (const auto& [key, text] : std::exchange(unreviewed_, {})) try {
            // One element is a number, whatever the call took it for.
            if (!settings_.has(key) && !source_.series)
                complain_(fmt::format("{} does nothing for kind={}", key, name_of(kind_)));
            if (settings_.has(key)) settings_.parameter(key).parse(text);
        } catch (const InputError& error) {
            complain_(error.what());
        }
    if (std::exchange(has_reviewed_shape_, true) || wishes().names_kind() || is_given("vector") || !other_kind())
        return;
    std::vector<std::string_view> others;
    for (const ArrayKind other : likely_kinds(source_)) {
        if (other != kind_) others.push_back(name_of(other));
    }
    complain_(fmt::format("shape {} is shown as kind={}; for {}, use kind= or the button on its tile",
                          shape_text(source_.array.lengths()), name_of(kind_), fmt::join(others, " or ")));
}

std::optional<ArrayKind> ShownArray::other_kind() const {
    const std::vector<ArrayKind> kinds = likely_kinds(source_);
    const auto own = std::ranges::find(kinds, kind_);
    if (kinds.size() < 2 || own == kinds.end() || KindWishes::of({&source_.parameters}).names_kind())
        return std::nullopt;
    return own + 1 == kinds.end() ? kinds.front() : own[1];
}

std::string ShownArray::caption(bool is_brief) const {
    std::string step;
    if (source_.later_step || has_been_behind_ || (step_in_view && !source_.series))
        step = (is_brief ? "" : "step ") + count_text(source_.step);
    if (source_.later_step == source_.step) {
        step += ", an earlier call";
    } else if (source_.later_step) {
        step += " of " + count_text(*source_.later_step);
    }
    std::vector<std::string> parts{settings_[keys::legend] ? axes_.describe(settings_, is_brief) : "", step,
                                   source_.note,
                                   view() != nullptr && settings_[keys::legend] ? view_->layer().note() : ""};
    if (const std::optional<Difference::Errors> sizes = errors(false)) {
        const std::string at = compared_step_ == source_.step ? "" : " at step " + count_text(compared_step_);
        parts.push_back(fmt::format("\u2212 {}{}: {} {}, RMS {}", settings_[array_keys::compare], at,
                                    is_brief ? "max" : "largest error", label_text(sizes->largest, 3),
                                    label_text(sizes->rms, 3)));
    }
    if (mark_) parts.push_back(fmt::format("first bad value at [{}]", fmt::join(*mark_, ", ")));
    std::erase(parts, "");
    return fmt::format("{}", fmt::join(parts, ", "));
}

void ShownArray::update_view(Progress& progress) {
    const ArrayView part = axes_.select(settings_);
    if (!is_shown_ || !part_.is(drawn_, part)) {
        is_shown_ = false;
        part_.select(drawn_, kind_, part, progress);
        if (axes_.has_several_parts()) part_.summarise(drawn_, progress);
        if (!view_) {
            view_ = std::make_unique<View>(context_, settings_, make_layer(kind_, context_, settings_));
            has_new_settings_ = false;
        }
        // The old array may be gone, so the view gets the new one before anything else.
        view_->show(part_.data());
    }
    view_->set_style(style_);
    view_->resize(context_.picture);
    if (std::exchange(has_new_settings_, false)) view_->update(settings_);
    if (const SceneState saved = std::exchange(saved_view_, {}); !saved.empty()) {
        StateArchive archive = StateArchive::loading(saved);
        view_->exchange_state(archive);
    }
    is_shown_ = true;
    problem_.clear();
}

void ShownArray::show(Size picture, const PageStyle& style, Progress& progress) try {
    style_ = style;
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
    if (view() == nullptr) return;
    // The window of points is that of their colours, and not of the array.
    const std::optional<ValueSummary> whole =
        kind_ != ArrayKind::points && !is_compared() ? unreduced_figures() : std::nullopt;
    view_->layer().window().set_whole_figures(whole ? whole : axes_.has_several_parts() ? part_.whole() : std::nullopt);
}

std::optional<ValueSummary> ShownArray::unreduced_figures() const {
    if (!source_.whole) return std::nullopt;
    const auto [min, max, sum, finite, nan, infinite] = *source_.whole;
    return ValueSummary{
        .finite = finite, .nan = nan, .infinite = infinite, .extremes = {min, max}, .sum = sum, .usual = {min, max}};
}

void ShownArray::check(const std::string& key, const std::string& text) const {
    Settings settings = settings_;
    settings.set(key, text);
    if (!has_arrived() || is_empty()) return;
    if (key == array_keys::kind.name) layout_as(kind_for(source_, wishes({{key, text}}), {}));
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

    const bool keeps_kind =
        kind_with(wishes(chosen)) == kind_ && settings[array_keys::compare] == settings_[array_keys::compare];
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
    const bool had_failed = std::exchange(failure_, nullptr) != nullptr;
    if (!has_arrived()) return;
    if (!keeps_kind || (had_failed && is_compared())) rebuild_settings();
    lay_out_axes();
}

std::optional<FoundElement> ShownArray::go_to_first_not_finite() {
    if (!axes_.layout().array) return std::nullopt;
    std::optional<FoundElement> found = find_not_finite(drawn_, axes_.layout(), context_.stream);
    if (!found) return std::nullopt;
    assign(settings_to_see(*found, source_, axes_.layout(), kind_));
    return found;
}

void ShownArray::mark(const std::optional<ArrayShape>& indices) {
    mark_ = indices;
    const std::optional<FoundElement> element = marked();
    if (!element || std::exchange(has_moved_to_mark_, true)) return;
    KeysAndValues settings = settings_to_see(*element, source_, axes_.layout(), kind_);
    std::erase_if(settings,
                  [&](const auto& each) { return !settings_.has(each.first) || each.first == keys::camera.name; });
    assign(settings);
}

std::optional<FoundElement> ShownArray::marked() const {
    return mark_ ? element_at(*mark_, drawn_.array, axes_.layout()) : std::nullopt;
}

std::optional<ArrayShape> ShownArray::stored_index(const ArrayShape& picked) const {
    if (picked.empty() || !axes_.layout().array || is_compared() || kind_ == ArrayKind::histogram) return std::nullopt;
    ArrayShape laid_out(axes_.layout().leading_axes);
    for (int axis = 0; axis < std::ssize(laid_out); ++axis) laid_out[axis] = settings_.integer(index_key(axis));
    laid_out.insert(laid_out.end(), picked.begin(), picked.end());
    return stored_indices(laid_out, source_.array, axes_.layout());
}

ParameterReport ShownArray::report() const {
    ParameterReport report;
    if (view() != nullptr) view_->report(report);
    axes_.report(report);
    const ArrayLayout& layout = axes_.layout();
    report.hide(keys::parts, layout.array.rank < 3);
    report.hide(array_keys::hidden);
    report.limit_choices(array_keys::kind, all_array_kinds.size() + (source_.faces ? 1 : 0));
    return report;
}

void ShownArray::update_view_out_of_sight() {
    const bool was_in_sight = is_in_sight;
    if (view_) show(context_.picture, style_);
    is_in_sight = was_in_sight;
}

KeysAndValues ShownArray::chosen_with_camera() {
    update_view_out_of_sight();
    const ParameterReport reported = report();
    KeysAndValues all = by_user_;
    // Only a camera that has left its setting is reported.
    if (!reported[keys::camera].value) return all;
    for (const char* key : {keys::magnification.name, keys::camera.name}) {
        const std::optional<Value> value = reported[key].value;
        if (!value) continue;
        std::erase_if(all, [&](const auto& earlier) { return earlier.first == key; });
        all.emplace_back(key, to_text(*value));
    }
    return all;
}

ShownArray::Saved ShownArray::save() {
    update_view_out_of_sight();
    Saved saved{by_user_, saved_view_};
    StateArchive archive = StateArchive::saving(saved.view);
    if (view() != nullptr) view_->exchange_state(archive);
    return saved;
}

}  // namespace warpglass
