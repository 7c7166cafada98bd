#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "core/pixel_rect.hpp"

namespace warpglass::stream {

// Which squares of a page's picture are not exact, and when each last changed.
class LossyCells {
public:
    static constexpr int side = 64;

    LossyCells() = default;
    explicit LossyCells(Size size)
        : size_(size), columns_(divide_up(size.width, side)), times_(Size{columns_, rows()}.area(), exact) {}

    void mark(PixelRect area, double time) {
        for (int row = area.top / side; row < divide_up(area.bottom, side); ++row) {
            for (int column = area.left / side; column < divide_up(area.right, side); ++column)
                times_[row * columns_ + column] = time;
        }
    }

    // Infinite if all is exact.
    double oldest() const { return times_.empty() ? exact : std::ranges::min(times_); }

    // The first run of cells in a row that have not changed since then. They count as exact from now on.
    std::optional<PixelRect> take_run(double since, int max_cells) {
        const auto rests = [&](double time) { return time <= since; };
        const auto first = std::ranges::find_if(times_, rests);
        if (first == times_.end()) return std::nullopt;
        const auto index = static_cast<int>(first - times_.begin());
        const int column = index % columns_, row = index / columns_;
        const auto end = std::find_if_not(first, first + std::min(max_cells, columns_ - column), rests);
        std::fill(first, end, exact);
        const int right = column + static_cast<int>(end - first);
        return PixelRect{column * side, row * side, right * side, (row + 1) * side}.within(PixelRect::of(size_));
    }

private:
    static constexpr double exact = INFINITY;

    int rows() const { return divide_up(size_.height, side); }

    Size size_;
    int columns_ = 0;
    std::vector<double> times_;
};

}  // namespace warpglass::stream
