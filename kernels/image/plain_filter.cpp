// What the tuned filters are checked against.
#include <algorithm>
#include <array>

#include "kernels/image/filters.hpp"

namespace warpglass::image {
namespace {

using Colour = std::array<double, 3>;

Colour colour_at(const Pixels& pixels, int x, int y) {
    const Vec3 colour = pixels.nearest(x, y).xyz;
    return {colour.x, colour.y, colour.z};
}

Colour plain_sobel(const Pixels& from, int x, int y) {
    Colour edges{};
    for (int c = 0; c < 3; ++c) {
        double across = 0;
        double down = 0;
        for (int i = -1; i <= 1; ++i) {
            across += (i == 0 ? 2 : 1) * (colour_at(from, x + 1, y + i)[c] - colour_at(from, x - 1, y + i)[c]);
            down += (i == 0 ? 2 : 1) * (colour_at(from, x + i, y + 1)[c] - colour_at(from, x + i, y - 1)[c]);
        }
        edges[c] = std::hypot(across, down) / 4;
        if (!from.deep) edges[c] = std::min(edges[c], 255.0);
    }
    return edges;
}

double plain_weight(const Filtering& filtering, const Pixels& from, int x, int y, int dx, int dy) {
    const int patch = filtering.kind == FilterKind::nlm ? Filtering::patch_radius : 0;
    double unlikeness = 0;  // the mean squared difference, over the noise's variance
    for (int j = -patch; j <= patch; ++j) {
        for (int i = -patch; i <= patch; ++i) {
            const Colour here = colour_at(from, x + i, y + j);
            const Colour there = colour_at(from, x + dx + i, y + dy + j);
            for (int c = 0; c < 3; ++c) {
                const double gap = (here[c] - there[c]) / filtering.noise;
                unlikeness += gap * gap / (3 * (2 * patch + 1) * (2 * patch + 1));
            }
        }
    }
    if (filtering.kind == FilterKind::nlm) return std::exp(-std::max(unlikeness - 2, 0.0) / 0.49);
    if (filtering.kind == FilterKind::knn) return std::exp(-unlikeness / 5);
    return std::exp(-unlikeness / 5 - 2.0 * (dx * dx + dy * dy) / (filtering.radius * filtering.radius));
}

Colour plain_denoised(const Filtering& filtering, const Pixels& from, int x, int y) {
    Colour sum{};
    double total = 0;
    for (int dy = -filtering.radius; dy <= filtering.radius; ++dy) {
        for (int dx = -filtering.radius; dx <= filtering.radius; ++dx) {
            const double weight = plain_weight(filtering, from, x, y, dx, dy);
            for (int c = 0; c < 3; ++c) sum[c] += weight * colour_at(from, x + dx, y + dy)[c];
            total += weight;
        }
    }
    const double company = std::min(2 * total / std::pow(2 * filtering.radius + 1, 2), 1.0);
    const double share = filtering.kind == FilterKind::knn ? company * company * (3 - 2 * company) : 1;
    Colour colour = colour_at(from, x, y);
    for (int c = 0; c < 3; ++c) colour[c] += (sum[c] / total - colour[c]) * share;
    return colour;
}

}  // namespace

Vec3 plain_filter(const Filtering& filtering, const Pixels& from, int x, int y) {
    const auto [red, green, blue] =
        filtering.kind == FilterKind::sobel ? plain_sobel(from, x, y) : plain_denoised(filtering, from, x, y);
    return {static_cast<float>(red), static_cast<float>(green), static_cast<float>(blue)};
}

}  // namespace warpglass::image
