#include "kernels/image/filter_cache.hpp"

#include <algorithm>

namespace warpglass::image {

// A band takes a few milliseconds on a GPU, and a few tens of them on the CPU.
FilterCache::FilterCache(const Stream& stream, Size size, bool deep)
    : stream_(stream),
      band_cost_((stream.is_cuda() ? 3e7 : 2e7) * stream.device().info().multiprocessors),
      source_{nullptr, size, deep},
      result_(source_) {
    require_memory(stream.device(), 2 * source_.bytes());
    memory_ = Array<std::byte>(stream, 2 * source_.bytes());
    source_.data = memory_.data();
    result_.data = source_.data + source_.bytes();
}

void FilterCache::restart(const Filtering& filtering, int first_row) {
    // Rows that have never been filtered show the source meanwhile.
    if (filtering_.kind == FilterKind::none) stream_.copy(result_.data, source_.data, source_.bytes());
    filtering_ = filtering;
    if (rows_left_ == 0) next_row_ = std::clamp(first_row, 0, source_.size.height - 1);
    rows_left_ = source_.size.height;
}

Rows FilterCache::advance() {
    constexpr int tile_rows = 32;
    constexpr int overhead = 12;  // of loading, storing and shrinking a pixel
    const auto [width, height] = source_.size;
    const double tiles = band_cost_ / (filtering_.cost() + overhead) / width / tile_rows;
    int wanted = std::min(rows_left_, tile_rows * static_cast<int>(std::clamp<double>(tiles, 1, height)));
    const Rows changed = next_row_ + wanted <= height ? Rows{next_row_, next_row_ + wanted} : Rows{0, height};
    while (wanted > 0) {
        const Rows rows{next_row_, std::min(next_row_ + wanted, height)};
        apply_filter(stream_, filtering_, source_, result_, rows);
        next_row_ = rows.end % height;
        rows_left_ -= rows.count();
        wanted -= rows.count();
    }
    return changed;
}

void FilterCache::finish(Progress& progress) {
    for (const int rows = rows_left_; rows_left_ > 0;) {
        progress.report(rows - rows_left_, rows);
        advance();
        if (progress.is_watched()) stream_.synchronize();
    }
}

}  // namespace warpglass::image
