#include "scenes/program/tiles.hpp"

#include <map>

#include "views/field/field_view.hpp"
#include "views/geometry/shared_space.hpp"

namespace warpglass::program {
namespace {

constexpr Vec3 gap_colour{0.11F, 0.125F, 0.155F};

// Null unless the array is points or a mesh in three dimensions.
GeometryView* in_space(const ShownArray& array) {
    auto* view = dynamic_cast<GeometryView*>(array.view());
    return view != nullptr && !view->camera().is_flat() ? view : nullptr;
}

FieldView* as_field(const ShownArray& array) {
    return dynamic_cast<FieldView*>(array.view());
}

// Null unless the tile is painted into the shared image.
FlatView* as_flat(const Tiles::Tile& tile) {
    auto* view = dynamic_cast<FlatView*>(tile.arrays[0]->view());
    return view != nullptr && view->is_flat() ? view : nullptr;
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

void share_range(std::span<ShownArray* const> fields) {
    std::optional<Interval> whole;
    for (const ShownArray* field : fields) {
        ValueWindow& window = as_field(*field)->window();
        window.refresh();
        whole = hull_of(window.range(), whole.value_or(window.range()));
    }
    for (const ShownArray* field : fields) as_field(*field)->window().widen(whole);
}

}  // namespace

ViewContext Tiles::context_for_tiles() {
    ViewContext context = context_;
    context.launches = &launches_;
    return context;
}

void Tiles::arrange(std::span<ShownArray* const> arrays, const ShownArray* only, Size picture, int columns) {
    context_.picture = picture;
    tiles_.clear();
    linked_fields_.clear();
    for (ShownArray* array : arrays) {
        if (!array->has_arrived() || (array->is_hidden() && array != only)) continue;
        // An empty cloud is simply missing from the tile of its group.
        const auto is_companion = [&](const ShownArray* other) {
            return in_space(*other) != nullptr && !other->is_hidden() && other->group() == array->group();
        };
        if (array->is_empty() && array != only && std::ranges::any_of(arrays, is_companion)) continue;
        const auto shared =
            in_space(*array) == nullptr ? tiles_.end() : std::ranges::find_if(tiles_, [&](const Tile& tile) {
                return in_space(*tile.arrays[0]) != nullptr && array->group() == tile.arrays[0]->group();
            });
        (shared != tiles_.end() ? *shared : tiles_.emplace_back()).arrays.push_back(array);
    }
    if (const Tile* enlarged = of(only)) tiles_ = {*enlarged};

    grid_ = TileGrid(picture, static_cast<int>(tiles_.size()), columns);
    for (Tile& tile : tiles_) {
        tile.area = grid_.area(&tile - tiles_.data());
        const bool is_shared = tile.arrays.size() > 1;
        for (ShownArray* array : tile.arrays) {
            array->resize(grid_.tile());
            if (dynamic_cast<GeometryView*>(array->view()) == nullptr) continue;
            array->change_view([&](View& view) { static_cast<GeometryView&>(view).set_shared(is_shared); });
            if (is_shared && array->view() != nullptr) tile.sharing.push_back(in_space(*array));
        }
    }
    link_fields(arrays);
}

void Tiles::link_fields(std::span<ShownArray* const> arrays) {
    std::map<std::tuple<std::string, int, int>, std::vector<ShownArray*>> groups;
    for (ShownArray* array : arrays) {
        FieldView* field = as_field(*array);
        if (field == nullptr) continue;
        field->window().widen(std::nullopt);
        const Size size = field->source().size();
        std::vector<ShownArray*>& linked = groups[{array->group(), size.width, size.height}];
        if (!linked.empty()) field->look_as(*as_field(*linked.front()));
        linked.push_back(array);
    }
    for (auto& [group, linked] : groups) {
        if (linked.size() > 1) linked_fields_.push_back(std::move(linked));
    }
}

const Tiles::Tile* Tiles::at(glm::vec2 position) const {
    const auto found = std::ranges::find_if(tiles_, [&](const Tile& tile) { return tile.area.contains(position); });
    return found == tiles_.end() ? nullptr : &*found;
}

const Tiles::Tile* Tiles::of(const ShownArray* array) const {
    const auto found =
        std::ranges::find_if(tiles_, [&](const Tile& tile) { return std::ranges::count(tile.arrays, array) > 0; });
    return found == tiles_.end() ? nullptr : &*found;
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
    for (const ShownArray* array : tile.arrays) {
        if (array->view() != nullptr) array->view()->pointer(pointer);
    }
    if (const FieldView* leader = as_field(*tile.arrays[0])) {
        for (const ShownArray* other : linked_with(*tile.arrays[0])) as_field(*other)->look_as(*leader);
    }
}

std::span<const Use> Tiles::outputs() {
    outputs_.clear();
    for (const Tile& tile : tiles_) {
        for (const ShownArray* array : tile.arrays) {
            if (array->view() != nullptr && as_flat(tile) == nullptr)
                std::ranges::copy(array->view()->outputs(), std::back_inserter(outputs_));
        }
    }
    if (std::ranges::none_of(tiles_, as_flat)) {
        flat_tiles_.reset();
        return outputs_;
    }
    if (!flat_tiles_ || flat_tiles_->size() != context_.picture)
        flat_tiles_.emplace(context_.interop, context_.picture);
    outputs_.emplace_back(*flat_tiles_);
    return outputs_;
}

void Tiles::write(const Frame& frame) {
    if (flat_tiles_ && tiles_.size() > 1) clear(context_.stream, frame[*flat_tiles_], to_pixel(gap_colour));
    launches_.gather([&] {
        for (const Tile& tile : tiles_) {
            for (const ShownArray* array : tile.arrays) {
                if (array->view() != nullptr) array->view()->start_scans();
            }
        }
        for (const std::vector<ShownArray*>& fields : linked_fields_) share_range(fields);
        for (const Tile& tile : tiles_) {
            if (FlatView* flat = as_flat(tile)) {
                const int2 corner{static_cast<int>(tile.area.left), static_cast<int>(tile.area.top)};
                flat->paint({frame[flat_tiles_.value()], corner, grid_.tile(), &launches_});
            } else if (!tile.sharing.empty()) {
                write_shared_space(tile.sharing, frame);
            } else if (View* view = tile.arrays[0]->view()) {
                view->write(frame);
            }
        }
    });
}

void Tiles::draw_alone(const Tile& tile, const Canvas& canvas) {
    const Size size = grid_.tile();
    const bool is_whole = size == canvas.target.size();
    if (!is_whole && target_.size() != size) target_ = {size, GL_RGBA8, gl::RenderTarget::Depth::attached};
    const Canvas own{is_whole ? canvas.target : target_, canvas.painter, canvas.filter, canvas.overlay};
    own.target.bind();
    gl::reset_draw_state();
    if (tile.sharing.empty()) {
        tile.arrays[0]->view()->draw(own);
    } else {
        if (!samples_ || samples_->size() != size) samples_.emplace(size);
        draw_shared_space(tile.sharing, samples_.value(), own);
    }
    gl::reset_draw_state();
    if (is_whole) return;
    const int left = static_cast<int>(tile.area.left),
              bottom = canvas.target.size().height - static_cast<int>(tile.area.bottom);
    glBlitNamedFramebuffer(target_.framebuffer(), canvas.target.framebuffer(), 0, 0, size.width, size.height, left,
                           bottom, left + size.width, bottom + size.height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    canvas.target.bind();
}

void Tiles::draw(const Canvas& canvas) {
    if (flat_tiles_) {
        canvas.painter.draw(*flat_tiles_, Filter::nearest);
    } else {
        const std::array rgba{gap_colour.x, gap_colour.y, gap_colour.z, 1.0F};
        glClearBufferfv(GL_COLOR, 0, rgba.data());
    }
    for (const Tile& tile : tiles_) {
        canvas.overlay.enter(tile.area);
        const ShownArray& first = *tile.arrays[0];
        if (FlatView* flat = as_flat(tile)) {
            flat->draw_legend(canvas.overlay);
        } else if (!tile.sharing.empty() || first.view() != nullptr) {
            draw_alone(tile, canvas);
        } else {
            const FeedArray& source = first.source();
            const std::string shape = shape_text((source.array ? source.faces : source.array).lengths());
            draw_message(canvas.overlay, first.name(), first.is_empty() ? "Empty: shape " + shape : first.problem());
        }
        draw_captions(tile, canvas.overlay);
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

}  // namespace warpglass::program
