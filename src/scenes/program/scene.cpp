#include "scenes/program/scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "io/npy.hpp"
#include "scenes/program/array_export.hpp"

namespace warpglass {
namespace {

namespace own = program::keys;

std::shared_ptr<Feed> attach(const ProgramDocument& document, Device device) {
    std::shared_ptr<Feed> feed = document.feed.lock();
    if (!feed || feed->state() == Feed::State::replaced)
        document.feed = feed = std::make_shared<Feed>(document.program.pid, device, document.is_guest);
    return feed;
}

bool is_shared_in_a_group(const std::string& key, protocol::Kind kind) {
    constexpr std::array<std::string_view, 5> of_camera{"camera", "zoom", "turn", "up", "bounds"};
    constexpr std::array<std::string_view, 4> of_range{"window", "low", "high", "log"};
    return std::ranges::count(of_camera, key) > 0 ||
           (kind == protocol::Kind::image && std::ranges::count(of_range, key) > 0);
}

// Rows of a step and a number, unless the index of each number is its step.
ArrayView with_steps(const FeedArray& source) {
    if (!source.series) return source.array;
    const std::span<const double> steps = source.series->steps;
    double index = 0;
    if (std::ranges::all_of(steps, [&](double step) { return step == index++; })) return source.array;
    ArrayView rows = source.array.with_new_axis(1);
    rows.data = reinterpret_cast<const std::byte*>(source.series->steps_on_device);
    rows.shape[1] = 2;
    rows.strides[1] = source.array.data - rows.data;
    return rows;
}

}  // namespace

void ProgramDocument::exchange_state(StateArchive& /*archive*/) {
    throw InputError("a running program cannot be saved as a state: save one of its arrays as .npy");
}

ProgramScene::ProgramScene(const SceneContext& context, const Settings& settings)
    : context_(context), settings_(program_scene().parameters, Backend::cpu) {
    const auto& document = dynamic_cast<const ProgramDocument&>(*context.document);
    feed_ = attach(document, context.stream.device());
    feed_->move_to(context.stream);
    array_settings_ = document.array_settings;
    take_arrays();
    update(settings);
}

// The feed gives the program its memory back, so no kernel may still be reading it.
ProgramScene::~ProgramScene() {
    try {
        context_.stream.synchronize();
    } catch (const Error&) {  // The device is lost, and runs no more kernels.
    }
}

bool ProgramScene::poll(bool keeps_arrays) {
    feed_->listen();
    const bool holds_pictures =
        is_paused_ && !feed_->figures().has_sync && !is_stepping_ && !feed_->has_screenshot_request();
    for (const ShownArray& array : arrays_) feed_->set_frozen(array.name(), array.is_frozen);
    if (!keeps_arrays && !holds_pictures) feed_->update(context_.stream);
    const bool has_changed = take_arrays();
    if (has_changed) is_stepping_ = false;
    return has_changed;
}

bool ProgramScene::take_arrays() {
    const std::vector<FeedArray>& sources = feed_->arrays();
    bool has_changed = false;
    for (const ShownArray* array : std::vector(order_)) {
        if (std::ranges::find(sources, array->name(), &FeedArray::name) != sources.end()) continue;
        remove(*array);
        has_changed = true;
    }
    for (const FeedArray& source : sources) {
        const std::string& name = source.name;
        auto array = std::ranges::find(arrays_, name, &ShownArray::name);
        if (array == arrays_.end()) {
            ShownArray::Chosen by_user;
            for (const program::ArraySetting& setting : array_settings_) {
                if (setting.name.value_or(name) == name) by_user.emplace_back(setting.key, setting.text);
            }
            array = arrays_.emplace(array, tiles_.context_for_tiles(), name, by_user,
                                    [this, name](const std::string& mistake) {
                                        context_.warn(name + ": " + mistake);
                                        feed_->tell_program(fmt::format("'{}': {}", name, mistake));
                                    });
            order_.push_back(&*array);
        }
        has_changed |= array->take(source);
    }
    if (!has_changed) return false;
    if (selected_ == nullptr || !selected_->has_arrived()) {
        const auto first = std::ranges::find_if(order_, &ShownArray::has_arrived);
        selected_ = first == order_.end() ? nullptr : *first;
    }
    arrange();
    return true;
}

void ProgramScene::remove(const ShownArray& array) {
    if (selected_ == &array) selected_ = nullptr;
    if (pointed_ == &array) pointed_ = nullptr;
    std::erase(order_, &array);
    arrays_.remove_if([&](const ShownArray& each) { return &each == &array; });
}

ProgramScene::ShownArray* ProgramScene::enlarged() const {
    const auto found = std::ranges::find(order_, enlarged_name_, &ShownArray::name);
    return found != order_.end() && (*found)->has_arrived() ? *found : nullptr;
}

void ProgramScene::arrange() {
    if (is_enlarged()) selected_ = enlarged();
    tiles_.arrange(order_, enlarged(), context_.picture, settings_[own::columns]);
}

void ProgramScene::set_paused(bool is_paused) {
    is_paused_ = is_paused;
    feed_->set_paused(is_paused);
}

void ProgramScene::step(int count) {
    if (is_paused_) {
        feed_->step();
        is_stepping_ = true;
    }
    for (const ShownArray* array : order_) {
        if (array->view() != nullptr && tiles_.of(array) != nullptr) array->view()->step(count);
    }
}

void ProgramScene::select(ShownArray& array) {
    selected_ = &array;
    if (is_enlarged()) enlarged_name_ = array.name();
    arrange();
}

void ProgramScene::toggle_enlarged() {
    enlarged_name_ = is_enlarged() || selected_ == nullptr ? "" : selected_->name();
    arrange();
}

void ProgramScene::set(ShownArray& array, const std::string& key, const std::string& text) {
    const std::vector<ShownArray*> linked = tiles_.linked_with(array);
    array.set(key, text);
    for (ShownArray* other : linked) {
        if (is_shared_in_a_group(key, array.kind()) && other->settings().has(key)) other->set(key, text);
    }
    arrange();
}

ParameterReport ProgramScene::selected_report() const {
    ParameterReport report = selected_->report();
    const auto is_field = [](const ShownArray* array) { return array->kind() == protocol::Kind::image; };
    std::vector<std::string> groups{""};
    for (const ShownArray* other : order_) {
        const bool could_share = other != selected_ && other->can_share() && is_field(other) == is_field(selected_);
        if (could_share && std::ranges::count(groups, other->group()) == 0) groups.push_back(other->group());
    }
    report.hide(own::group, groups.size() == 1 && selected_->settings()[own::group].empty());
    for (const std::string& group : groups) report.suggest(own::group, group);
    return report;
}

void ProgramScene::update(const Settings& settings) {
    FeedPace pace = feed_->pace();
    const bool has_new_share = settings[own::share] != settings_[own::share],
               has_new_fps = settings[own::fps] != settings_[own::fps];
    if (has_new_share) pace.share = settings[own::share];
    if (has_new_fps) pace.fps = settings[own::fps];
    if (has_new_share || has_new_fps) feed_->set_pace(pace);
    if (settings[own::enlarge] != settings_[own::enlarge]) enlarged_name_ = settings[own::enlarge];
    settings_ = settings;
    arrange();
}

void ProgramScene::report(ParameterReport& report) const {
    const bool is_attached = feed_->state() == Feed::State::attached;
    report.value(own::share, feed_->pace().share);
    report.value(own::fps, static_cast<std::int64_t>(std::ceil(feed_->pace().fps)));
    report.hide(own::share, !is_attached || feed_->pace().fps != 0);
    report.hide(own::fps, !is_attached);
    report.hide(own::columns, tiles_.all().size() < 2);
    report.hide(own::enlarge);
}

void ProgramScene::resize(Size picture) {
    context_.picture = picture;
    arrange();
}

// The strip along a tile's top, by which it is moved or enlarged.
std::optional<Rect> ProgramScene::handle_of(const Tile* tile) const {
    if (tile == nullptr || (tiles_.all().size() < 2 && !is_enlarged())) return std::nullopt;
    const Rect area = tile->area;
    const float em = text_size_for({static_cast<int>(area.width()), static_cast<int>(area.height())});
    return Rect{area.left, area.top, area.right, area.top + std::round(2.6F * em)};
}

void ProgramScene::pointer(const Pointer& pointer) {
    position_ = pointer.position;
    const Tile* under = pointer.is_inside ? tiles_.at(position_) : nullptr;
    const Tile* held = tiles_.of(pointed_);
    if (is_moving_tile_) return pointer.left ? void() : drop_tile(under);

    const bool is_dragging = (pointer.left || pointer.right || pointer.middle) && !pointer.pressed;
    const Tile* tile = is_dragging ? held : under;
    if (held != nullptr && held != tile) tiles_.send(*held, {.is_inside = false});
    pointed_ = tile != nullptr ? tile->arrays[0] : nullptr;
    if (tile == nullptr) return;
    if (pointer.pressed) {
        if (tiles_.of(selected_) != tile) selected_ = pointed_;
        is_moving_tile_ = pointer.left && handle_of(tile).value_or(Rect{}).contains(position_);
    }
    if (!is_moving_tile_) tiles_.send(*tile, pointer);
}

void ProgramScene::drop_tile(const Tile* target) {
    is_moving_tile_ = false;
    const Tile* moved = tiles_.of(pointed_);
    if (target == nullptr || moved == nullptr) return;
    if (target == moved) return handle_of(moved).value_or(Rect{}).contains(position_) ? toggle_enlarged() : void();
    std::iter_swap(std::ranges::find(order_, moved->arrays[0]), std::ranges::find(order_, target->arrays[0]));
    arrange();
}

std::optional<Rect> ProgramScene::selected_area() const {
    const Tile* tile = tiles_.of(selected_);
    return tile != nullptr && tiles_.all().size() > 1 ? std::optional(tile->area) : std::nullopt;
}

std::optional<Rect> ProgramScene::pointed_area() const {
    const Tile* under = tiles_.at(position_);
    if (is_moving_tile_ && under != nullptr && under != tiles_.of(pointed_)) return under->area;
    const std::optional<Rect> handle = handle_of(tiles_.of(pointed_));
    return handle && handle->contains(position_) ? handle : std::nullopt;
}

std::string ProgramScene::controls() const {
    const std::string of_view = selected_view() != nullptr ? selected_view()->controls() : "";
    return tiles_.all().size() > 1 ? of_view + " Click a tile's top to enlarge it, or drag that to move it." : of_view;
}

bool ProgramScene::is_still() const {
    return std::ranges::all_of(order_, [&](const ShownArray* array) {
        return array->view() == nullptr || tiles_.of(array) == nullptr || array->view()->is_still();
    });
}

void ProgramScene::draw(const Canvas& canvas) {
    if (!tiles_.all().empty()) return tiles_.draw(canvas);
    program::draw_message(canvas.overlay, feed_->program().name,
                          selected_ != nullptr ? "Every array is hidden."
                          : feed_->state() == Feed::State::attached
                              ? "Waiting for an array."
                              : "There is no array, and " + feed_->problem() + ".");
}

std::vector<Stat> ProgramScene::stats() {
    return {{"program", "Program", feed_->program().name}, {"pid", "Process", std::int64_t{feed_->program().pid}}};
}

std::vector<Stat> ProgramScene::readout() {
    return selected_view() != nullptr ? selected_view()->readout() : std::vector<Stat>{};
}

Histogram ProgramScene::histogram() {
    return selected_view() != nullptr ? selected_view()->histogram() : Histogram{};
}

std::vector<Stat> ProgramScene::probe() {
    const Tile* tile = tiles_.of(pointed_);
    if (tile == nullptr || pointed_area()) return {};
    for (const ShownArray* array : tile->arrays) {
        if (array->view() == nullptr) continue;
        if (std::vector<Stat> probed = array->view()->probe(); !probed.empty()) return probed;
    }
    return {};
}

// It serves undo and the benchmark, and never goes into a file. Each name, key and value ends in a zero.
void ProgramScene::exchange_state(StateArchive& archive) {
    std::string words;
    for (const ShownArray* array : order_) {
        for (const auto& [key, text] : array->chosen()) words += array->name() + '\0' + key + '\0' + text + '\0';
    }
    archive.text("settings", words);
    archive.text("enlarged", enlarged_name_);
    if (!archive.is_loading()) return;
    std::istringstream list(words);
    for (std::string name, key, text;
         getline(list, name, '\0') && getline(list, key, '\0') && getline(list, text, '\0');)
        array_settings_.push_back({name, key, text});
    tiles_.arrange({}, nullptr, context_.picture, 0);
    selected_ = pointed_ = nullptr;
    order_.clear();
    arrays_.clear();
    take_arrays();
}

std::string ProgramScene::export_as(std::string_view /*extension*/, Progress& progress) {
    if (selected_ == nullptr) throw InputError("the program has not shown an array yet");
    using enum protocol::Kind;
    const protocol::Kind shown = selected_->kind();
    const ArrayKind kind = shown == plot                      ? ArrayKind::plot
                           : shown == volume                  ? ArrayKind::volume
                           : shown == points || shown == mesh ? ArrayKind::points
                                                              : ArrayKind::image;
    return program::to_npy(with_steps(selected_->source()), io::kind_comment(kind), context_.stream, progress);
}

const SceneInfo& program_scene() {
    static const SceneInfo info{
        .name = "program",
        .title = "Running program",
        .summary = "The arrays that your own program shows.",
        .controls = {},
        .parameters = program::scene_parameters(),
        .create = [](const SceneContext& context, const Settings& settings) -> std::unique_ptr<Scene> {
            return std::make_unique<ProgramScene>(context, settings);
        },
        .exports = {{".npy", "NumPy array"}}};
    return info;
}

}  // namespace warpglass
