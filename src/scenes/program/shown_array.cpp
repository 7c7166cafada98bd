#include "scenes/program/shown_array.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "views/field/field_view.hpp"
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
        return std::tuple(of.array.type, of.array.lengths(), of.values.lengths(), of.faces.lengths());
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
      chosen_{{warpglass::keys::title, name_}},
      settings_(array_parameters(kind_), context_.stream.device().backend()) {
    context_.warn = [this, warn = context_.warn](const std::string& text) { warn(name_ + ": " + text); };
}

void ShownArray::choose(const std::string& key, const std::string& text) {
    std::erase_if(chosen_, [&](const auto& earlier) { return earlier.first == key; });
    chosen_.emplace_back(key, text);
}

Kind ShownArray::wanted_kind() const {
    const auto chosen = std::ranges::find(chosen_, keys::kind.name, &Chosen::value_type::first);
    const auto& names = protocol::kind_names;
    const auto* named =
        chosen == chosen_.end() ? names.end() : std::find(names.begin() + 1, names.end(), chosen->second);
    if (named != names.end()) return static_cast<Kind>(named - names.begin());
    return source_.faces ? Kind::mesh : to_kind(usual_kind(source_.array.lengths(), source_.array.type));
}

void ShownArray::adopt_kind(Kind kind) {
    view_.reset();
    kind_ = kind;
    settings_ = Settings(array_parameters(kind), context_.stream.device().backend());
    for (const auto& [key, text] : chosen_) {
        try {
            settings_.set(key, text);
        } catch (const InputError&) {  // It is for another kind.
        }
    }
}

void ShownArray::take(const FeedArray& array) {
    const bool is_first = !has_arrived();
    const FeedArray last = std::exchange(source_, array);
    Chosen changes;
    if (array.kind != last.kind)
        changes.emplace_back(keys::kind, protocol::kind_names.at(static_cast<std::size_t>(array.kind)));
    for (const auto& given : array.parameters) {
        if (std::ranges::count(last.parameters, given) == 0) changes.push_back(given);
    }
    for (const auto& [key, text] : changes) choose(key, text);
    const Chosen by_user = std::exchange(by_user_, {});
    for (const auto& [key, text] : by_user) choose(key, text);

    const bool is_other_kind = is_first || wanted_kind() != kind_;
    if (is_other_kind) adopt_kind(wanted_kind());
    // A view that has refused an array would refuse its like again.
    if (!view_ && !is_other_kind && changes.empty() && have_one_form(array, last)) return;
    for (const auto& [key, text] : changes) {
        try {
            Settings tried = settings_;
            tried.set(key, text);
            if (!is_other_kind) settings_ = std::move(tried);
        } catch (const InputError& error) {
            complain_(error.what());
        }
    }
    show(!changes.empty());

    if (!is_first || settings_[keys::kind] != Kind::automatic || kind_ == Kind::mesh) return;
    std::vector<std::string_view> others;
    for (const ArrayKind other : other_likely_kinds(array.array.lengths(), array.array.type))
        others.push_back(name_of(other));
    if (!others.empty())
        context_.warn(fmt::format("shape {} is shown as kind={}; for {}, use kind= or Show as in the panel",
                                  shape_text(array.array.lengths()), name_of(to_array_kind(kind_)),
                                  fmt::join(others, " or ")));
}

ViewData ShownArray::selected_data() {
    if (kind_ == Kind::mesh && !source_.faces) throw InputError("a mesh needs faces, and the program gave none");
    axes_ = LeadingAxes(lay_out(source_.array, to_array_kind(kind_)));
    axes_.keep_within(settings_);
    return {axes_.select(settings_), source_.values, source_.faces, source_.dropped_samples};
}

void ShownArray::show(bool has_new_settings) {
    try {
        const ViewData data = selected_data();
        if (!view_) {
            view_ = create_view(kind_, context_, settings_);
            has_new_settings = true;
        }
        // The old array may be gone, so the view gets the new one before anything else.
        view_->show(data);
        if (has_new_settings) view_->update(settings_);
        problem_.clear();
    } catch (const Error& error) {
        if (is_sticky(error)) throw;
        view_.reset();
        if (std::exchange(problem_, error.what()) != problem_) complain_(problem_);
    }
}

void ShownArray::change_view(const std::function<void(View&)>& change) try {
    if (view_) change(*view_);
} catch (const OutOfMemory& error) {
    view_.reset();
    problem_ = error.what();
}

void ShownArray::resize(Size picture) {
    if (std::exchange(context_.picture, picture) != picture) change_view([&](View& view) { view.resize(picture); });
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

    const bool keeps_view = view_ && key != keys::kind.name;
    const bool selects_another = keeps_view && axes_.select(settings).data != axes_.select(settings_).data;
    if (keeps_view) {
        view_->update(seen);
        view_->update(settings);
    }
    settings_ = settings;
    for (const std::string& each : adopted) choose(each, to_text(seen.value(each)));
    choose(key, to_text(settings.value(key)));
    if (!has_arrived()) return;
    if (wanted_kind() != kind_) adopt_kind(wanted_kind());
    if (!view_ || selects_another) show(false);
}

ParameterReport ShownArray::report() const {
    ParameterReport report;
    if (view_) view_->report(report);
    axes_.report(report);
    report.hide(keys::group, !can_share());
    report.hide(keys::hidden);
    report.limit_choices(keys::kind, protocol::kind_names.size() - (source_.faces ? 0 : 1));
    return report;
}

ShownArray::Chosen ShownArray::chosen() const {
    if (!has_arrived()) return by_user_;
    Chosen all = chosen_;
    const ParameterReport reported = report();
    for (const char* key : {warpglass::keys::camera.name, warpglass::keys::magnification.name}) {
        if (const std::optional<Value> value = reported[key].value) all.emplace_back(key, to_text(*value));
    }
    return all;
}

}  // namespace warpglass::program
