#include "layers/strokes/lines_layer.hpp"

#include <cmath>

#include "core/input_error.hpp"
#include "state/parameter_lists.hpp"

namespace warpglass {

std::vector<Parameter> lines_parameters() {
    return joined({{line_width_parameter(), parts_parameter()},
                   element_colour_parameters(),
                   {opacity_parameter()},
                   geometry_camera_parameters(),
                   legend_parameters(true)});
}

void LinesLayer::show(const LayerData& data) {
    if (data.extra && (data.extra.rank != 2 || data.extra.shape[1] != 2 || is_complex(data.extra.type)))
        throw InputError("segments of shape " + shape_text(data.extra.lengths()) +
                         " are not pairs of indices: use Mx2");
    if (data.extra) data.extra.require_readable_on(context_.stream.device().index());
    take(rows_of(data), true);
    segments_ = data.extra;
}

std::vector<KeyEntry> LinesLayer::key() const {
    std::vector<KeyEntry> entries = StrokeLayer::key();
    for (KeyEntry& entry : entries) entry.mark = KeyEntry::Mark::line;
    return entries;
}

void LinesLayer::rasterise(const strokes::Target& target, const Viewpoint& viewpoint) {
    // Many lines are thinner, or they would be one blot.
    const auto count = static_cast<float>(segments_ ? segments_.shape[0] : rows_.count());
    const float thinning = std::clamp(1.5F - std::log10(count) / 6, 0.5F, 1.0F);
    const strokes::Vertices ends = vertices(
        viewpoint, settings_[keys::line_width] * thinning * std::max(viewpoint.em / 9, 1.5F * viewpoint.style.scale));
    segments_ ? strokes::draw_segments(context_.stream, target, ends, segments_)
              : strokes::draw_paths(context_.stream, target, ends, path_length());
    picker_.request_near(rows_, viewpoint, viewpoint.em / 2);
}

std::vector<Stat> LinesLayer::size_stats() const {
    return {{"vertices", "Vertices", rows_.count()},
            {"segments", "Segments", segments_ ? segments_.shape[0] : rows_.count() - rows_.count() / path_length()}};
}

std::vector<Stat> LinesLayer::stats() {
    std::vector<Stat> stats = size_stats();
    append(stats, bounds_.stats());
    return stats;
}

std::vector<Stat> LinesLayer::readout() {
    std::vector<Stat> stats = size_stats();
    append(stats, bounds_.readout());
    append(stats, colours_.readout());
    return stats;
}

}  // namespace warpglass
