#include "stream/picture.hpp"

#include <cstdlib>
#include <cstring>

namespace warpglass::stream {
namespace {

constexpr int band_rows = 16;
// A patch costs its headers and a call of the browser's decoder, which are worth about this many pixels.
constexpr std::size_t patch_overhead = 8192;

PixelRect change_in_band(PixelRect band, const Picture& before, const Picture& after, int tolerance) {
    PixelRect changed{band.right, band.top, band.left, band.bottom};
    for (int y = band.top; y < band.bottom; ++y) {
        const uchar4 *old_row = before.row(y), *new_row = after.row(y);
        if (std::memcmp(old_row + band.left, new_row + band.left, band.width() * sizeof(uchar4)) == 0) continue;
        const auto differs = [&](int x) {
            const uchar4 a = old_row[x], b = new_row[x];
            return std::max({std::abs(a.x - b.x), std::abs(a.y - b.y), std::abs(a.z - b.z)}) > tolerance;
        };
        int left = band.left, right = band.right;
        while (left < changed.left && !differs(left)) ++left;
        while (right > std::max(changed.right, left) && !differs(right - 1)) --right;
        if (left == band.right) continue;
        changed.left = left;
        changed.right = right;
    }
    return changed;
}

WARPGLASS_VECTORISED void drop_alpha(const uchar4* __restrict from, unsigned char* __restrict to, int count) {
    for (int x = 0; x < count; ++x) {
        to[3 * x] = from[x].x;
        to[3 * x + 1] = from[x].y;
        to[3 * x + 2] = from[x].z;
    }
}

WARPGLASS_VECTORISED void add_row(const unsigned char* __restrict row, std::uint16_t* __restrict sums, int count) {
    for (int i = 0; i < count; ++i) sums[i] += row[i];
}

void reduce_rows(const Picture& picture, PixelRect rows, int reduction, unsigned char* to) {
    std::vector<std::uint16_t> sums(std::size_t{4} * rows.width());
    for (int y = rows.top; y < rows.bottom; ++y)
        add_row(&picture.row(y)[rows.left].x, sums.data(), static_cast<int>(sums.size()));
    for (int left = 0; left < rows.width(); left += reduction) {
        const int right = std::min(left + reduction, rows.width());
        const float weight = 1.0F / static_cast<float>((right - left) * rows.height());
        for (int channel = 0; channel < 3; ++channel) {
            int sum = 0;
            for (int x = left; x < right; ++x) sum += sums[4 * x + channel];
            *to++ = static_cast<unsigned char>(static_cast<float>(sum) * weight + 0.5F);  // NOLINT: never negative
        }
    }
}

}  // namespace

std::vector<PixelRect> changes_in(PixelRect zone, const Picture& before, const Picture& after, int tolerance) {
    std::vector<PixelRect> changes;
    for (int top = zone.top; top < zone.bottom && !zone.is_empty(); top += band_rows) {
        const PixelRect band{zone.left, top, zone.right, std::min(top + band_rows, zone.bottom)};
        const PixelRect changed = change_in_band(band, before, after, tolerance);
        if (changed.is_empty()) continue;
        changes.push_back(changed);
        while (changes.size() > 1) {
            const PixelRect upper = changes.end()[-2], lower = changes.back();
            const std::size_t apart = upper.area() + lower.area();
            if (upper.joined(lower).area() > apart + apart / 8 + patch_overhead) break;
            changes.pop_back();
            changes.back() = upper.joined(lower);
        }
    }
    return changes;
}

io::Raster crop(const Picture& picture, PixelRect area, int reduction) {
    io::Raster raster{{divide_up(area.width(), reduction), divide_up(area.height(), reduction)}, 3};
    raster.samples.resize(raster.bytes());
    auto* to = reinterpret_cast<unsigned char*>(raster.samples.data());
    for (int top = area.top; top < area.bottom; top += reduction, to += raster.row_samples()) {
        if (reduction == 1) {
            drop_alpha(picture.row(top) + area.left, to, area.width());
        } else {
            reduce_rows(picture, {area.left, top, area.right, std::min(top + reduction, area.bottom)}, reduction, to);
        }
    }
    return raster;
}

}  // namespace warpglass::stream
