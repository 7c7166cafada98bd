// Which of an ArrayScene's arrays are in the picture, and what the pointer does to their tiles.
#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "scenes/arrays/scene.hpp"

namespace warpglass {

ShownArray* ArrayScene::enlarged() const {
    const auto found = std::ranges::find(order_, enlarged_name_, &ShownArray::name);
    return has_tiles() && found != order_.end() && (*found)->has_arrived() ? *found : nullptr;
}

bool ArrayScene::is_listed(const ShownArray& array) const {
    const std::string wanted = settings_[array_keys::names];
    return array.has_arrived() &&
           (wanted.empty() || lower_case(array.name()).find(lower_case(wanted)) != std::string::npos);
}

void ArrayScene::arrange(Progress& progress) {
    ShownArray* const only = enlarged();
    if (only != nullptr) selected_ = only;
    std::vector<ShownArray*> wanted;
    for (ShownArray* array : order_) {
        array->is_in_sight = false;
        const auto holds = [&](const std::string& section) { return array->name().starts_with(section); };
        if (array == only || (is_listed(*array) && !array->is_hidden() && std::ranges::none_of(folded_, holds)))
            wanted.push_back(array);
    }
    tiles_.arrange(wanted, only, {context_.picture, settings_[array_keys::columns], scrolls_, first_row_}, progress);
    if (only == nullptr) first_row_ = tiles_.grid().first_row();
    // The panel describes it, even without a tile.
    if (selected_ != nullptr && tiles_.of(selected_) == nullptr) selected_->show(tiles_.grid().tile(), progress);
}

void ArrayScene::select(ShownArray& array) {
    selected_ = &array;
    if (is_enlarged()) enlarged_name_ = array.name();
    if (const std::optional<int> row = tiles_.row_of(&array); row && !is_enlarged())
        first_row_ = std::clamp(first_row_, *row - tiles_.grid().rows_in_view() + 1, *row);
    arrange();
}

void ArrayScene::toggle_enlarged() {
    enlarged_name_ = is_enlarged() || selected_ == nullptr ? "" : selected_->name();
    arrange();
}

void ArrayScene::set_folded(const std::string& section, bool is_folded) {
    is_folded ? void(folded_.insert(section)) : void(folded_.erase(section));
    arrange();
}

void ArrayScene::scroll_to(int row) {
    first_row_ = row;
    arrange();
}

void ArrayScene::set_scrolls(bool scrolls) {
    scrolls_ = scrolls && context_.is_interactive;
    arrange();
}

void ArrayScene::resize(Size picture) {
    const Size before = std::exchange(context_.picture, picture);
    arrange();
    try {
        require_drawn();
    } catch (const Error&) {
        context_.picture = before;
        arrays_.front().assign({});
        arrange();
        throw;
    }
}

// The strip along a tile's top, by which it is moved or enlarged.
std::optional<Rect> ArrayScene::handle_of(const Tile* tile) const {
    if (tile == nullptr || (tiles_.count() < 2 && !is_enlarged())) return std::nullopt;
    const Rect area = tile->area;
    return Rect{area.left, area.top, area.right,
                area.top + std::round((is_small(area.pixels()) ? 1.7F : 2.6F) * text_size_for(area.pixels()))};
}

std::optional<Rect> ArrayScene::pointed_count() const {
    const auto found =
        std::ranges::find_if(not_finite_counts_, [&](const Rect& area) { return area.contains(position_); });
    return found == not_finite_counts_.end() || pointed_ == nullptr ? std::nullopt : std::optional(*found);
}

void ArrayScene::pointer(const Pointer& pointer) {
    position_ = pointer.position;
    has_used_press_ &= pointer.left && !pointer.pressed;
    if (has_used_press_) return;
    const TileGrid& grid = tiles_.grid();
    if (pointer.scroll != 0 && !pointer.control && grid.rows() > grid.rows_in_view()) {
        const float rows = std::trunc(scrolled_notches_ += pointer.scroll);
        scrolled_notches_ -= rows;
        return scroll_to(first_row_ - static_cast<int>(std::clamp(rows, -1e3F, 1e3F)));
    }
    // A single view has the pointer wherever it is.
    const Tile* under = !pointer.is_inside ? nullptr : has_tiles() ? tiles_.at(position_) : tiles_.of(selected_);
    const Tile* held = tiles_.of(pointed_);
    if (is_moving_tile_) return pointer.left ? void() : drop_tile(under);

    const bool is_dragging = (pointer.left || pointer.right || pointer.middle) && !pointer.pressed;
    const Tile* tile = is_dragging && has_tiles() ? held : under;
    if (held != nullptr && held != tile) tiles_.send(*held, {.is_inside = false});
    pointed_ = tile != nullptr ? tile->arrays[0] : nullptr;
    if (tile == nullptr) return;
    if (pointer.pressed) {
        if (tiles_.of(selected_) != tile) selected_ = pointed_;
        has_used_press_ = pointer.left && pointed_count();
        if (has_used_press_) return go_to_first_not_finite(*pointed_);
        is_moving_tile_ = pointer.left && handle_of(tile).value_or(Rect{}).contains(position_);
    }
    if (!is_moving_tile_) tiles_.send(*tile, pointer);
}

void ArrayScene::drop_tile(const Tile* target) {
    is_moving_tile_ = false;
    const Tile* moved = tiles_.of(pointed_);
    if (target == nullptr || moved == nullptr) return;
    if (target == moved) return handle_of(moved).value_or(Rect{}).contains(position_) ? toggle_enlarged() : void();
    std::iter_swap(std::ranges::find(order_, moved->arrays[0]), std::ranges::find(order_, target->arrays[0]));
    arrange();
}

std::optional<Rect> ArrayScene::selected_area() const {
    const Tile* tile = tiles_.of(selected_);
    return tile != nullptr && tiles_.count() > 1 ? std::optional(tile->area) : std::nullopt;
}

std::optional<Rect> ArrayScene::pointed_area() const {
    const Tile* under = tiles_.at(position_);
    if (is_moving_tile_ && under != nullptr && under != tiles_.of(pointed_)) return under->area;
    if (const std::optional<Rect> count = pointed_count()) return count;
    const std::optional<Rect> handle = handle_of(tiles_.of(pointed_));
    return handle && handle->contains(position_) ? handle : std::nullopt;
}

std::string ArrayScene::controls() const {
    if (tiles_.grid().rows() > tiles_.grid().rows_in_view())
        return "Scroll for more tiles, Ctrl+scroll to zoom. Click a tile's top to enlarge it.";
    const std::string of_view = selected_view() != nullptr ? selected_view()->controls() : "";
    return tiles_.count() > 1 ? of_view + " Click a tile's top to enlarge it, or drag that to move it." : of_view;
}

bool ArrayScene::is_still() const {
    return std::ranges::all_of(tiles_.in_view(), [](const Tile& tile) { return tile.arrays[0]->is_still(); });
}

void ArrayScene::draw(const Canvas& canvas) {
    if (!tiles_.in_view().empty()) {
        tiles_.draw(canvas);
    } else if (selected_ != nullptr || !program_) {
        const bool has_match = std::ranges::any_of(arrays_, [&](const ShownArray& array) { return is_listed(array); });
        draw_message(canvas.overlay, "No tile", has_match ? "Every array is hidden." : "No name passes the filter.");
    } else {
        draw_message(canvas.overlay, program_->feed().program().name,
                     program_->is_attached() ? "Waiting for an array."
                                             : "There is no array, and " + program_->feed().problem() + ".");
    }
    not_finite_counts_ = canvas.overlay.not_finite_counts();
}

std::vector<Stat> ArrayScene::probe() {
    if (pointed_count()) return {{"hint", "Click", std::string("goes to the first of them")}};
    const Tile* tile = tiles_.of(pointed_);
    return tile == nullptr || tile->view() == nullptr || pointed_area() ? std::vector<Stat>() : tile->view()->probe();
}

}  // namespace warpglass
