#include "layers/field/field_layer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "core/input_error.hpp"
#include "layers/field/plane_picture.hpp"

namespace warpglass {
namespace {

namespace own = field::keys;

constexpr OrbitCamera surface_home{
    .target = {0, -0.12F, 0}, .distance = 4.1F, .yaw = 0.45F, .pitch = 0.6F, .field_of_view = 0.52F};

// The higher gamma keeps the hue of a weak vector legible beside a strong one.
Settings as_brightness(Settings settings) {
    settings.adopt(keys::colour_map.name, std::string("auto"));
    settings.adopt(keys::gamma.name, 2.0 * settings[keys::gamma]);
    return settings;
}

// A grid's lack some, which keep their defaults.
Settings completed(const Settings& settings) {
    if (settings.has(own::view.name)) return settings;
    static const std::vector<Parameter> parameters = field_parameters();
    Settings all(parameters, Backend::cpu);
    for (const Parameter& parameter : parameters) {
        if (settings.has(parameter.key)) all.adopt(parameter.key, settings.value(parameter.key));
    }
    return all;
}

std::vector<std::string> row_labels_in(const Settings& settings) {
    std::vector<std::string> labels;
    std::istringstream list(settings.has(own::row_labels.name) ? settings[own::row_labels] : "");
    for (std::string label; std::getline(list, label, ',');) labels.push_back(label);
    return labels;
}

}  // namespace

FieldLayer::FieldLayer(const ViewContext& context, const Settings& settings, bool is_backdrop)
    : context_(context),
      settings_(completed(settings)),
      row_labels_(row_labels_in(settings)),
      traits_{.is_backdrop = is_backdrop},
      colours_(context),
      elements_(context.stream) {}

void FieldLayer::show(const LayerData& data) {
    const bool is_grid = data.array.rank == 4;
    const std::int64_t cells = is_grid ? data.array.shape[0] : 1;
    if (is_grid && cells * data.array.shape[1] > FieldSource::max_side)
        throw InputError(fmt::format("{} cells of {} rows are too many for a grid: the limit is {} rows in all", cells,
                                     data.array.shape[1], FieldSource::max_side));
    const ArrayView field =
        is_grid ? stacked_cells_.merge_first_axes(context_.stream, is_complex(data.array.type)
                                                                       ? data.array.select(3, 0).with_parts_apart()
                                                                       : data.array)
                : data.array;
    arrange(field, {data.facts, traits_.is_backdrop}, settings_, true);
    cells_ = static_cast<int>(cells);
    is_grid_ = is_grid;
    coordinates_ = SampleCoordinates::of(settings_, traits_.facts, cell_size());
    if (data.labels.data() != labels_.data()) show_labels(data.labels);
}

void FieldLayer::show_labels(std::span<const std::uint32_t> labels) {
    mask_.reset();
    labels_ = {};
    if (labels.size() != source_.size().area()) return;
    std::vector<uchar4> colours;
    colours.reserve(labels.size());
    for (std::size_t i = 0; i < labels.size(); ++i)
        colours.push_back(i > 0 && labels[i] == labels[i - 1] ? colours[i - 1] : label_colour(labels[i]));
    context_.stream.synchronize();  // Kernels may still be reading the last ones.
    label_colours_ = Array<uchar4>(context_.stream, std::span<const uchar4>(colours));
    const auto [width, height] = source_.size();
    mask_.emplace(context_.stream,
                  field::Plane(ArrayView::dense(label_colours_.data(), ElementType::uint8, {height, width, 4}),
                               field::Form::colour_alpha));
    labels_ = labels;
}

void FieldLayer::update(const Settings& settings) {
    row_labels_ = row_labels_in(settings);
    if (!source_) return void(settings_ = completed(settings));
    arrange(source_.given(), traits_, completed(settings), false);
    coordinates_ = SampleCoordinates::of(settings_, traits_.facts, cell_size());
}

void FieldLayer::arrange(const ArrayView& array, const FieldTraits& traits, const Settings& settings,
                         bool has_new_elements) {
    array.require_readable_on(context_.stream.device().index());
    const FieldSource source(array, traits, std::min(settings[own::vector], field::VectorPart::hue));
    const bool is_filtered =
        settings[own::filter] != image::FilterKind::none && source.plane().form() != field::Form::direction;
    const bool is_surface = settings[own::view] == field::Layout::surface;
    // Means of a few levels, as of a 1-bit scan, fall between bytes.
    const bool needs_floats = array.type != ElementType::uint8 || source.is_vector() ||
                              (traits.facts.usual_range && traits.facts.usual_range->high < 16);
    std::optional<field::Pyramid> pyramid;
    std::unique_ptr<FieldFilter> filter;
    std::unique_ptr<FieldSurface> surface;
    if (!pyramid_.fits(source.plane())) pyramid.emplace(context_.stream, source.plane());
    if (is_filtered && !(filter_ && filter_->fits(source, needs_floats)))
        filter = std::make_unique<FieldFilter>(context_, source, needs_floats);
    if (is_surface && !(surface_ && surface_->field_size() == source.size()))
        surface = std::make_unique<FieldSurface>(context_, source.size());
    if (is_surface) (surface ? surface : surface_)->reserve(settings[mesh_renderer_key], context_.picture);

    if (pyramid) pyramid_ = std::move(*pyramid);
    if (filter || !is_filtered) filter_ = std::move(filter);
    if (surface || !is_surface) surface_ = std::move(surface);
    const bool is_other_quantity =
        !source_ || source.part() != source_.part() || source.has_colour() != source_.has_colour();
    source_ = source;
    traits_ = traits;
    settings_ = settings;
    if (is_other_quantity) colours_.forget();
    colours_.set_is_colour(source.has_colour());
    if (has_new_elements || is_other_quantity) {
        pyramid_.show(source.plane());
        colours_.show(source.windowed());
        outliers_.invalidate();
        if (filter_) filter_->invalidate();
    }

    colours_.update(source.part() == field::VectorPart::hue ? as_brightness(settings_) : settings_);
    colours_.prefer(source.nominal_range());
    colours_.set_automatic_map(source.usual_map());
    colours_.has_hue_wheel = source.part() == field::VectorPart::hue;
    if (filter_) filter_->update(settings_);
    divider_.update(settings_);
}

Framing FieldLayer::framing() const {
    if (surface_) {
        const auto [width, height] = source_.size();
        return WorldFraming{.box = {{{-0.5, width - 0.5}, {-0.5, height - 0.5}, {0, 0}}},
                            .unit = std::max(width, height) / 2.0,
                            .home = surface_home,
                            .limits = {.min_distance = 0.05F, .max_distance = 20, .reach = 2},
                            .has_y_down = true};
    }
    // Green stands for the brightness of a colour.
    const std::vector<Scalars> series = source_.series();
    return PlaneFraming{{{cell_size(), cells_, coordinates_, row_labels_}},
                        is_grid_ ? std::nullopt : std::optional(series[series.size() / 2]),
                        traits_.is_backdrop};
}

const ColourMapping* FieldLayer::legend_colours() const {
    if (source_.has_colour() && colours_.map() == ColourMap::none) return nullptr;
    return filter_ ? &filter_->colours() : &colours_;
}

void FieldLayer::report(ParameterReport& report) const {
    colours_.report(report);
    report.value(own::divider, divider_.text());
    report.span(own::threshold, std::min(colours_.window().low, colours_.window().high),
                std::max(colours_.window().low, colours_.window().high));
    report.hide(own::vector, !source_.is_vector());
    report.hide(keys::colour_map, source_.part() == field::VectorPart::hue);
    report.hide(own::opacity, !mask_ && !company_.is_overlay && settings_[own::highlight] == field::Highlight::none);
    for (const char* key : {own::filter.name, own::strength.name, own::radius.name, own::gain.name, own::divider.name})
        report.hide(key, source_.plane().form() == field::Form::direction);
}

bool FieldLayer::is_still() const {
    const bool filter_rests = !filter_ || (filter_->rows_left() == 0 && !(is_divided() && divider_.sweeps()));
    return filter_rests && colours_.is_settled() && outliers_.is_settled() && (!surface_ || surface_->is_still());
}

Layer::Drawing FieldLayer::drawing() const {
    if (!surface_) return Drawing::painted;
    return surface_->is_rasterised() && !company_.is_shared ? Drawing::whole_picture : Drawing::with_depth;
}

void FieldLayer::resize(Size picture) {
    if (surface_ && picture != context_.picture) surface_->reserve(settings_[mesh_renderer_key], picture);
    context_.picture = picture;
}

std::span<const Use> FieldLayer::outputs() {
    return surface_ ? surface_->outputs() : std::span<const Use>();
}

void FieldLayer::refresh(const Viewpoint& viewpoint) {
    colours_.refresh();
    outliers_.refresh(source_.windowed(), colours_);
    if (!filter_) return;
    const double top_row = viewpoint.is_flat() ? map_in(viewpoint).corner.y : 0;
    filter_->advance(source_, traits_, colours_,
                     static_cast<int>(std::clamp<double>(top_row, 0, source_.size().height)));
    if (!context_.is_interactive) filter_->finish(unwatched());
    filter_->colours().refresh();
}

field::Shading FieldLayer::shading(field::Pyramid& pyramid, const ColourScale& colours, field::Sampling sampling,
                                   float detail, LaunchQueue* queue) {
    // The window of a phase says nothing of the magnitudes that the plane holds.
    const Rebase rebase = source_.part() == field::VectorPart::phase ? Rebase{} : colours.rebase;
    return {.values = pyramid.sampler(context_.stream, rebase, sampling, detail, queue),
            .colours = colours,
            .part = source_.part(),
            .opaque = source_.opaque(),
            .highlight = settings_[own::highlight],
            .threshold = colours.rebase.to_working(settings_[own::threshold]),
            .tint_opacity = settings_[own::opacity]};
}

field::Mask FieldLayer::mask(float detail, LaunchQueue* queue) {
    if (!mask_ || mask_->full().size() != source_.size()) return {};
    return {mask_->sampler(context_.stream, {}, field::Sampling::nearest, detail, queue), settings_[own::opacity]};
}

field::SampleMap FieldLayer::map_in(const Viewpoint& viewpoint) const {
    return sample_map(viewpoint, cell_size(), coordinates_, cells_);
}

void FieldLayer::annotate(Overlay& overlay, const Viewpoint& viewpoint) {
    if (viewpoint.has_legend && !surface_) outliers_.draw(overlay, map_in(viewpoint));
}

void FieldLayer::paint(const ScreenPart& screen, const Viewpoint& viewpoint) {
    field::FlatPicture picture;
    picture.map = map_in(viewpoint);
    const float detail = detail_of(picture.map);
    // Where the two grids coincide, every sampling gives the pixel itself.
    const field::Sampling sampling = detail == 0 ? field::Sampling::nearest : settings_[own::sampling];
    picture.after =
        shading(filter_ ? filter_->pyramid() : pyramid_, shown_colours().scale(), sampling, detail, screen.queue);
    picture.before = is_divided() ? shading(pyramid_, colours_.scale(), sampling, detail, screen.queue) : picture.after;
    picture.mask = mask(detail, screen.queue);
    picture.divider = divider_.place() * static_cast<float>(viewpoint.picture.width);
    picture.is_divided = is_divided();
    picture.opacity = company_.is_overlay ? settings_[own::opacity] : 1;
    if (colours_.summary().gaps > 0) picture.with_gaps = pyramid_.full();
    picture.is_otherwise_finite = colours_.summary().not_finite() == 0;
    field::paint(context_.stream, picture, screen);
    request_probe(viewpoint);
}

void FieldLayer::write(const Frame& frame, const Viewpoint& viewpoint) {
    if (!colours_.is_settled()) surface_->invalidate();
    const float detail = surface_->detail();
    const field::Sampling sampling = detail == 0 ? field::Sampling::nearest : field::Sampling::bicubic;
    surface_->write(frame, shading(filter_ ? filter_->pyramid() : pyramid_, shown_colours().scale(), sampling, detail),
                    mask(detail), 2 * settings_[own::relief], viewpoint);
    request_probe(viewpoint);
}

}  // namespace warpglass
