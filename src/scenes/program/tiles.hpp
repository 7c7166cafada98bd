#pragma once

#include "scenes/program/shown_array.hpp"
#include "scenes/program/tile_grid.hpp"
#include "views/multisample_target.hpp"

namespace warpglass {
class GeometryView;
}  // namespace warpglass

namespace warpglass::program {

// The arrays of a program side by side in one picture.
class Tiles {
public:
    explicit Tiles(const ViewContext& context) : context_(context), launches_(context.stream) {}
    // For the views that are to be its tiles.
    ViewContext context_for_tiles();

    struct Tile {
        Rect area;
        std::vector<ShownArray*> arrays;     // several only if they share a space
        std::vector<GeometryView*> sharing;  // then their views
    };

    // Call it after any change to the arrays. They are in the order of their tiles, and `only` may be null.
    void arrange(std::span<ShownArray* const> arrays, const ShownArray* only, Size picture, int columns);
    const std::vector<Tile>& all() const { return tiles_; }
    // Both may be null.
    const Tile* at(glm::vec2 position) const;
    const Tile* of(const ShownArray* array) const;
    // The other arrays that follow this one's camera.
    std::vector<ShownArray*> linked_with(const ShownArray& array) const;

    // The position is in the whole picture.
    void send(const Tile& tile, Pointer pointer) const;
    std::span<const Use> outputs();
    void write(const Frame& frame);
    void draw(const Canvas& canvas);

private:
    void link_fields(std::span<ShownArray* const> arrays);
    void draw_alone(const Tile& tile, const Canvas& canvas);

    ViewContext context_;
    LaunchQueue launches_;
    TileGrid grid_;
    std::vector<Tile> tiles_;
    std::vector<std::vector<ShownArray*>> linked_fields_;
    std::vector<Use> outputs_;
    std::optional<Image<uchar4>> flat_tiles_;  // the whole picture, as far as flat views paint it
    // Each other tile in turn is drawn with these.
    gl::RenderTarget target_;
    std::optional<MultisampleTarget> samples_;
};

// Covers the picture, and wraps the words around its middle.
void draw_message(Overlay& overlay, const std::string& title, std::string_view words);

}  // namespace warpglass::program
