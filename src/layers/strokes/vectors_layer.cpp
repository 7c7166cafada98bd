#include "layers/strokes/vectors_layer.hpp"

#include <fmt/format.h>

#include <bit>

#include "core/input_error.hpp"
#include "layers/field/field_source.hpp"
#include "layers/field/parameters.hpp"
#include "layers/field/plane_picture.hpp"
#include "layers/parameters.hpp"
#include "state/parameter_lists.hpp"
#include "views/camera/plane_controller.hpp"
#include "views/colour/plain_colour.hpp"

namespace warpglass {
namespace {

constexpr Key<std::string> vector_style_key{"vector"};
constexpr Key<float> line_density_key{"density"};

Vec3 narrowed(glm::dvec3 wide) {
    return {static_cast<float>(wide.x), static_cast<float>(wide.y), static_cast<float>(wide.z)};
}

}  // namespace

std::vector<Parameter> vectors_parameters() {
    std::vector<Parameter> of_field = field_parameters();
    Parameter style = parameter_in(of_field, vector_style_key.name);
    style.initial = "arrows";
    const Parameter density{.key = line_density_key,
                            .label = "Density",
                            .initial = "1",
                            .min = 0.25,
                            .max = 3,
                            .logarithmic = true,
                            .help = "Of the arrows or the lines, where 1 suits the size of the picture."};
    std::vector<Parameter> all = joined({{style, density, line_width_parameter(), plain_colour_parameter()},
                                         colour_parameters(),
                                         {opacity_parameter()},
                                         space_camera_parameters(),
                                         {magnification_parameter(), field_of_view_parameter()},
                                         legend_parameters(true),
                                         sample_coordinate_parameters(ExtentOf::either)});
    parameter_in(all, keys::colour_map.name).help =
        "By speed. Over a field, auto takes one colour that stands out from it.";
    return all;
}

VectorsLayer::VectorsLayer(const ViewContext& context, const Settings& settings)
    : context_(context), settings_(settings), speeds_(context), strokes_(context), element_(context.stream) {
    speeds_.update(settings);
}

void VectorsLayer::show(const LayerData& data) {
    const ArrayView& array = data.array;
    array.require_readable_on(context_.stream.device().index());
    if (std::ranges::max(array.lengths()) > FieldSource::max_side)
        throw InputError(fmt::format("vectors of shape {} are too many: the limit is {} a side",
                                     shape_text(array.lengths()), FieldSource::max_side));
    strokes_.reserve(context_.picture, array.rank == 3);
    vectors_ = array;
    facts_ = data.facts;
    speeds_.show({array, is_flat() ? Scalars::Of::magnitude : Scalars::Of::magnitude_of_three});
    traced_for_.reset();
}

void VectorsLayer::update(const Settings& settings) {
    settings_ = settings;
    speeds_.update(settings);
}

void VectorsLayer::report(ParameterReport& report) const {
    speeds_.report(report);
    for (const char* key : {keys::reverse.name, keys::log_scale.name, keys::gamma.name})
        report.hide(key, has_one_colour());
}

void VectorsLayer::resize(Size picture) {
    strokes_.reserve(picture, is_flat());
    context_.picture = picture;
}

Framing VectorsLayer::framing() const {
    if (is_flat()) return PlaneFraming{{{size(), 1, coordinates()}}};
    return WorldFraming{.box = box(), .home = camera_on_ball(1)};
}

bool VectorsLayer::has_one_colour() const {
    return plain_colour(settings_) || (is_overlay_ && is_flat() && speeds_.has_automatic_map());
}

std::vector<KeyEntry> VectorsLayer::key() const {
    return has_one_colour() ? std::vector<KeyEntry>{{"", plain_colour(settings_).value_or(ink_)}}
                            : std::vector<KeyEntry>();
}

std::span<const Use> VectorsLayer::outputs() {
    outputs_.clear();
    strokes_.add_output(outputs_);
    return outputs_;
}

// Placed coordinates are pixels from the middle of the viewport, with y up.
strokes::Flow VectorsLayer::flow_in_plane(const Viewpoint& viewpoint) const {
    const field::SampleMap map = sample_map(viewpoint, size(), coordinates());
    const float2 first = map.position_of({0, 0, 0}),
                 last = map.position_of({0, static_cast<float>(size().width), static_cast<float>(size().height)});
    const Rect view = viewpoint.viewport;
    const Rect area{std::max(std::min(first.x, last.x), view.left), std::max(std::min(first.y, last.y), view.top),
                    std::min(std::max(first.x, last.x), view.right), std::min(std::max(first.y, last.y), view.bottom)};
    const glm::vec2 centre = view.centre();
    const glm::dvec3 scale(viewpoint.placement.scale[0], viewpoint.placement.scale[1], 0);
    strokes::Flow flow;
    flow.vectors = vectors_.with_new_axis(0);
    flow.to_samples = {map.pixel.x, -map.pixel.y, 0};
    flow.sample_offset = {map.corner.x + centre.x * map.pixel.x - 0.5F, map.corner.y + centre.y * map.pixel.y - 0.5F,
                          0};
    flow.to_placed = narrowed(scale / std::max(std::abs(scale.x), std::abs(scale.y)));
    flow.low = {area.left - centre.x, centre.y - area.bottom, 0};
    flow.sides = {area.width(), area.height(), 0};
    flow.spacing = (settings_[vector_style_key] == "streamlines" ? 1.3F : 1.9F) * viewpoint.em;
    return flow;
}

strokes::Flow VectorsLayer::flow_in_volume(const Viewpoint& viewpoint) const {
    const Box edges = box();
    const Placement& placement = viewpoint.placement;
    glm::dvec3 low, sides;
    for (int axis = 0; axis < 3; ++axis) {
        low[axis] = (edges.at(axis).low - placement.origin[axis]) * placement.scale[axis];
        sides[axis] = edges.at(axis).width() * placement.scale[axis];
    }
    const glm::dvec3 to_samples = glm::dvec3(vectors_.shape[2], vectors_.shape[1], vectors_.shape[0]) / sides;
    strokes::Flow flow;
    flow.vectors = vectors_;
    flow.is_flat = false;
    flow.to_samples = narrowed(to_samples);
    flow.sample_offset = narrowed(-low * to_samples - 0.5);
    flow.to_placed = {1, 1, 1};
    flow.low = narrowed(low);
    flow.sides = narrowed(sides);
    flow.spacing = length(flow.sides) / (settings_[vector_style_key] == "streamlines" ? 11.0F : 16.0F);
    return flow;
}

void VectorsLayer::rasterise(const Viewpoint& viewpoint) {
    const strokes::Target target = strokes_.begin(viewpoint);
    strokes::Flow flow = is_flat() ? flow_in_plane(viewpoint) : flow_in_volume(viewpoint);
    flow.spacing /= settings_[line_density_key];
    if (!(flow.sides.x > 0 && flow.sides.y > 0 && flow.spacing > 1e-12F &&
          is_finite(length(flow.sides) + length(flow.to_samples))))
        return;
    const float width = settings_[keys::line_width];
    const double usual_speed = std::max(speeds_.window().low, speeds_.window().high);
    flow.usual_speed = static_cast<float>(std::clamp(usual_speed, 1e-30, 1e30));
    flow.width = width * viewpoint.em / (is_overlay_ && is_flat() ? 14 : 9);
    flow.head = 0.46F * viewpoint.em * std::sqrt(width);
    flow.colours = speeds_.scale();
    flow.has_one_colour = has_one_colour();
    flow.one_colour = plain_colour(settings_).value_or(ink_ = viewpoint.contrast);
    if (settings_[vector_style_key] != "streamlines") return strokes::draw_arrows(context_.stream, target, flow);

    const auto geometry = std::bit_cast<std::array<float, 15>>(
        std::array{flow.to_samples, flow.sample_offset, flow.to_placed, flow.low, flow.sides});
    std::array<float, 16> wanted{flow.spacing};
    std::ranges::copy(geometry, wanted.begin() + 1);
    if (traced_for_ != wanted) streamlines_.trace(context_.stream, flow);
    traced_for_ = wanted;
    streamlines_.draw(context_.stream, target, flow);
}

void VectorsLayer::paint(const ScreenPart& screen, const Viewpoint& viewpoint) {
    rasterise(viewpoint);
    strokes_.paint(screen, settings_[keys::opacity]);
    if (const std::optional<Pick> sample = pick(viewpoint)) {
        const ArrayView vector = vectors_.select(0, sample->index[0]).select(0, sample->index[1]);
        element_.request({&vector, 1}, {sample->index[1], sample->index[0], 0});
    }
}

void VectorsLayer::write(const Frame& frame, const Viewpoint& viewpoint) {
    rasterise(viewpoint);
    strokes_.write(frame, settings_[keys::opacity]);
}

std::optional<Pick> VectorsLayer::pick(const Viewpoint& viewpoint) {
    if (!is_flat()) return std::nullopt;
    const std::optional<PointedSample> sample = pointed_sample(viewpoint, sample_map(viewpoint, size(), coordinates()));
    return sample ? std::optional(Pick{{sample->row, sample->column}}) : std::nullopt;
}

std::vector<Stat> VectorsLayer::probe(const Viewpoint& viewpoint) {
    const std::optional<ProbedElements>& probed = element_.latest();
    if (!probed || !pick(viewpoint)) return {};
    return {{"pixel", "Column, row", fmt::format("{}, {}", probed->indices[0], probed->indices[1])},
            {"value", "Vector", probed->text(0, probed->count)}};
}

std::vector<Stat> VectorsLayer::stats() {
    std::vector<Stat> stats{{"vectors", "Vectors", vectors_.select(vectors_.rank - 1, 0).count()}};
    append(stats, summary_stats(speeds_.exact_summary()));
    return stats;
}

std::vector<Stat> VectorsLayer::readout() {
    std::vector<Stat> stats{{"vectors", "Vectors", vectors_.select(vectors_.rank - 1, 0).count()}};
    append(stats, speeds_.readout());
    return stats;
}

}  // namespace warpglass
