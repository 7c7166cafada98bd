#include "kernels/life/picture.hpp"

#include <algorithm>
#include <cmath>

#include "core/rounding.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::life {
namespace {

// Light, on which the square root stands in for the display's gamma.
struct Colour {
    float red, green, blue;

    WARPGLASS_HD Colour operator+(Colour other) const {
        return {red + other.red, green + other.green, blue + other.blue};
    }
    WARPGLASS_HD Colour operator*(float scale) const { return {red * scale, green * scale, blue * scale}; }
};

WARPGLASS_HD uchar4 to_pixel(Colour colour) {
    const auto level = [](float light) { return rounded<unsigned char>(255 * sqrtf(std::min(light, 1.0F))); };
    return {level(colour.red), level(colour.green), level(colour.blue), 255};
}

// From black through indigo and magenta to orange, as `heat` goes from 0 to 1.
WARPGLASS_HD Colour ember(float heat) {
    const float second = heat * heat;
    const float fourth = second * second;
    const float twelfth = fourth * fourth * fourth;
    return {0.36F * fourth * heat + 0.02F * second + 0.4F * twelfth, 0.003F * heat + 0.09F * twelfth * twelfth,
            0.1F * second * (1 - 0.75F * twelfth)};
}

WARPGLASS_HD Colour live_cell(float heat) {
    const float warmth = heat * heat;
    return Colour{0.02F, 0.5F, 0.85F} * (1 - warmth) + Colour{1, 0.75F, 0.25F} * warmth;
}

struct Paint {
    Subject subject;
    const Word* heat;
    Tiles tiles, census;
    const unsigned* live_counts;
    const unsigned* hot_counts;
    ImageView<uchar4> image;

    WARPGLASS_HD bool is_floating(int x, int y) const {
        const PlanesView& floating = subject.floating;
        x -= subject.floating_corner.x;
        y -= subject.floating_corner.y;
        return floating.planes > 0 && floating.holds(x, y) && floating.bits_at(x, y) != 0;
    }

    WARPGLASS_HD Colour cell(int x, int y) const {
        const PlanesView& universe = subject.cells;
        const Layout& layout = universe.layout;
        const Colour grid = Colour{0.004F, 0.005F, 0.009F} * subject.closeness;
        if (is_floating(x, y)) return {0.1F, 0.9F, 0.35F};
        if (!universe.holds(x, y)) return grid;
        const int column = x % layout.strip;
        const int bit = x / layout.strip;
        const std::size_t index = layout.index(column, y);
        float warmth = 0;
        if (heat != nullptr) {
            Word level = 0;
            for (int plane = 0; plane < Trails::heat_planes; ++plane) {
                level |= ((heat[plane * layout.plane_words() + index] >> bit) & 1) << plane;
            }
            warmth = static_cast<float>(level) * (1.0F / Trails::max_heat);
        }
        if (((universe.words[index] >> bit) & 1) != 0) return live_cell(warmth);
        if (universe.planes > 1) {
            const auto age = static_cast<float>(universe.bits_at(x, y) >> 1);
            if (age > 0) return ember(1 - 0.4F * (age - 1) / static_cast<float>(subject.states - 2));
            // Generations rules stir nearly every cell, so their trails are dimmed to let the dying cells show.
            warmth = warmth * warmth * warmth * 0.6F;
        }
        return grid + ember(warmth * (1 - 0.5F * subject.closeness)) * (1 - 0.4F * subject.closeness);
    }

    WARPGLASS_HD Colour mean_of_cells(int2 corner) const {
        const int side = 1 << tiles.shift;
        Colour sum{};
        for (int y = 0; y < side; ++y) {
            for (int x = 0; x < side; ++x) sum = sum + cell(corner.x + x, corner.y + y);
        }
        return sum * (1.0F / static_cast<float>(side * side));
    }

    WARPGLASS_HD float density(const unsigned* counts, int tile_x, int tile_y) const {
        const auto side = static_cast<float>(1 << census.shift);
        const std::size_t row = static_cast<std::size_t>(tile_y - census.first.y) * census.size.width;
        return static_cast<float>(counts[row + (tile_x - census.first.x)]) * (1 / (side * side));
    }

    // A tile is lifted the more, the emptier those around it are, so that one glider shows at any distance.
    WARPGLASS_HD float lift(int tile_x, int tile_y) const {
        float empty = 0;
        for (int i = 0; i < 9; ++i)
            empty += density(live_counts, tile_x + i % 3 - 1, tile_y + i / 3 - 1) > 0 ? 0 : 0.125F;
        const float cubed = empty * empty * empty;
        return 0.025F + cubed * cubed;
    }

    WARPGLASS_HD Colour by_density(int tile_x, int tile_y) const {
        const float live = density(live_counts, tile_x, tile_y);
        const Colour settled = Colour{0.01F, 0.22F, 0.9F} * (live > 0 ? live + lift(tile_x, tile_y) : 0);
        // Without trails, density stands in for heat: settled ash fills about 3% of the cells.
        const float hot = heat != nullptr ? density(hot_counts, tile_x, tile_y) : std::min(5 * live, 1.0F);
        return settled * (1 - hot) + ember(sqrtf(sqrtf(hot))) * hot + live_cell(1) * (live * hot * hot);
    }

    // The share of hot cells around a cell: a quadratic B-spline through the census.
    WARPGLASS_HD float glow(int2 centre) const {
        const int side = 1 << census.shift;
        const auto weight = [side](int position, int tap) {
            const float t = (static_cast<float>(position & (side - 1)) + 0.5F) / static_cast<float>(side);
            return tap == 0 ? 0.5F + t * (1 - t) : tap < 0 ? 0.5F * (1 - t) * (1 - t) : 0.5F * t * t;
        };
        float sum = 0;
        for (int dy = -1; dy <= 1; ++dy) {
            for (int dx = -1; dx <= 1; ++dx) {
                sum += weight(centre.x, dx) * weight(centre.y, dy) *
                       density(hot_counts, (centre.x >> census.shift) + dx, (centre.y >> census.shift) + dy);
            }
        }
        return sum;
    }

    WARPGLASS_HD uchar4 pixel(int tile_x, int tile_y) const {
        const Layout& layout = subject.cells.layout;
        const bool is_outside = tile_x < 0 || tile_y < 0 || tile_x > (layout.width - 1) >> tiles.shift ||
                                tile_y > (layout.height - 1) >> tiles.shift;
        if (is_outside && subject.shows_edge) return {22, 23, 30, 255};
        const int2 corner{tile_x * (1 << tiles.shift), tile_y * (1 << tiles.shift)};
        const int half = (1 << tiles.shift) / 2;
        const Colour cells = tiles.shift < min_census_shift ? mean_of_cells(corner) : by_density(tile_x, tile_y);
        const float halo = glow({corner.x + half, corner.y + half}) * (1 - 0.8F * subject.closeness);
        const Colour night{0.0004F, 0.0006F, 0.003F};
        return to_pixel(night + cells + Colour{0.03F * halo, 0.004F, 0.06F} * halo);
    }

    WARPGLASS_HD void operator()(int x, int y) const {
        const bool shown = x < tiles.size.width && y < tiles.size.height;
        image.store(x, y, shown ? pixel(tiles.first.x + x, tiles.first.y + y) : uchar4{0, 0, 0, 255});
    }
};

// The census tiles under some tiles, and one more all round for the glow.
Tiles census_around(const Tiles& tiles) {
    const int coarser = std::max(min_census_shift - tiles.shift, 0);
    const auto span = [coarser](int first, int count) {
        return ((first + count - 1) >> coarser) - (first >> coarser) + 3;
    };
    return {tiles.shift + coarser,
            {(tiles.first.x >> coarser) - 1, (tiles.first.y >> coarser) - 1},
            {span(tiles.first.x, tiles.size.width), span(tiles.first.y, tiles.size.height)}};
}

}  // namespace

Picture::Picture(const Stream& stream, Size image)
    : live_counts_(stream, Size{image.width + 2, image.height + 2}.area()), hot_counts_(stream, live_counts_.size()) {}

void Picture::paint(const Stream& stream, const Subject& subject, const Tiles& tiles, ImageView<uchar4> image) {
    const Layout& layout = subject.cells.layout;
    const Tiles census = census_around(tiles);
    if (census.size.area() > live_counts_.size()) throw UsageError("there are more tiles than the picture holds");

    const Word* heat = subject.trails != nullptr ? subject.trails->heat() : nullptr;
    take_census(stream, layout, subject.cells.words, census, live_counts_.data());
    if (heat != nullptr) {
        const Word* top_bit = heat + (Trails::heat_planes - 1) * layout.plane_words();
        take_census(stream, layout, top_bit, census, hot_counts_.data());
    }
    const unsigned* hot_counts = (heat != nullptr ? hot_counts_ : live_counts_).data();
    for_each(stream, image.size(), Paint{subject, heat, tiles, census, live_counts_.data(), hot_counts, image});
}

}  // namespace warpglass::life
