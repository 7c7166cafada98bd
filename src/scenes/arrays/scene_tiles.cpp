// Which of an ArrayScene's arrays are in the picture, and what the pointer does to their tiles.
#include <algorithm>
#include <cmath>

#include "core/input_error.hpp"
#include "core/text.hpp"
#include "scenes/arrays/grouping.hpp"
#include "scenes/arrays/scene.hpp"

namespace warpglass {

ShownArray* ArrayScene::find(const std::string& name) const {
    const auto found = std::ranges::find(order_, name, &ShownArray::name);
    return found != order_.end() ? *found : nullptr;
}

std::vector<ShownArray*> ArrayScene::arrays_named(const std::string& name) const {
    if (name.empty()) return {};
    if (ShownArray* array = find(name); array != nullptr && array->has_arrived()) return {array};
    std::vector<ShownArray*> members = order_;
    std::erase_if(members, [&](const ShownArray* array) {
        return !array->has_arrived() || array->is_hidden() || array->group() != name;
    });
    return members;
}

std::vector<ShownArray*> ArrayScene::enlarged() const {
    return has_tiles() ? arrays_named(figure_ && !figure_->name.empty() ? figure_->name : enlarged_name_)
                       : std::vector<ShownArray*>();
}

bool ArrayScene::is_listed(const ShownArray& array) const {
    const std::string wanted = settings_[array_keys::names];
    return array.has_arrived() &&
           (wanted.empty() || lower_case(array.name()).find(lower_case(wanted)) != std::string::npos);
}

void ArrayScene::arrange(Progress& progress) {
    assign_roles(order_);
    mark_moment();
    const std::vector<ShownArray*> named = enlarged();
    ShownArray* const only = named.size() == 1 ? named.front() : nullptr;
    if (only != nullptr && !figure_) selected_ = only;
    std::vector<ShownArray*> wanted, compared;
    for (ShownArray* array : order_) {
        array->is_in_sight = false;
        if (const std::string other = array->settings()[array_keys::compare]; !other.empty()) {
            const std::optional<StoredArray> earlier = find(other) == nullptr ? rewind_.find(other) : std::nullopt;
            array->compare_with(earlier ? &*earlier : find(other) != nullptr ? &find(other)->source() : nullptr);
            compared.push_back(array);
        }
        array->review_source();
        const auto holds = [&](const std::string& section) { return array->name().starts_with(section); };
        const bool has_tile = named.empty() ? is_listed(*array) && std::ranges::none_of(folded_, holds)
                                            : array->has_arrived() && array->group() == named.front()->group();
        if (array == only || (has_tile && !array->is_hidden())) wanted.push_back(array);
    }
    const Figure figure = figure_.value_or(Figure{});
    const PageStyle style{figure.theme.value_or(settings_[array_keys::theme]),
                          figure.scale.value_or(settings_[array_keys::scale])};
    tiles_.arrange(
        wanted, only,
        {context_.picture, settings_[array_keys::columns], context_.is_interactive && !figure_, first_row_, style},
        progress);
    if (named.empty() && !figure_) first_row_ = tiles_.grid().first_row();
    // The panel describes it, even without a tile.
    if (selected_ != nullptr && tiles_.of(selected_) == nullptr) selected_->show(tiles_.grid().tile(), style, progress);
    for (const ShownArray* array : compared) {
        if (ShownArray* other = find(array->settings()[array_keys::compare])) other->is_in_sight |= array->is_in_sight;
    }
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

void ArrayScene::set_figure(const std::optional<Figure>& figure) {
    figure_ = figure;
    take_arrays();
    arrange();
    if (figure && !figure->name.empty() && arrays_named(figure->name).empty())
        throw InputError("no array or group is named '" + figure->name + "'");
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
    return Rect{
        area.left, area.top, area.right,
        area.top + std::round((style().is_small(area.pixels()) ? 1.7F : 2.6F) * style().text_size(area.pixels()))};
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
    if (input_.is_waiting() && !pointer.pressed) return;
    if (held != nullptr && held != tile) tiles_.send(*held, {.is_inside = false});
    pointed_ = tile != nullptr ? tile->arrays[0] : nullptr;
    if (tile == nullptr) return;
    if (pointer.pressed) {
        if (tiles_.of(selected_) != tile) selected_ = pointed_;
        has_used_press_ = pointer.left && pointed_count();
        if (has_used_press_) {
            const auto has_any = [](const ShownArray* array) {
                return array->view() != nullptr && array->view()->layer().not_finite() > 0;
            };
            const auto faulty = std::ranges::find_if(tile->arrays, has_any);
            return go_to_first_not_finite(faulty != tile->arrays.end() ? **faulty : *pointed_);
        }
        if (const std::optional<ArrayKind> other = pointed_->other_kind();
            pointer.left && other && offer_.value_or(Rect{}).contains(position_)) {
            has_used_press_ = true;
            return set(*pointed_, array_keys::kind, std::string(name_of(*other)));
        }
        is_moving_tile_ = pointer.left && handle_of(tile).value_or(Rect{}).contains(position_);
    }
    if (is_moving_tile_) return;
    if (program_) input_.note(pointer, tiles_, program_->feed());
    tiles_.send(*tile, pointer);
    if (program_) TileInput::report_camera(*tile, program_->feed());
    click_on_curve(*tile, pointer);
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
    if (offer_ && offer_->contains(position_)) return offer_;
    const std::optional<Rect> handle = handle_of(tiles_.of(pointed_));
    return handle && handle->contains(position_) ? handle : std::nullopt;
}

std::string ArrayScene::controls() const {
    if (tiles_.grid().rows() > tiles_.grid().rows_in_view())
        return "Scroll for more tiles, Ctrl+scroll to zoom. Click a tile's top to enlarge it.";
    const std::string of_view = selected_view() == nullptr  ? ""
                                : selected_->program_camera ? "Drag to orbit, right-drag to pan, scroll to zoom."
                                                            : selected_view()->controls();
    return tiles_.count() > 1 ? of_view + " Click a tile's top to enlarge it, or drag that to move it." : of_view;
}

bool ArrayScene::is_still() const {
    return !input_.is_waiting() &&
           std::ranges::all_of(tiles_.in_view(), [](const Tile& tile) { return tile.arrays[0]->is_still(); });
}

// Only the tile under the pointer has it, so that it is in no figure.
void ArrayScene::draw_offer(Overlay& overlay) {
    offer_.reset();
    const Tile* tile = figure_ ? nullptr : tiles_.of(pointed_);
    const std::optional<ArrayKind> other = tile != nullptr ? pointed_->other_kind() : std::nullopt;
    if (!other) return;
    overlay.enter(tile->area, style());
    const std::string text = "Show as " + std::string(name_of(*other));
    const TextStyle words{{0.5F, 0.5F}, overlay.inks().text, small_text_scale};
    const float em = overlay.em();
    // A world has its scale bar in that corner.
    const bool is_world = tile->view() != nullptr && !tile->view()->viewpoint().is_flat() && !overlay.is_small();
    const glm::vec2 end = tile->area.size() - glm::round(glm::vec2(is_world ? 8 : 0.25F, 0.25F) * em);
    const Rect button = Rect::between(end - glm::round(glm::vec2(overlay.width_of(text, words) + em, 1.3F * em)), end);
    overlay.fill(button, {glm::vec3(overlay.inks().card), 1});
    overlay.outline(button, overlay.inks().line);
    overlay.text(button.centre(), text, words);
    offer_ = button.moved({tile->area.left, tile->area.top});
}

void ArrayScene::draw(const Canvas& canvas) {
    canvas.overlay.enter(Rect::of(canvas.target.size()), style());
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
    draw_offer(canvas.overlay);
    if (program_) input_.report(tiles_, program_->feed());
    not_finite_counts_ = canvas.overlay.not_finite_counts();
}

std::vector<Stat> ArrayScene::probe() {
    if (pointed_count()) return {{"hint", "Click", std::string("goes to the first of them")}};
    const Tile* tile = tiles_.of(pointed_);
    return tile == nullptr || tile->view() == nullptr || pointed_area() ? std::vector<Stat>() : tile->view()->probe();
}

}  // namespace warpglass
