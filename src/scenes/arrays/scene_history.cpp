// An ArrayScene's earlier steps: which is in view, and what marks it.
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "platform/host.hpp"
#include "scenes/arrays/scene.hpp"

namespace warpglass {

std::optional<ArrayScene::Moments> ArrayScene::moments() const {
    const std::size_t length = rewind_.length(live_store());
    if (length < 2 && !rewind_.index()) return std::nullopt;
    const std::vector<History::Moment>& all = rewind_.history().moments();
    const std::size_t index = rewind_.index().value_or(length - 1);
    Moments moments{.index = static_cast<int>(index),
                    .length = static_cast<int>(length),
                    .step = all[std::min(index, all.size() - 1)].step,
                    .is_live = !rewind_.index(),
                    .is_pinned = index < all.size() && all[index].is_pinned};
    for (const StoredArray& array : live_store()) {
        if (moments.is_live && array.has_arrived() && !array.series) moments.step = std::max(moments.step, array.step);
    }
    return moments;
}

void ArrayScene::show_moment(std::optional<std::size_t> index) {
    if (program_) program_->feed().finish_history();
    rewind_.go_to(index && *index < rewind_.history().moments().size() ? index : std::nullopt);
    take_arrays();
    arrange();
}

void ArrayScene::pin_moment(bool is_pinned) {
    if (program_) program_->feed().finish_history();
    History& history = rewind_.history();
    if (!history.moments().empty())
        history.set_pinned(rewind_.index().value_or(history.moments().size() - 1), is_pinned);
}

void ArrayScene::follow_history_settings(const Settings& settings, const Settings* before) {
    constexpr std::size_t mebibyte = 1 << 20, usual_most = 2048 * mebibyte;
    // The viewer may be inside the program's own limit of memory.
    static const std::size_t usual = std::min(platform::free_host_memory() / 8, usual_most);
    History& history = rewind_.history();
    const std::optional<double> budget = settings[array_keys::history];
    if (program_) history.set_budget(budget ? static_cast<std::size_t>(*budget * mebibyte) : usual);

    const std::string wanted = settings[array_keys::step];
    if (wanted == "auto" || (before != nullptr && wanted == (*before)[array_keys::step])) return;
    const std::optional<std::int64_t> step = parse_number<std::int64_t>(wanted);
    const auto is_at_step = [&](const StoredArray& array) { return !array.series && array.step == step; };
    const std::optional<std::size_t> index =
        step && !history.moments().empty() ? std::optional(history.index_at(*step)) : std::nullopt;
    if (!step || ((!index || history.moments()[*index].step != step) && std::ranges::any_of(live_store(), is_at_step)))
        return rewind_.go_to(std::nullopt);
    if (!index) throw InputError(fmt::format("step cannot be {}: no earlier steps are kept", *step));
    if (const std::int64_t nearest = history.moments()[*index].step; nearest != *step)
        context_.warn(fmt::format("step {} was not kept, so step {} is shown", *step, nearest));
    rewind_.go_to(index);
}

void ArrayScene::mark_moment() {
    const std::optional<std::size_t> index = shows_live() ? std::nullopt : rewind_.index();
    const std::optional<BadValue>& bad = rewind_.history().bad_value();
    for (ShownArray& array : arrays_) {
        array.step_in_view = index ? std::optional(rewind_.history().moments()[*index].step) : std::nullopt;
        const bool has_it = bad && bad->name == array.name() && bad->within.empty() && array.has_arrived() &&
                            !array.source().series && array.source().step == bad->step &&
                            (!index || rewind_.is_at_bad_value());
        array.mark(has_it ? std::optional(bad->index) : std::nullopt);
    }
    if (!bad || std::exchange(bad_values_told_, rewind_.history().bad_values()) == rewind_.history().bad_values())
        return;
    context_.warn(fmt::format("the first bad value is in {}'{}' at step {}{}",
                              bad->within.empty() ? "" : "the " + bad->within + " of ", bad->name, bad->step,
                              bad->index.empty() ? "" : fmt::format(", index [{}]", fmt::join(bad->index, ", "))));
}

void ArrayScene::click_on_curve(const Tile& tile, const Pointer& pointer) {
    constexpr float least_drag = 4;
    if (pointer.pressed) curve_press_ = pointer.left ? std::optional(pointer.position) : std::nullopt;
    if (curve_press_ && glm::distance(*curve_press_, pointer.position) > least_drag) curve_press_.reset();
    if (pointer.left || !std::exchange(curve_press_, std::nullopt)) return;
    const History& history = rewind_.history();
    if (!tile.arrays[0]->source().series || tile.view() == nullptr || history.moments().empty()) return;
    const std::optional<Pick> pick = tile.view()->pick(tile.view()->layer());
    if (!pick) return;
    const double step = pick->position.value().x;
    const auto distance = [&](const History::Moment& moment) {
        return std::abs(static_cast<double>(moment.step) - step);
    };
    show_moment(history.index_at(std::ranges::min_element(history.moments(), {}, distance)->step));
}

Rewind::Trace ArrayScene::trace_under_pointer() const {
    const Tile* tile = tiles_.of(pointed_);
    if (tile == nullptr || tile->view() == nullptr || pointed_area() || rewind_.history().moments().size() < 2)
        return {};
    const ShownArray& array = *tile->arrays[0];
    const std::optional<Pick> pick = array.source().series ? std::nullopt : tile->view()->pick(tile->view()->layer());
    const std::optional<ArrayShape> index = pick ? array.stored_index(pick->index) : std::nullopt;
    return index ? rewind_.trace(array.source(), *index) : Rewind::Trace{};
}

}  // namespace warpglass
