#include "scenes/arrays/tiles.hpp"

#include <map>

namespace warpglass {
namespace {

constexpr Vec3 gap_colour{0.11F, 0.125F, 0.155F};

bool is_painted(const Tiles::Tile& tile) {
    return tile.view() != nullptr && tile.view()->is_painted();
}

// In the bottom left corner, which neither a title nor a legend takes. A small tile has room only between the ends of
// its axis.
void draw_captions(const Tiles::Tile& tile, Overlay& overlay) {
    const float em = overlay.em();
    const bool is_brief = is_small(overlay.picture());
    const TextStyle style{{0, 0.5F}, inks::label, small_text_scale};
    glm::vec2 start{0.5F * em, static_cast<float>(overlay.picture().height) - 0.75F * em};
    std::vector<std::string> captions;
    for (const ShownArray* array : tile.arrays) captions.push_back(array->caption(is_brief));
    const bool are_alike = std::ranges::count(captions, captions[0]) == std::ssize(captions);
    for (std::size_t index = 0; index < (are_alike ? 1 : captions.size()); ++index) {
        if (captions[index].empty()) continue;
        const std::string text = are_alike ? captions[index] : tile.arrays[index]->name() + ": " + captions[index];
        if (is_brief && are_alike)
            start.x = std::max(start.x,
                               (static_cast<float>(overlay.picture().width) - overlay.width_of(text, style)) / 2 - em);
        const float end = start.x + overlay.width_of(text, style);
        overlay.fill({start.x - 0.3F * em, start.y - 0.55F * em, end + 0.3F * em, start.y + 0.55F * em}, inks::card);
        overlay.text(start, text, style);
        start.x = end + em;
    }
}

// A colour bar or a plot's key has this count. Any other tile gives it in its top right corner.
void draw_not_finite_count(const ShownArray& array, Overlay& overlay) {
    if (array.view() == nullptr || !array.settings()[keys::legend] || array.kind() == ArrayKind::plot) return;
    Layer& layer = array.view()->layer();
    const ValueSummary& figures = layer.window().figures();
    if (layer.legend_colours() != nullptr || figures.not_finite() == 0) return;
    const std::string text = count_text(figures.not_finite()) + (figures.infinite == 0 ? " NaN" : " not finite");
    const Vec3 colour = ColourScale::nan_colour();
    const TextStyle style{{1, 0.5F}, {colour.x, colour.y, colour.z, 1}, small_text_scale, Typeface::bold};
    const float em = overlay.em();
    const glm::vec2 end{static_cast<float>(overlay.picture().width) - 0.5F * em, 0.9F * em};
    const Rect area{end.x - overlay.width_of(text, style) - 0.3F * em, end.y - 0.6F * em, end.x + 0.3F * em,
                    end.y + 0.6F * em};
    overlay.fill(area, inks::card);
    overlay.text(end, text, style);
    overlay.mark_not_finite_count(area);
}

void share_range(std::span<ShownArray* const> fields) {
    std::optional<Interval> whole;
    for (const ShownArray* field : fields) {
        ValueWindow& window = field->view()->layer().window();
        window.refresh();
        whole = hull_of(window.range(), whole.value_or(window.range()));
    }
    for (const ShownArray* field : fields) field->view()->layer().window().widen(whole);
}

void look_as(const ShownArray& leader, const ShownArray& follower) {
    const PlaneSpace* from = leader.view()->plane();
    if (PlaneSpace* to = follower.view()->plane(); from != nullptr && to != nullptr) to->look_as(*from);
}

std::vector<std::vector<ShownArray*>> tiles_of(std::span<ShownArray* const> arrays, const ShownArray* only) {
    std::vector<std::vector<ShownArray*>> tiles;
    for (ShownArray* array : arrays) {
        const auto is_companion = [&](const ShownArray* other) {
            return other->can_share_world() && other->group() == array->group();
        };
        // An empty cloud is simply missing from the tile of its group.
        if (array->is_empty() && array != only && std::ranges::any_of(arrays, is_companion)) continue;
        const auto shared = !array->can_share_world()
                                ? tiles.end()
                                : std::ranges::find_if(tiles, [&](const auto& tile) { return is_companion(tile[0]); });
        (shared != tiles.end() ? *shared : tiles.emplace_back()).push_back(array);
    }
    if (only != nullptr) std::erase_if(tiles, [&](const auto& tile) { return std::ranges::count(tile, only) == 0; });
    return tiles;
}

}  // namespace

ViewContext Tiles::context_for_tiles() {
    ViewContext context = context_;
    context.launches = &launches_;
    return context;
}

void Tiles::arrange(std::span<ShownArray* const> arrays, const ShownArray* only, const TileGrid::Wishes& wishes,
                    Progress& progress) {
    context_.picture = wishes.picture;
    in_view_.clear();
    linked_fields_.clear();
    all_ = tiles_of(arrays, only);
    grid_ = TileGrid(static_cast<int>(all_.size()), wishes);
    for (std::size_t index = 0; index < all_.size(); ++index) {
        if (const std::optional<Rect> area = grid_.area(index))
            show_tile(in_view_.emplace_back(Tile{*area, all_[index]}), progress);
    }
    link_fields(arrays);
}

void Tiles::show_tile(Tile& tile, Progress& progress) const {
    for (ShownArray* array : tile.arrays) array->show(grid_.tile(), progress);
    std::stable_partition(tile.arrays.begin(), tile.arrays.end(),
                          [](const ShownArray* array) { return array->view() != nullptr; });
    std::vector<std::shared_ptr<Layer>> guests;
    for (const ShownArray* guest : std::span(tile.arrays).subspan(1)) {
        if (guest->view() != nullptr) guests.push_back(guest->view()->lend_layer());
    }
    tile.arrays[0]->change_view([&](View& view) { view.set_guests(std::move(guests)); });
}

// A range is that of the whole group, so a field out of view is kept up to date while one of its group is in view.
void Tiles::link_fields(std::span<ShownArray* const> arrays) {
    std::map<std::string, std::vector<ShownArray*>> groups;
    for (ShownArray* array : arrays) {
        if (array->kind() != ArrayKind::image) continue;
        if (array->view() != nullptr) array->view()->layer().window().widen(std::nullopt);
        groups[array->group()].push_back(array);
    }
    for (const auto& [name, group] : groups) {
        if (group.size() < 2 || std::ranges::none_of(group, [&](const ShownArray* array) { return of(array); }))
            continue;
        std::map<std::pair<std::int64_t, std::int64_t>, std::vector<ShownArray*>> by_size;
        for (ShownArray* array : group) {
            array->show(grid_.tile());
            if (array->view() == nullptr) continue;
            const ArrayView& field = array->shown_data().array;
            std::vector<ShownArray*>& linked = by_size[{field.shape[0], field.shape[1]}];
            if (!linked.empty()) look_as(*linked.front(), *array);
            linked.push_back(array);
        }
        for (auto& [size, linked] : by_size) {
            if (linked.size() > 1) linked_fields_.push_back(std::move(linked));
        }
    }
}

std::optional<int> Tiles::row_of(const ShownArray* array) const {
    const auto found =
        std::ranges::find_if(all_, [&](const auto& tile) { return std::ranges::count(tile, array) > 0; });
    return found == all_.end() ? std::nullopt : std::optional(grid_.row_of(found - all_.begin()));
}

const Tiles::Tile* Tiles::at(glm::vec2 position) const {
    const auto found = std::ranges::find_if(in_view_, [&](const Tile& tile) { return tile.area.contains(position); });
    return found == in_view_.end() ? nullptr : &*found;
}

const Tiles::Tile* Tiles::of(const ShownArray* array) const {
    const auto found =
        std::ranges::find_if(in_view_, [&](const Tile& tile) { return std::ranges::count(tile.arrays, array) > 0; });
    return found == in_view_.end() ? nullptr : &*found;
}

std::vector<ShownArray*> Tiles::linked_with(const ShownArray& array) const {
    std::vector<ShownArray*> linked;
    if (const Tile* tile = of(&array)) linked = tile->arrays;
    for (const std::vector<ShownArray*>& fields : linked_fields_) {
        if (std::ranges::count(fields, &array) > 0) linked = fields;
    }
    std::erase(linked, &array);
    return linked;
}

void Tiles::send(const Tile& tile, Pointer pointer) const {
    pointer.position -= glm::vec2(tile.area.left, tile.area.top);
    pointer.picture = grid_.tile();
    if (tile.view() == nullptr) return;
    tile.view()->pointer(pointer);
    if (tile.arrays[0]->kind() != ArrayKind::image) return;
    for (const ShownArray* other : linked_with(*tile.arrays[0])) look_as(*tile.arrays[0], *other);
}

std::span<const Use> Tiles::outputs() {
    outputs_.clear();
    for (const Tile& tile : in_view_) {
        if (tile.view() != nullptr) tile.view()->add_outputs(outputs_);
    }
    if (std::ranges::none_of(in_view_, is_painted)) {
        painted_.reset();
        return outputs_;
    }
    if (!painted_ || painted_->size() != context_.picture) painted_.emplace(context_.interop, context_.picture);
    outputs_.emplace_back(*painted_);
    return outputs_;
}

void Tiles::write(const Frame& frame) {
    if (painted_ && all_.size() > 1) clear(context_.stream, frame[*painted_], to_pixel(gap_colour));
    launches_.gather([&] {
        for (const Tile& tile : in_view_) {
            if (tile.view() != nullptr) tile.view()->start_scans();
            for (ShownArray* array : tile.arrays) array->start_scans();
        }
        for (const std::vector<ShownArray*>& fields : linked_fields_) share_range(fields);
        for (const Tile& tile : in_view_) {
            std::optional<ScreenPart> screen;
            if (is_painted(tile)) {
                const int2 corner{static_cast<int>(tile.area.left), static_cast<int>(tile.area.top)};
                screen.emplace(frame[painted_.value()], corner, grid_.tile(), &launches_);
            }
            if (tile.view() != nullptr) tile.view()->write(frame, screen);
        }
    });
}

void Tiles::draw(const Canvas& canvas) {
    if (painted_) {
        canvas.painter.draw(*painted_, Filter::nearest);
    } else {
        const std::array rgba{gap_colour.x, gap_colour.y, gap_colour.z, 1.0F};
        glClearBufferfv(GL_COLOR, 0, rgba.data());
    }
    for (const Tile& tile : in_view_) {
        for (ShownArray* array : tile.arrays) array->update_figures();
        const ShownArray& first = *tile.arrays[0];
        if (tile.view() != nullptr) {
            tile.view()->draw_within(canvas, tile.area);
        } else {
            const StoredArray& source = first.source();
            const std::string shape = shape_text((source.array ? source.faces : source.array).lengths());
            canvas.overlay.enter(tile.area);
            draw_message(canvas.overlay, first.name(), first.is_empty() ? "Empty: shape " + shape : first.problem());
        }
        draw_captions(tile, canvas.overlay);
        draw_not_finite_count(first, canvas.overlay);
    }
}

void draw_message(Overlay& overlay, const std::string& title, std::string_view words) {
    const Rect whole = Rect::of(overlay.picture());
    const Vec3 ground = background_colour();
    overlay.fill(whole, {ground.x, ground.y, ground.z, 1});
    glm::vec2 position = whole.centre() - glm::vec2(0, 2 * overlay.em());
    overlay.text(position, title, {{0.5F, 0.5F}, inks::text, 1.25F, Typeface::bold});
    position.y += 0.5F * overlay.em();
    while (!words.empty()) {
        std::string_view line = words;
        while (overlay.width_of(line) > 0.9F * whole.width() && line.rfind(' ') != std::string_view::npos)
            line = line.substr(0, line.rfind(' '));
        position.y += 1.5F * overlay.em();
        overlay.text(position, line, {{0.5F, 0.5F}});
        words.remove_prefix(std::min(line.size() + 1, words.size()));
    }
}

}  // namespace warpglass
