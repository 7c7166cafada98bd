// The scene's arrays. scene_settings.cpp has their settings, scene_tiles.cpp their places in the picture and the
// pointer, scene_history.cpp their earlier steps, and scene_saving.cpp what is saved of them.
#include "scenes/arrays/scene.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "layers/parameters.hpp"
#include "platform/host.hpp"
#include "scenes/arrays/grouping.hpp"
#include "scenes/arrays/reader.hpp"
#include "scenes/file_parameters.hpp"
#include "scenes/run_time.hpp"

namespace warpglass {
namespace {

ViewContext context_for(const SceneContext& context) {
    ViewContext own = context;
    const auto& document = dynamic_cast<const ArrayDocument&>(*context.document);
    own.has_neighbours = document.program || document.store.size() != 1 || !document.store[0].is_from_file;
    return own;
}

// Null if there is none, or if it has gone and left its arrays.
std::unique_ptr<ProgramSource> program_of(const ArrayDocument& document, const Stream& stream) try {
    return document.attaches ? std::make_unique<ProgramSource>(document, stream) : nullptr;
} catch (const InputError&) {
    if (document.store.empty()) throw;
    return nullptr;
}

// A layer takes up to about as much again as the part that it draws.
StartCost array_start_cost(const Settings& /*settings*/, const Document* document, Device device) {
    std::size_t bytes = 0;
    for (const StoredArray& stored : dynamic_cast<const ArrayDocument&>(*document).store) try {
            if (stored.is_empty() || !stored.kind) continue;
            const ArrayLayout layout = lay_out(stored.array, *stored.kind, stored.facts.axes);
            ArrayView part = layout.array;
            for (int axis = 0; axis < layout.leading_axes; ++axis) part = part.select(0, 0);
            const std::size_t own = stored.kind == ArrayKind::volume  ? 2 * part.count()
                                    : stored.kind == ArrayKind::image ? part.bytes() / 3 * 2
                                                                      : 0;
            bytes += part.bytes() + own + stored.values.bytes() + stored.faces.bytes();
        } catch (const InputError&) {  // It will be a tile with a message.
        }
    return {seconds_to_clear(device, bytes) + seconds_on(device, 4e-9, 1e-11) * static_cast<double>(bytes), bytes};
}

}  // namespace

ArrayScene::ArrayScene(const SceneContext& context, const Settings& settings)
    : context_(context_for(context)),
      document_(std::static_pointer_cast<const ArrayDocument>(context.document)),
      program_(program_of(*document_, context.stream)),
      saved_history_(program_ ? History() : document_->history),
      settings_(settings),
      requested_(context.array_settings.begin(), context.array_settings.end()),
      enlarged_name_(settings[array_keys::enlarge]) {
    if (program_) program_->update(settings, Settings(settings.parameters(), Backend::cpu));
    if (context.state != nullptr) {
        StateArchive archive = StateArchive::loading(*context.state);
        exchange_views(archive);
    }
    follow_history_settings(settings, nullptr);
    take_arrays();
    assign_roles(order_);
    if (!document_->program && context.state == nullptr) {
        for (const ArraySetting& setting : requested_) require_taken(setting);
        if (has_tiles() && !enlarged_name_.empty() && !is_enlarged())
            require_taken({enlarged_name_, array_keys::hidden, "false"});
    }
    arrange(context.progress);
    if (!document_->program && context.state == nullptr) spread_in_groups(requested_);
    require_drawn();
}

void ArrayScene::require_drawn() const {
    if (!has_tiles()) arrays_.front().require_no_problem();
}

std::string ArrayScene::name() const {
    return document_->program ? "program"
           : has_tiles()      ? array_scene().name
                              : std::string(name_of(arrays_.front().kind()));
}

bool ArrayScene::poll(bool keeps_arrays) {
    ProgramSource& program = *program_;
    for (const ShownArray& array : arrays_) {
        program.feed().set_frozen(array.name(), array.is_frozen);
        program.feed().set_in_sight(array.name(), !array.has_arrived() || (array.is_in_sight && !array.is_frozen));
    }
    program.poll(keeps_arrays);
    const bool has_changed = take_arrays();
    const History& history = rewind_.history();
    if (has_changed || history.bad_values() != bad_values_told_) arrange();
    return follow_cameras() || has_changed;
}

bool ArrayScene::follow_cameras() {
    Feed& feed = program_->feed();
    bool has_changed = false;
    for (const protocol::WatchCamera& wanted : feed.camera_requests()) {
        const std::string name(wanted.name.view());
        const std::vector<ShownArray*> named = arrays_named(name);
        if (named.empty() || named.front()->is_empty()) continue;
        const Tile* tile = tiles_.of(named.front());
        ShownArray& array = tile != nullptr ? *tile->arrays[0] : *named.front();
        const Settings& settings = array.settings();
        if (array.kind() == ArrayKind::image) {
            array.program_camera.emplace(wanted.pose);
        } else if (wanted.sets_pose != 0 && settings.has(keys::field_of_view.name)) {
            const bool has_y_up = wanted.pose.has_y_up != 0 && settings.has(keys::up.name);
            assign(std::array<ArraySetting, 3>{
                {{array.name(), keys::up, has_y_up ? "y" : "z", true},
                 {array.name(), keys::field_of_view, to_text(wanted.pose.fov)},
                 {array.name(), keys::camera, camera_text(wanted.pose, has_y_up ? UpAxis::y : UpAxis::z)}}});
        }
        feed.finish_camera_request(name);
        has_changed = true;
    }
    return has_changed;
}

bool ArrayScene::take_document(const std::shared_ptr<const Document>& next, const Settings& /*settings*/) {
    const auto take = [this](std::shared_ptr<const ArrayDocument> document) {
        document_ = std::move(document);
        take_arrays();
        arrange();
    };
    const std::shared_ptr<const ArrayDocument> last = document_;
    take(std::static_pointer_cast<const ArrayDocument>(next));
    try {
        require_drawn();
    } catch (const Error&) {
        take(last);
        throw;
    }
    return true;
}

bool ArrayScene::take_arrays() {
    const Store& sources = shows_live() ? live_store() : rewind_.arrays(live_store());
    bool has_changed = false;
    // Names seldom come or go, and both lists are in the order of their first use.
    if (!std::ranges::equal(sources, arrays_, {}, &StoredArray::name, &ShownArray::name)) {
        for (const ShownArray* array : std::vector(order_)) {
            if (find_array(sources, array->name()) != nullptr) continue;
            remove(*array);
            has_changed = true;
        }
        for (const StoredArray& source : sources) {
            const auto known = std::ranges::find(arrays_, source.name, &ShownArray::name);
            known == arrays_.end() ? void(add(source.name)) : arrays_.splice(arrays_.end(), arrays_, known);
        }
    }
    auto array = arrays_.begin();
    for (const StoredArray& source : sources) has_changed |= array++->take(source);
    if (selected_ == nullptr || !selected_->has_arrived()) {
        auto first = std::ranges::find(order_, first_selected_, &ShownArray::name);
        if (first == order_.end() || !(*first)->has_arrived())
            first = std::ranges::find_if(order_, &ShownArray::has_arrived);
        selected_ = first == order_.end() ? nullptr : *first;
    }
    return has_changed;
}

ShownArray& ArrayScene::add(const std::string& name) {
    const auto place_of = [this](const std::string& array) {
        return std::ranges::find(saved_, array, &decltype(saved_)::value_type::first);
    };
    ShownArray::Saved saved;
    const auto kept = place_of(name);
    if (kept != saved_.end()) {
        saved = std::exchange(kept->second, {});
    } else {
        for (const ArraySetting& setting : requested_) {
            if (setting.is_for(name)) saved.chosen.emplace_back(setting.key, setting.text);
        }
    }
    const auto complain = [this, name](const std::string& mistake) {
        if (has_tiles()) context_.warn(name + ": " + mistake);
        if (program_) program_->feed().tell_program(fmt::format("'{}': {}", name, mistake));
    };
    ShownArray& array = arrays_.emplace_back(tiles_.context_for_tiles(), name, std::move(saved), complain);
    // A saved state has the order of the tiles.
    order_.insert(std::ranges::find_if(order_, [&](const ShownArray* other) { return place_of(other->name()) > kept; }),
                  &array);
    return array;
}

void ArrayScene::remove(const ShownArray& array) {
    if (selected_ == &array) selected_ = nullptr;
    if (pointed_ == &array) pointed_ = nullptr;
    std::erase(order_, &array);
    arrays_.remove_if([&](const ShownArray& each) { return &each == &array; });
}

void ArrayScene::go_to_first_not_finite(ShownArray& array) {
    const std::optional<FoundElement> found = array.go_to_first_not_finite();
    if (!found) return;
    // It would be gone with the program's next call.
    array.is_frozen |= program_ && program_->is_attached() && !array.source().series;
    const std::optional<Series>& series = array.source().series;
    context_.warn(fmt::format("{}: the first value that is not finite is at {}{}", array.name(),
                              series ? fmt::format("step {}", series->steps[found->stored.front()])
                                     : fmt::format("[{}]", fmt::join(found->stored, ", ")),
                              array.is_frozen ? ", and the tile is frozen" : ""));
    if (has_tiles()) enlarged_name_ = array.name();
    select(array);
    const Tile* tile = tiles_.of(&array);
    if (tile == nullptr || tile->arrays[0] != &array || tile->view() == nullptr || tile->view()->plane() == nullptr)
        return;
    look_at(*found, array.axes().layout(), array.kind(), *tile->view()->plane());
    // The fields that are linked with it have no tiles now, and would take its camera back to theirs.
    tiles_.spread_camera(*tile);
}

void ArrayScene::report_selected(ParameterReport& report) const {
    if (selected_ == nullptr) return;
    report = selected_->report();
    std::vector<std::string> groups{""};
    std::set<std::string> seen;
    for (const ShownArray* other : order_) {
        if (other == selected_) continue;
        if (seen.insert(other->group()).second) groups.push_back(other->group());
    }
    const ArrayShape shape = selected_->source().array.lengths();
    report.suggest(array_keys::compare, "");
    for (const ShownArray* other : order_) {
        if (other != selected_ && other->source().array.lengths() == shape)
            report.suggest(array_keys::compare, other->name());
    }
    for (const std::string& pinned : rewind_.pinned_names(selected_->name()))
        report.suggest(array_keys::compare, pinned);
    report.hide(array_keys::compare, report[array_keys::compare].suggestions.size() == 1 &&
                                         selected_->settings()[array_keys::compare].empty());
    report.hide(array_keys::group, groups.size() == 1 && selected_->settings()[array_keys::group].empty());
    for (const std::string& group : groups) report.suggest(array_keys::group, group);
}

void ArrayScene::update(const Settings& settings) {
    if (program_) program_->update(settings, settings_);
    follow_history_settings(settings, &settings_);
    take_arrays();
    if (settings[array_keys::enlarge] != settings_[array_keys::enlarge]) enlarged_name_ = settings[array_keys::enlarge];
    settings_ = settings;
    if (selected_ != nullptr && !is_listed(*selected_) && !is_enlarged()) {
        const auto first = std::ranges::find_if(order_, [&](const ShownArray* array) { return is_listed(*array); });
        if (first != order_.end()) selected_ = *first;
    }
    arrange();
}

void ArrayScene::report(ParameterReport& report) const {
    report_selected(report);
    if (program_) program_->report(report);
    for (const char* key : {array_keys::share.name, array_keys::fps.name, array_keys::history.name})
        report.hide(key, !program_ || !program_->is_attached());
    report.hide(array_keys::mask, has_tiles() || selected_->kind() != ArrayKind::image);
    report.hide(array_keys::columns, tiles_.count() < 2);
    report.hide(array_keys::names);
    report.hide(array_keys::step);
    report.span(array_keys::history, 0, static_cast<double>(platform::total_host_memory() >> 21));
    report.hide(array_keys::scale);
    report.hide(array_keys::enlarge);
}

void ArrayScene::step(int count) {
    if (program_) program_->step();
    for (const Tile& tile : tiles_.in_view()) {
        if (View* view = tile.view()) view->step(count);
    }
}

// A range that lags keeps a moving picture from flickering. In a film, the lag must not depend on the clock.
void ArrayScene::write(const Frame& frame) {
    const auto patience_for = [this](const ShownArray& array) {
        if (is_filmed_) return SteadyRange::usual_patience;
        if (figure_) return 0;
        return context_.is_interactive && !settings_[keys::play] ? array.range_patience() : SteadyRange::usual_patience;
    };
    for (const ShownArray& array : arrays_) {
        if (array.view() != nullptr) array.view()->layer().window().set_patience(patience_for(array));
    }
    tiles_.write(frame);
}

std::vector<Stat> ArrayScene::stats() {
    if (const std::optional<RunningProgram>& program = document_->program)
        return {{"program", "Program", program->name}, {"pid", "Process", std::int64_t{program->pid}}};
    if (selected_view() == nullptr) return {};
    std::vector<Stat> stats = selected_view()->stats();
    const std::optional<ValueSummary> whole = selected_->unreduced_figures();
    for (Stat& stat : stats) {
        // A file's figures count the values that it marks as missing.
        if (selected_->source().is_from_file && stat.key == "not_finite")
            std::get<std::int64_t>(stat.value) += selected_view()->layer().window().summary().gaps;
        if (whole && stat.key == "sum") stat.value = whole->sum;
        if (whole && stat.key == "not_finite") stat.value = whole->not_finite();
    }
    return stats;
}

std::vector<Stat> ArrayScene::readout() {
    if (selected_view() == nullptr) return {};
    std::vector<Stat> stats = selected_view()->readout();
    if (const std::optional<Difference::Errors> errors = selected_->errors(false))
        append(stats, {{"max_error", "Largest error", errors->largest}, {"rms_error", "RMS error", errors->rms}});
    return stats;
}

Histogram ArrayScene::histogram() {
    return selected_view() != nullptr ? selected_view()->histogram() : Histogram{};
}

const SceneInfo& array_scene() {
    static const SceneInfo info{
        .name = "arrays",
        .title = "Arrays",
        .summary = "The arrays of your files, or those that your program shows.",
        .controls = {},
        .parameters = array_scene_parameters(),
        .create = [](const SceneContext& context, const Settings& settings) -> std::unique_ptr<Scene> {
            return std::make_unique<ArrayScene>(context, settings);
        },
        .reader = array_reader(),
        .start_cost = array_start_cost};
    return info;
}

}  // namespace warpglass
