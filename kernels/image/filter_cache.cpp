#include "kernels/image/filter_cache.hpp"

#include <algorithm>

namespace warpglass::image {

// A band takes a few milliseconds on a GPU, and a few tens of them on the CPU.
FilterCache::FilterCache(const Stream& stream, Size size, bool deep)
    : stream_(stream), band_cost_((stream.is_cuda() ? 3e7 : 2e7) * stream.device().info().multiprocessors) {
    require_memory(stream.device(), 2 * Pyramid::bytes_for(size, deep));
    source_ = Pyramid(stream, size, deep);
    result_ = Pyramid(stream, size, deep);
}

void FilterCache::set_filtering(const Filtering& filtering, int first_row) {
    if (filtering == filtering_) return;
    if (filtering_.kind == FilterKind::none && filtering.kind != FilterKind::none) {
        // Rows that are still to do show the source meanwhile.
        for (int i = 0; i < source_.levels().count; ++i) {
            const Pixels& level = source_.levels().level[i];
            stream_.copy(result_.levels().level[i].data, level.data, level.bytes());
        }
    }
    filtering_ = filtering;
    const int height = source_.full().size.height;
    if (rows_left_ == 0) next_row_ = std::clamp(first_row, 0, height - 1);
    rows_left_ = filtering.kind == FilterKind::none ? 0 : height;
}

void FilterCache::advance() {
    constexpr int tile_rows = 32;
    constexpr int overhead = 12;  // of loading, storing and shrinking a pixel
    const auto [width, height] = source_.full().size;
    const double tiles = band_cost_ / (filtering_.cost() + overhead) / width / tile_rows;
    int wanted = std::min(rows_left_, tile_rows * static_cast<int>(std::clamp<double>(tiles, 1, height)));
    while (wanted > 0) {
        const Rows rows{next_row_, std::min(next_row_ + wanted, height)};
        apply_filter(stream_, filtering_, source_.full(), result_.full(), rows);
        result_.shrink(stream_, rows);
        next_row_ = rows.end % height;
        rows_left_ -= rows.count();
        wanted -= rows.count();
    }
}

void FilterCache::finish(Progress& progress) {
    for (const int rows = rows_left_; rows_left_ > 0;) {
        progress.report(rows - rows_left_, rows);
        advance();
        if (progress.is_watched()) stream_.synchronize();
    }
}

}  // namespace warpglass::image
