#include "io/polygon.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "io/refusal.hpp"

namespace warpglass::io {
namespace {

// The polygon as it is seen along the axis nearest to its normal, from the side on which it winds anticlockwise.
class FlatPolygon {
public:
    explicit FlatPolygon(std::span<const std::array<double, 3>> corners) : corners_(corners) {
        double greatest = 0;
        std::pair<int, int> best{0, 1};
        for (int axis = 0; axis < 3; ++axis) {
            axes_ = {axis, (axis + 1) % 3};
            double area = 0;
            for (std::size_t last = 2; last < corners.size(); ++last) area += turn(0, last - 1, last);
            if (!(std::abs(area) > greatest)) continue;
            greatest = std::abs(area);
            best = area > 0 ? axes_ : std::pair(axes_.second, axes_.first);
        }
        axes_ = best;
    }

    // Positive if the way through these corners turns left.
    double turn(std::size_t a, std::size_t b, std::size_t c) const {
        const auto [u, v] = axes_;
        return (corners_[b][u] - corners_[a][u]) * (corners_[c][v] - corners_[a][v]) -
               (corners_[b][v] - corners_[a][v]) * (corners_[c][u] - corners_[a][u]);
    }

    // A polygon with a hole passes twice through the corners of the bridge to it.
    bool holds(std::size_t a, std::size_t b, std::size_t c, std::size_t corner) const {
        return turn(a, b, corner) >= 0 && turn(b, c, corner) >= 0 && turn(c, a, corner) >= 0 &&
               corners_[corner] != corners_[a] && corners_[corner] != corners_[b] && corners_[corner] != corners_[c];
    }

private:
    std::span<const std::array<double, 3>> corners_;
    std::pair<int, int> axes_;
};

// Cuts off ears until three corners are left. One that crosses itself may run out of them sooner.
void cut_ears(const FlatPolygon& polygon, std::vector<std::size_t>& left, std::vector<std::size_t>& triangles) {
    for (std::size_t at = 0, misses = 0; left.size() > 3 && misses < left.size();) {
        at %= left.size();
        const std::size_t a = left[(at + left.size() - 1) % left.size()], b = left[at],
                          c = left[(at + 1) % left.size()];
        const double turn = polygon.turn(a, b, c);
        const auto is_inside = [&](std::size_t corner) { return polygon.holds(a, b, c, corner); };
        if (turn == 0 || (turn > 0 && std::ranges::none_of(left, is_inside))) {
            triangles.insert(triangles.end(), {a, b, c});
            left.erase(left.begin() + static_cast<std::ptrdiff_t>(at));
            at += left.size() - 1;
            misses = 0;
        } else {
            ++at;
            ++misses;
        }
    }
}

}  // namespace

void triangulate(std::span<const std::array<double, 3>> corners, std::vector<std::size_t>& triangles) {
    constexpr std::size_t max_concave_corners = 4096;
    const std::size_t count = corners.size();
    const auto add_fan = [&](std::size_t size, const auto& corner) {
        for (std::size_t last = 2; last < size; ++last)
            triangles.insert(triangles.end(), {corner(0), corner(last - 1), corner(last)});
    };
    // A fan covers the polygon if none of its triangles faces the other way.
    const FlatPolygon polygon(corners);
    bool has_fan = true;
    for (std::size_t last = 2; last < count; ++last) has_fan &= !(polygon.turn(0, last - 1, last) < 0);
    if (has_fan) return add_fan(count, [](std::size_t index) { return index; });
    if (count > max_concave_corners)
        throw InputError(fmt::format("a concave polygon has {} corners: the limit is {}", count, max_concave_corners));
    std::vector<std::size_t> left(count);
    std::iota(left.begin(), left.end(), 0);
    cut_ears(polygon, left, triangles);
    add_fan(left.size(), [&](std::size_t index) { return left[index]; });
}

}  // namespace warpglass::io
