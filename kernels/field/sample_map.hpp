#pragma once

#include <cmath>

#include "core/vec3.hpp"

namespace warpglass::field {

// From pixels of the screen to the samples of a field, or of a grid of fields in rows.
struct SampleMap {
    struct Place {
        int cell;    // negative if there is no sample
        float x, y;  // within the cell, with the middle of a sample at i + 0.5
    };

    Size size;           // of one cell
    int4 viewport{};     // left, top, right and bottom, in the screen's pixels
    float2 corner{};     // the samples' coordinates at the screen's top left
    float2 pixel{1, 1};  // the size of the screen's pixels in samples; negative for an axis that is mirrored
    int cells = 1, columns = 1;
    float gap = 0;  // between cells, in the screen's pixels. They shrink to leave it, so it hides no sample.
    bool flips_cells = false;

    WARPGLASS_HD bool is_in_view(int column, int row) const {
        return column >= viewport.x && row >= viewport.y && column < viewport.z && row < viewport.w;
    }

    WARPGLASS_HD Place operator()(float screen_x, float screen_y) const {
        const auto width = static_cast<float>(size.width), height = static_cast<float>(size.height);
        Place place{0, corner.x + screen_x * pixel.x, corner.y + screen_y * pixel.y};
        if (cells > 1) {
            const float column = std::floor(place.x / width), row = std::floor(place.y / height);
            const float cell = row * static_cast<float>(columns) + column;
            if (!(column >= 0 && column < static_cast<float>(columns) && row >= 0 && cell < static_cast<float>(cells)))
                return {-1, 0, 0};
            place = {static_cast<int>(cell), shrunk(place.x - column * width, width, pixel.x),
                     shrunk(place.y - row * height, height, pixel.y)};
        }
        if (flips_cells) place.y = height - place.y;
        return place.x >= 0 && place.y >= 0 && place.x < width && place.y < height ? place : Place{-1, 0, 0};
    }

    // The way back, in the screen's pixels.
    float2 position_of(Place place) const {
        const auto along = [this](float within, int cell, int samples, float start, float step) {
            const auto side = static_cast<float>(samples);
            const float lost = cells > 1 ? gap * std::abs(step) : 0;
            return (static_cast<float>(cell) * side + lost / 2 + within * (side - lost) / side - start) / step;
        };
        const float y = flips_cells ? static_cast<float>(size.height) - place.y : place.y;
        return {along(place.x, place.cell % columns, size.width, corner.x, pixel.x),
                along(y, place.cell / columns, size.height, corner.y, pixel.y)};
    }

private:
    WARPGLASS_HD float shrunk(float within, float side, float step) const {
        const float lost = gap * std::abs(step);
        return (within - lost / 2) * side / (side - lost);
    }
};

}  // namespace warpglass::field
