#include "scenes/arrays/tiles.hpp"

#include <map>

#include "scenes/arrays/grouping.hpp"

namespace warpglass {
namespace {

bool is_painted(const Tiles::Tile& tile) {
    return tile.view() != nullptr && tile.view()->is_painted();
}

// In the bottom left corner, which neither a title nor a legend takes. A small tile has room only between the ends of
// its axis.
void draw_captions(const Tiles::Tile& tile, Overlay& overlay) {
    const float em = overlay.em();
    const bool is_brief = overlay.is_small();
    const TextStyle style{{0, 0.5F}, overlay.inks().label, small_text_scale};
    glm::vec2 start{0.5F * em, static_cast<float>(overlay.picture().height) - 0.75F * em};
    std::vector<std::string> captions;
    for (const ShownArray* array : tile.arrays) captions.push_back(array->caption(is_brief));
    // What the lowest layer says need not be said again.
    for (std::string& caption : std::span(captions).subspan(1)) {
        if (captions[0].starts_with(caption) || captions[0].ends_with(caption)) caption.clear();
    }
    const bool are_alike = std::ranges::count(std::span(captions).subspan(1), "") + 1 == std::ssize(captions);
    for (std::size_t index = 0; index < (are_alike ? 1 : captions.size()); ++index) {
        if (captions[index].empty()) continue;
        const std::string text = are_alike ? captions[index] : tile.arrays[index]->name() + ": " + captions[index];
        if (is_brief && are_alike)
            start.x = std::max(start.x,
                               (static_cast<float>(overlay.picture().width) - overlay.width_of(text, style)) / 2 - em);
        const float end = start.x + overlay.width_of(text, style);
        overlay.fill({start.x - 0.3F * em, start.y - 0.55F * em, end + 0.3F * em, start.y + 0.55F * em},
                     overlay.inks().card);
        overlay.text(start, text, style);
        start.x = end + em;
    }
}

// A colour bar or a curve's key has its own count. The rest stand in the tile's top right corner.
void draw_not_finite_count(const Tiles::Tile& tile, Overlay& overlay) {
    std::int64_t count = 0;
    for (const ShownArray* array : tile.arrays) {
        if (array->view() == nullptr || !tile.arrays[0]->settings()[keys::legend] || array->kind() == ArrayKind::plot)
            continue;
        Layer& layer = array->view()->layer();
        count += std::max<std::int64_t>(
            layer.not_finite() - (layer.legend_colours() != nullptr ? layer.window().figures().not_finite() : 0), 0);
    }
    if (count == 0) return;
    const std::string text = count_text(count) + " not finite";
    const Vec3 colour = ColourScale::nan_colour();
    const TextStyle style{{1, 0.5F}, ink_of(colour), small_text_scale, Typeface::bold};
    const float em = overlay.em();
    const glm::vec2 end{static_cast<float>(overlay.picture().width) - 0.5F * em, 0.9F * em};
    const Rect area{end.x - overlay.width_of(text, style) - 0.3F * em, end.y - 0.6F * em, end.x + 0.3F * em,
                    end.y + 0.6F * em};
    overlay.fill(area, overlay.inks().card);
    overlay.text(end, text, style);
    overlay.mark_not_finite_count(area);
}

// A ring around a bad value, or a line across a curve at the step in view.
void draw_marks(const Tiles::Tile& tile, Overlay& overlay) {
    constexpr int pieces = 32;
    const float em = overlay.em();
    for (const ShownArray* array : tile.arrays) {
        const std::optional<FoundElement> element = tile.view()->plane() != nullptr ? array->marked() : std::nullopt;
        const auto middle = element
                                ? position_of(*element, array->axes().layout(), array->kind(), *tile.view()->plane())
                                : std::nullopt;
        if (!middle) continue;
        const auto rim = [&](int piece) {
            const float angle = 6.2831853F * static_cast<float>(piece) / pieces;
            return *middle + 1.2F * em * glm::vec2(std::cos(angle), std::sin(angle));
        };
        for (const auto& [width, ink] : {std::pair{0.5F, Ink(0, 0, 0, 1)}, std::pair{0.22F, Ink(1, 1, 1, 1)}}) {
            for (int piece = 0; piece < pieces; ++piece) overlay.line(rim(piece), rim(piece + 1), width * em, ink);
        }
    }
    const std::optional<std::int64_t> step = tile.arrays[0]->step_in_view;
    if (!step || !tile.arrays[0]->source().series || tile.arrays[0]->kind() != ArrayKind::plot) return;
    const Viewpoint seen = tile.view()->viewpoint();
    const double share = AxisScale{seen.steps}.place(static_cast<double>(*step));
    const float x = seen.viewport.left + static_cast<float>(share) * seen.viewport.width();
    if (share >= 0 && share <= 1)
        overlay.line({x, seen.viewport.top}, {x, seen.viewport.bottom}, 0.12F * em, overlay.inks().text);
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
    style_ = wishes.style;
    all_ = tiles_of(arrays);
    if (only != nullptr) {
        const std::optional<std::size_t> own = index_of(only);
        all_ = {own ? all_[*own] : std::vector{*std::ranges::find(arrays, only)}};
    }
    grid_ = TileGrid(static_cast<int>(all_.size()), wishes);
    for (std::size_t index = 0; index < all_.size(); ++index) {
        if (const std::optional<Rect> area = grid_.area(index))
            show_tile(in_view_.emplace_back(Tile{*area, all_[index]}), progress);
    }
    link_fields(arrays);
}

void Tiles::show_tile(Tile& tile, Progress& progress) const {
    for (ShownArray* array : tile.arrays) array->show(grid_.tile(), style_, progress);
    std::stable_partition(tile.arrays.begin(), tile.arrays.end(),
                          [](const ShownArray* array) { return array->view() != nullptr; });
    std::vector<View::Member> guests;
    for (const ShownArray* guest : std::span(tile.arrays).subspan(1)) {
        if (guest->view() != nullptr) guests.push_back(guest->view()->lend_layer());
    }
    const std::string group = guests.empty() ? "" : tile.arrays[0]->group();
    const auto is_of_group = [&](const std::vector<ShownArray*>& other) {
        return other.size() > 1 && other[0]->group() == group;
    };
    const bool is_whole_group = !group.empty() && std::ranges::count_if(all_, is_of_group) == 1;
    tile.arrays[0]->change_view([&](View& view) { view.set_guests(std::move(guests), is_whole_group ? group : ""); });
}

// A range is that of the whole group, so a field out of view is kept up to date while one of its group is in view.
void Tiles::link_fields(std::span<ShownArray* const> arrays) {
    std::map<std::string, std::vector<ShownArray*>> groups;
    for (ShownArray* array : arrays) {
        if (array->kind() != ArrayKind::image && array->kind() != ArrayKind::grid) continue;
        if (array->view() != nullptr) array->view()->layer().window().widen(std::nullopt);
        if (array->view() == nullptr || array->view()->plane() == nullptr || is_plain_field(*array))
            groups[array->group()].push_back(array);
    }
    for (const auto& [name, group] : groups) {
        if (group.size() < 2 || std::ranges::none_of(group, [&](const ShownArray* array) { return of(array); }))
            continue;
        std::map<ArrayShape, std::vector<ShownArray*>> by_size;
        for (ShownArray* array : group) {
            array->show(grid_.tile(), style_);
            if (array->view() == nullptr) continue;
            const ArrayView& field = array->shown_data().array;
            std::vector<ShownArray*>& linked = by_size[field.select(field.rank - 1, 0).lengths()];
            if (!linked.empty()) look_as(*linked.front(), *array);
            linked.push_back(array);
        }
        for (auto& [size, linked] : by_size) {
            if (linked.size() > 1) linked_fields_.push_back(std::move(linked));
        }
    }
}

std::optional<std::size_t> Tiles::index_of(const ShownArray* array) const {
    const auto found =
        std::ranges::find_if(all_, [&](const auto& tile) { return std::ranges::count(tile, array) > 0; });
    return found == all_.end() ? std::nullopt : std::optional<std::size_t>(found - all_.begin());
}

std::optional<int> Tiles::row_of(const ShownArray* array) const {
    const std::optional<std::size_t> index = index_of(array);
    return index ? std::optional(grid_.row_of(*index)) : std::nullopt;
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
        if (std::ranges::count(fields, &array) > 0) linked.insert(linked.end(), fields.begin(), fields.end());
    }
    std::erase(linked, &array);
    return linked;
}

void Tiles::send(const Tile& tile, Pointer pointer) const {
    pointer.position -= glm::vec2(tile.area.left, tile.area.top);
    pointer.picture = grid_.tile();
    if (tile.view() == nullptr) return;
    if (std::optional<ProgramCamera>& camera = tile.arrays[0]->program_camera;
        camera && tile.view()->plane() != nullptr) {
        camera->steer(pointer);
        pointer = {.position = pointer.position, .picture = pointer.picture, .is_inside = pointer.is_inside};
    }
    tile.view()->pointer(pointer);
    spread_camera(tile);
}

void Tiles::spread_camera(const Tile& tile) const {
    for (const ShownArray* other : linked_with(*tile.arrays[0])) {
        if (other->view() != nullptr) look_as(*tile.arrays[0], *other);
    }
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
    if (painted_ && all_.size() > 1) clear(context_.stream, frame[*painted_], to_pixel(style_.inks().between_tiles));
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
        const Vec3 gap = style_.inks().between_tiles;
        const std::array rgba{gap.x, gap.y, gap.z, 1.0F};
        glClearBufferfv(GL_COLOR, 0, rgba.data());
    }
    for (const Tile& tile : in_view_) {
        for (ShownArray* array : tile.arrays) array->update_figures();
        const ShownArray& first = *tile.arrays[0];
        if (tile.view() != nullptr) {
            tile.view()->draw_within(canvas, tile.area);
            draw_marks(tile, canvas.overlay);
        } else {
            const StoredArray& source = first.source();
            const std::string shape = shape_text((!source.array                    ? source.array
                                                  : source.kind == ArrayKind::mesh ? source.faces
                                                                                   : source.extra)
                                                     .lengths());
            canvas.overlay.enter(tile.area, style_);
            draw_message(canvas.overlay, first.name(), first.is_empty() ? "Empty: shape " + shape : first.problem());
        }
        draw_captions(tile, canvas.overlay);
        draw_not_finite_count(tile, canvas.overlay);
    }
}

void draw_message(Overlay& overlay, const std::string& title, std::string_view words) {
    const Rect whole = Rect::of(overlay.picture());
    const Vec3 ground = overlay.inks().background;
    overlay.fill(whole, {ground.x, ground.y, ground.z, 1});
    glm::vec2 position = whole.centre() - glm::vec2(0, 2 * overlay.em());
    overlay.text(position, title, {{0.5F, 0.5F}, overlay.inks().text, 1.25F, Typeface::bold});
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
