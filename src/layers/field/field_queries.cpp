// What a FieldLayer tells of its values: figures, the probe, and whole copies for files.

#include "layers/field/field_layer.hpp"

#include <fmt/format.h>

#include "layers/field/plane_picture.hpp"

namespace warpglass {
namespace {

std::vector<Stat> size_stats(Size size) {
    return {{"width", "Width", std::int64_t{size.width}}, {"height", "Height", std::int64_t{size.height}}};
}

}  // namespace

std::vector<Stat> FieldLayer::stats() {
    const ArrayView& channels = source_.channels();
    std::vector<Stat> stats = size_stats(cell_size());
    if (is_grid_) stats.push_back({"cells", "Cells", std::int64_t{cells_}});
    stats.push_back({"channels", "Channels", channels.shape[2]});
    stats.push_back({"bits", "Bits", static_cast<std::int64_t>(8 * size_of(channels.type))});
    append(stats, summary_stats(ValueScanner(context_.stream).scan_now(channels)));
    return stats;
}

std::vector<Stat> FieldLayer::readout() {
    std::vector<Stat> stats{
        {"size", "Size",
         fmt::format("{}x{} {}", cell_size().width, cell_size().height, name_of(source_.given().type))}};
    if (filter_ && filter_->rows_left() > 0)
        stats.push_back({"rows_left", "Rows to filter", std::int64_t{filter_->rows_left()}});
    append(stats, colours_.readout());
    return stats;
}

Histogram FieldLayer::histogram() {
    if (!filter_) return colours_.histogram(source_.series());
    std::vector<Scalars> series = source_.series();
    for (std::size_t channel = 0; channel < series.size(); ++channel)
        series[channel] = filter_->array().select(2, static_cast<int>(channel));
    return filter_->colours().histogram(series);
}

std::optional<int2> FieldLayer::pointed_pixel(const Viewpoint& viewpoint) {
    if (surface_) return viewpoint.pointer ? surface_->picked_pixel() : std::nullopt;
    const std::optional<PointedSample> sample = pointed_sample(viewpoint, map_in(viewpoint));
    return sample ? std::optional(int2{sample->column, sample->cell * cell_size().height + sample->row}) : std::nullopt;
}

std::optional<Pick> FieldLayer::pick(const Viewpoint& viewpoint) {
    const std::optional<int2> pixel = pointed_pixel(viewpoint);
    if (!pixel) return std::nullopt;
    const int rows = cell_size().height;
    if (is_grid_) return Pick{{pixel->y / rows, pixel->y % rows, pixel->x}};
    return Pick{{pixel->y, pixel->x}, surface_ ? std::optional(glm::dvec3(pixel->x, pixel->y, 0)) : std::nullopt};
}

// The source's elements come first, and then any filtered ones.
void FieldLayer::request_probe(const Viewpoint& viewpoint) {
    const std::optional<int2> pixel = pointed_pixel(viewpoint);
    if (!pixel) return;
    const auto at_pixel = [&](const ArrayView& array) { return array.select(0, pixel->y).select(0, pixel->x); };
    std::vector<ArrayView> arrays{at_pixel(is_complex(source_.given().type) ? source_.given() : source_.channels())};
    if (filter_) arrays.push_back(at_pixel(filter_->array()).slice(0, 0, source_.has_colour() ? 3 : 1));
    elements_.request(arrays, {pixel->x, pixel->y, arrays.front().count()});
}

std::vector<Stat> FieldLayer::probe(const Viewpoint& viewpoint) {
    const std::optional<ProbedElements> probed = elements_.latest();
    if (!probed || !pointed_pixel(viewpoint)) return {};
    const auto [x, y, channels] = probed->indices;
    const int own = static_cast<int>(channels);
    const std::string value =
        source_.has_alpha() ? probed->text(0, own - 1) + ", alpha " + probed->text(own - 1) : probed->text(0, own);
    std::vector<Stat> stats{{"pixel", "Column, row", fmt::format("{}, {}", x, y % cell_size().height)},
                            {"value", "Value", value}};
    if (is_grid_) stats.insert(stats.begin(), {"cell", "Cell", y / cell_size().height});
    if (source_.is_vector())
        stats.push_back({"magnitude", "Magnitude",
                         own == 1 ? probed->number(0) : std::hypot(probed->number(0), probed->number(1))});
    if (probed->count > own) stats.push_back({"filtered", "Filtered", probed->text(own, probed->count - own)});
    if (const auto index = static_cast<std::size_t>(y * source_.size().width + x); index < labels_.size())
        stats.push_back({"label", "Label", std::int64_t{labels_[index]}});
    return stats;
}

void FieldLayer::finish_filter(Progress& progress) {
    colours_.exact_summary();
    if (!filter_) return;
    filter_->advance(source_, traits_, colours_, 0);
    filter_->finish(progress);
}

FieldLayer::Packed FieldLayer::pack_colours(Progress& progress) {
    Progress filtering = progress.part(0, 0.7F), packing_pixels = progress.part(0.7F, 1);
    finish_filter(filtering);
    const bool keeps_levels = settings_[keys::window] == "auto" && !colours_.is_logarithmic() && !source_.is_vector() &&
                              colours_.has_automatic_map();
    const Interval window = keeps_levels ? traits_.facts.usual_range.value_or(colours_.window()) : colours_.window();
    ColourScale colours = colours_.scale_for(filter_ ? filter_->window_for(window) : window);
    if (colours_.has_automatic_map() && !source_.is_vector()) colours.map = ColourMap::none;
    const bool is_grey =
        !source_.has_colour() && !mask_ && settings_[field::keys::highlight] == field::Highlight::none &&
        source_.part() != field::VectorPart::hue &&
        (colours.map == ColourMap::none || colours.map == ColourMap::grey) && colours_.summary().not_finite() == 0;
    const field::Packing packing{(is_grey ? 1 : 3) + (source_.has_alpha() ? 1 : 0),
                                 size_of(source_.given().type) == 1 ? 1 : 2};
    const field::Shading shade = shading(filter_ ? filter_->pyramid() : pyramid_, colours, field::Sampling::nearest, 0);
    return {packing, field::pack_colours(context_.stream, shade, mask(0), packing, packing_pixels)};
}

ArrayView FieldLayer::values(Progress& progress) {
    finish_filter(progress);
    if (!filter_) return is_complex(source_.given().type) ? source_.given() : source_.channels();
    filter_->require_in_reach();
    // A filter's result always has three colours and alpha.
    const std::int64_t channels = source_.is_vector() ? 1 : source_.channels().shape[2];
    return filter_->array().slice(2, 0, channels, channels == 2 ? 3 : 1);
}

}  // namespace warpglass
