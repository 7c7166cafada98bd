#pragma once

#include "scenes/arrays/shown_array.hpp"
#include "scenes/arrays/tile_grid.hpp"

namespace warpglass {

// Arrays side by side in one picture. Only those in view cost anything.
class Tiles {
public:
    struct Tile {
        Rect area;
        std::vector<ShownArray*> arrays;  // the lowest first

        // The one that draws them all; null if none can be drawn.
        View* view() const { return arrays[0]->view(); }
    };

    explicit Tiles(const ViewContext& context) : context_(context), launches_(context.stream) {}
    // For the views that are to be its tiles.
    ViewContext context_for_tiles();

    // Call it after any change to the arrays. They are in the order of their tiles. With `only`, its tile fills the
    // picture.
    void arrange(std::span<ShownArray* const> arrays, const ShownArray* only, const TileGrid::Wishes& wishes,
                 Progress& progress = unwatched());
    const TileGrid& grid() const { return grid_; }
    // Of all tiles, whether or not they are in view.
    std::size_t count() const { return all_.size(); }
    std::optional<int> row_of(const ShownArray* array) const;
    const std::vector<Tile>& in_view() const { return in_view_; }
    // Of those in view. Both may be null.
    const Tile* at(glm::vec2 position) const;
    const Tile* of(const ShownArray* array) const;
    // The other arrays that follow this one's camera.
    std::vector<ShownArray*> linked_with(const ShownArray& array) const;

    // Gives its pan and zoom to the fields that are linked with it.
    void spread_camera(const Tile& tile) const;
    const PageStyle& style() const { return style_; }
    // The position is in the whole picture.
    void send(const Tile& tile, Pointer pointer) const;
    std::span<const Use> outputs();
    void write(const Frame& frame);
    void draw(const Canvas& canvas);

private:
    std::optional<std::size_t> index_of(const ShownArray* array) const;
    void show_tile(Tile& tile, Progress& progress) const;
    void link_fields(std::span<ShownArray* const> arrays);

    ViewContext context_;
    LaunchQueue launches_;
    TileGrid grid_;
    PageStyle style_;
    std::vector<std::vector<ShownArray*>> all_;
    std::vector<Tile> in_view_;
    std::vector<std::vector<ShownArray*>> linked_fields_;
    std::vector<Use> outputs_;
    std::optional<Image<uchar4>> painted_;  // the whole picture, as far as kernels paint it
};

// Covers the picture, and wraps the words around its middle.
void draw_message(Overlay& overlay, const std::string& title, std::string_view words);

}  // namespace warpglass
