#include "layers/mesh/mesh_layer.hpp"

#include <fmt/format.h>

#include "core/input_error.hpp"
#include "kernels/mesh/shading.hpp"
#include "layers/parameters.hpp"
#include "state/parameter_lists.hpp"
#include "views/camera/plane_controller.hpp"
#include "views/legend/legend.hpp"

namespace warpglass {
namespace {

constexpr Key<bool> wireframe_key{"wireframe"};
constexpr Key<bool> smooth_key{"smooth"};
constexpr Key<std::string> mesh_style_key{"style"};

bool has_faces(const Settings& settings) {
    return settings[mesh_style_key] == "faces";
}

bool has_edges(const Settings& settings) {
    return settings[wireframe_key] || !has_faces(settings);
}

}  // namespace

std::vector<Parameter> mesh_parameters() {
    const std::vector<Parameter> own{{.key = mesh_style_key,
                                      .label = "Style",
                                      .kind = Parameter::Kind::choice,
                                      .initial = "faces",
                                      .choices = {{"faces"}, {"edges"}},
                                      .help = "The lit faces, or only their edges."},
                                     {.key = wireframe_key,
                                      .label = "Wireframe",
                                      .kind = Parameter::Kind::toggle,
                                      .initial = "false",
                                      .shown_when = {{mesh_style_key, {"faces"}}},
                                      .help = "Draws the edges over the faces."},
                                     {.key = smooth_key,
                                      .label = "Smooth",
                                      .kind = Parameter::Kind::toggle,
                                      .initial = "true",
                                      .help = "Blends the light across edges that are not sharp."},
                                     line_width_parameter(),
                                     mesh_renderer_parameter({{mesh_style_key, {"faces"}}})};
    std::vector<Parameter> all = joined({own,
                                         element_colour_parameters(),
                                         {opacity_parameter()},
                                         geometry_camera_parameters(),
                                         legend_parameters(true)});
    std::erase_if(all, [](const Parameter& parameter) { return parameter.key == keys::magnification.name; });
    return all;
}

MeshLayer::MeshLayer(const ViewContext& context, const Settings& settings)
    : GeometryLayer(context, settings, "Vertex"), facts_(context.stream, 1), late_facts_(context.stream.device()) {}

void MeshLayer::show(const LayerData& data) {
    const Device device = context_.stream.device();
    const PositionsAndValues rows = PositionsAndValues::of(data.array, data.values, device.index());
    if (data.extra.rank != 2 || (data.extra.shape[1] != 3 && data.extra.shape[1] != 4) || is_complex(data.extra.type))
        throw InputError("faces of shape " + shape_text(data.extra.lengths()) +
                         " are not triangles or quads: use Mx3 or Mx4, with the indices of vertices in each row");
    data.extra.require_readable_on(device.index());
    const std::int64_t triangle_count = data.extra.shape[0] * (data.extra.shape[1] - 2);
    if (triangle_count > mesh::max_triangles)
        throw InputError(
            fmt::format("{} triangles are too many: the limit is {}", triangle_count, mesh::max_triangles));
    if (rows.count() > mesh::max_vertices)
        throw InputError(fmt::format("{} vertices are too many: the limit is {}", rows.count(), mesh::max_vertices));
    reserve(settings_, context_.picture, rows.count(), triangle_count);
    rows_ = rows;
    faces_ = data.extra;
    are_indices_unchecked_ = true;
    late_facts_.invalidate();
    bounds_.show(rows.positions);
    colours_.follow(rows_, settings_, ColourBy::nothing, true);
    bounds_.update(settings_);
}

void MeshLayer::update(const Settings& settings) {
    reserve(settings, context_.picture);
    settings_ = settings;
    if (!faces_) return;
    bounds_.update(settings);
    colours_.follow(rows_, settings, ColourBy::nothing, false);
}

// All that can fail. If it throws, nothing has changed.
void MeshLayer::reserve(const Settings& settings, Size picture, std::size_t vertices, std::size_t faces) {
    MeshOutput output;
    if (has_faces(settings)) output = output_.fitted(context_, {settings[mesh_renderer_key], vertices, faces, picture});
    std::optional<Array<mesh::NormalSum>> normal_sums;
    if (const std::size_t summed = has_faces(settings) && settings[smooth_key] ? vertices : 0;
        summed != normal_sums_.size())
        normal_sums.emplace(context_.stream, summed);
    has_edges(settings) ? strokes_.reserve(picture, false) : strokes_.release();

    output_ = std::move(output);
    if (normal_sums) normal_sums_ = std::move(*normal_sums);
}

void MeshLayer::reserve(const Settings& settings, Size picture) {
    if (faces_) reserve(settings, picture, rows_.count(), triangles({}).count());
}

void MeshLayer::resize(Size picture) {
    if (picture == context_.picture) return;
    reserve(settings_, picture);
    context_.picture = picture;
}

bool MeshLayer::is_still() const {
    return GeometryLayer::is_still() && late_facts_.is_current() && output_.is_complete();
}

// A rasterised picture has smooth edges already, so alone it needs no target with samples.
Layer::Drawing MeshLayer::drawing() const {
    const bool is_alone = !company_.is_shared && !has_edges(settings_) && surface_opacity() == 1;
    return output_.rasterised() != nullptr && is_alone ? Drawing::whole_picture : Drawing::with_depth;
}

float MeshLayer::surface_opacity() const {
    return settings_[keys::opacity];
}

std::string MeshLayer::note() const {
    if (known_facts_.bad_triangles() > 0)
        return count_text(static_cast<std::int64_t>(known_facts_.bad_triangles())) + " triangles skipped";
    return known_facts_.first_index() == 1 ? "indices count from 1" : "";
}

std::span<const Use> MeshLayer::outputs() {
    outputs_.clear();
    output_.add_to(outputs_);
    strokes_.add_output(outputs_);
    return outputs_;
}

void MeshLayer::write_edges(const Frame& frame, const Viewpoint& viewpoint) {
    strokes::Vertices ends =
        vertices(viewpoint, settings_[keys::line_width] * std::max(viewpoint.em / 16, viewpoint.style.scale));
    float opacity = settings_[keys::opacity];
    if (has_faces(settings_)) {
        // Edges that crowd together fade, or they would hide the faces.
        const float side = static_cast<float>(viewpoint.picture.height) / viewpoint.orbit.value().distance /
                           std::sqrt(static_cast<float>(triangles({}).count()) + 1);
        opacity = std::clamp(0.35F * side, 0.15F, 0.75F);
        ends.colours.by = Colouring::By::nothing;
        ends.colours.plain = {0.02F, 0.02F, 0.04F};
    }
    strokes::draw_edges(context_.stream, strokes_.begin(viewpoint), ends, triangles(viewpoint.placement));
    strokes_.write(frame, opacity);
}

mesh::VertexSource MeshLayer::vertex_source() {
    return {.colours = colours_.colouring(), .normal_sums = normal_sums_.size() > 0 ? normal_sums_.data() : nullptr};
}

void MeshLayer::write(const Frame& frame, const Viewpoint& viewpoint) {
    const Stream& stream = context_.stream;
    const mesh::Triangles placed = triangles(viewpoint.placement);
    if (std::exchange(are_indices_unchecked_, false)) mesh::check_indices(stream, placed, facts_);
    if (VboMesh* buffers = output_.buffers())
        mesh::write_buffers(stream, placed, vertex_source(), frame[buffers->vertices], frame[buffers->faces]);
    std::optional<mesh::Visibility> visibility;
    if (RasterisedMesh* rasterised = output_.rasterised())
        visibility = rasterised->write(frame, {viewpoint}, placed, vertex_source());
    if (has_edges(settings_)) write_edges(frame, viewpoint);
    follow_facts();
    picker_.request(rows_, viewpoint, [&](std::uint64_t* nearest) {
        const glm::ivec2 pixel(viewpoint.pointer.value());
        visibility ? mesh::pick_vertex(stream, *visibility, {pixel.x, pixel.y}, nearest)
                   : mesh::pick_vertex(stream, placed, viewpoint.ray(), nearest);
    });
}

void MeshLayer::follow_facts() {
    const Stream& stream = context_.stream;
    if (late_facts_.is_due()) {
        late_facts_.request(stream, facts_.data());
        if (!context_.is_interactive) stream.synchronize();
    }
    known_facts_ = late_facts_.latest().value_or(known_facts_);
    if (known_facts_.bad_triangles() > 0 && !std::exchange(has_told_of_bad_faces_, true))
        context_.warn(fmt::format("triangles with an index outside 0 to {} are skipped: there are {}",
                                  rows_.count() - 1, known_facts_.bad_triangles()));
}

void MeshLayer::draw(const Canvas& /*canvas*/, const Viewpoint& viewpoint) {
    const MeshTarget target = drawing() == Drawing::with_depth ? MeshTarget::shared : MeshTarget::blank;
    output_.draw({viewpoint}, vertex_source(), target);
}

std::vector<Stat> MeshLayer::size_stats() const {
    return {{"vertices", "Vertices", rows_.count()}, {"triangles", "Triangles", triangles({}).count()}};
}

std::vector<Stat> MeshLayer::stats() {
    mesh::check_indices(context_.stream, triangles({}), facts_);
    std::vector<Stat> stats = size_stats();
    stats.push_back(
        {"skipped", "Skipped", static_cast<std::int64_t>(facts_.download(context_.stream).front().bad_triangles())});
    append(stats, bounds_.stats());
    return stats;
}

std::vector<Stat> MeshLayer::readout() {
    std::vector<Stat> stats = size_stats();
    if (const std::uint64_t bad = known_facts_.bad_triangles(); bad > 0)
        stats.push_back({"skipped", "Skipped", static_cast<std::int64_t>(bad)});
    append(stats, bounds_.readout());
    append(stats, colours_.readout());
    return stats;
}

}  // namespace warpglass
