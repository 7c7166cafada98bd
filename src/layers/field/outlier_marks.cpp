#include "layers/field/outlier_marks.hpp"

#include <algorithm>
#include <cmath>

namespace warpglass {

void OutlierMarks::refresh(const Scalars& values, const ValueWindow& window) {
    // More are an area, which shows by itself.
    constexpr std::int64_t most = 256;
    has_outliers_ = window.left_out() > 0 && window.left_out() <= most && values.array.rank == 2;
    if (!has_outliers_) return;
    if (!query_) query_ = std::make_unique<OutlierQuery>(stream_);
    // A range lags behind live data, and what has only just passed it is no spike.
    const Interval shown = window.window(), range{shown.low - shown.width() / 4, shown.high + shown.width() / 4};
    if (std::exchange(range_, range) != range) query_->invalidate();
    if (!query_->is_due()) return;
    query_->request(values, range);
    searched_ = {static_cast<int>(values.array.shape[1]), static_cast<int>(values.array.shape[0])};
    if (!is_interactive_) stream_.synchronize();
}

void OutlierMarks::draw(Overlay& overlay, const field::SampleMap& map) {
    constexpr int most_rings = 32, pieces = 20;
    if (!has_outliers_ || searched_ != Size{map.size.width, map.size.height * map.cells}) return;
    const std::optional<OutlierPlaces>& places = query_->latest();
    if (!places || std::ranges::count_if(places->last, [](std::uint64_t last) { return last != 0; }) > most_rings)
        return;
    const float em = overlay.em(),
                radius = std::max(0.55F * em, 0.9F / std::min(std::abs(map.pixel.x), std::abs(map.pixel.y)));
    for (const std::uint64_t last : places->last) {
        if (last == 0) continue;
        const auto row = static_cast<int>((last - 1) / map.size.width),
                   column = static_cast<int>((last - 1) % map.size.width);
        const float2 middle = map.position_of({row / map.size.height, static_cast<float>(column) + 0.5F,
                                               static_cast<float>(row % map.size.height) + 0.5F});
        if (!Rect::between({map.viewport.x, map.viewport.y}, {map.viewport.z, map.viewport.w})
                 .contains({middle.x, middle.y}))
            continue;
        const auto rim = [&](int piece) {
            const float angle = 6.2831853F * static_cast<float>(piece) / pieces;
            return glm::vec2(middle.x, middle.y) + radius * glm::vec2(std::cos(angle), std::sin(angle));
        };
        for (const auto& [width, ink] : {std::pair{0.3F, Ink(0, 0, 0, 1)}, std::pair{0.15F, Ink(1, 0.3F, 0.2F, 1)}}) {
            for (int piece = 0; piece < pieces; ++piece) overlay.line(rim(piece), rim(piece + 1), width * em, ink);
        }
    }
}

}  // namespace warpglass
