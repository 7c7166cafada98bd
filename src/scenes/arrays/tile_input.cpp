#include "scenes/arrays/tile_input.hpp"

#include <algorithm>

namespace warpglass {
namespace {

// A program may name a tile by any of its arrays, or by their group, which stands for the lowest.
template <class Action>
void for_each_name(const Tiles::Tile& tile, const Action& action) {
    const std::string group = tile.arrays[0]->group();
    for (ShownArray* array : tile.arrays) action(array->name(), *array);
    if (std::ranges::count(tile.arrays, group, &ShownArray::name) == 0) action(group, *tile.arrays[0]);
}

}  // namespace

void TileInput::note(const Pointer& pointer, const Tiles& tiles, Feed& feed) {
    constexpr float least_drag = 4;
    if (click_) send_click(tiles, feed);
    if (std::exchange(position_, pointer.position) != pointer.position) frames_at_position_ = 0;
    using enum protocol::Button;
    if (pointer.pressed) press_ = {pointer.position, pointer.left ? left : pointer.right ? right : middle};
    if (press_ && glm::distance(press_->position, pointer.position) > least_drag) press_.reset();
    if (!pointer.left && !pointer.right && !pointer.middle) click_ = std::exchange(press_, std::nullopt);
}

void TileInput::send_click(const Tiles& tiles, Feed& feed) {
    const Press click = std::exchange(click_, std::nullopt).value();
    const Tiles::Tile* tile = tiles.at(click.position);
    if (tile == nullptr || tile->view() == nullptr) return;
    for_each_name(*tile, [&](const std::string& name, const ShownArray& array) {
        const std::optional<Pick> pick =
            array.view() != nullptr ? tile->view()->pick(array.view()->layer()) : std::nullopt;
        if (!pick) return;
        const glm::dvec3 place = pick->position.value();
        protocol::Click message{
            .position = {place.x, place.y, place.z},
            .axes = tile->view()->viewpoint().is_flat() && array.kind() != ArrayKind::volume ? 2U : 3U,
            .button = click.button,
            .name = {name}};
        for (int axis = 0; !pick->index.empty() && axis < array.axes().layout().leading_axes; ++axis)
            message.index.at(message.rank++) = array.settings().integer(index_key(axis));
        for (const std::int64_t index : pick->index) message.index.at(message.rank++) = index;
        feed.send_click(message);
    });
}

void TileInput::report_camera(const Tiles::Tile& tile, Feed& feed) {
    const std::optional<ProgramCamera>& own = tile.arrays[0]->program_camera;
    if (tile.view() == nullptr || (tile.view()->is_painted() && !own)) return;
    const Viewpoint viewpoint = tile.view()->viewpoint();
    if (!viewpoint.orbit && !own) return;
    const protocol::Pose pose = viewpoint.orbit ? pose_of(viewpoint) : own->pose();
    for_each_name(tile, [&](const std::string& name, const ShownArray& /*array*/) {
        feed.send_camera(name, pose, viewpoint.viewport.pixels());
    });
}

void TileInput::report(const Tiles& tiles, Feed& feed) {
    // The nearest element's index arrives in one frame and its position in the next.
    constexpr int frames_to_pick = 4;
    for (const Tiles::Tile& tile : tiles.in_view()) report_camera(tile, feed);
    const Tiles::Tile* under = click_ ? tiles.at(click_->position) : nullptr;
    // A volume looks only when it is asked.
    if (under != nullptr && under->view() != nullptr) under->view()->probe();
    frames_at_position_ = std::min(frames_at_position_ + 1, frames_to_pick);
    if (click_ && frames_at_position_ == frames_to_pick) send_click(tiles, feed);
}

}  // namespace warpglass
