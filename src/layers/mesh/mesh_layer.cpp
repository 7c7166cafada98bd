#include "layers/mesh/mesh_layer.hpp"

#include <fmt/format.h>

#include "core/input_error.hpp"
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
                                     line_width_parameter()};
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
    if (triangle_count > max_faces)
        throw InputError(fmt::format("{} triangles are too many: the limit is {}", triangle_count, max_faces));
    const auto vertices = static_cast<std::size_t>(rows.count()), faces = static_cast<std::size_t>(triangle_count);
    if (!buffers_ || buffers_->vertices.size() != vertices || buffers_->faces.size() != faces) {
        require_memory(device, vertices * (sizeof(MeshVertex) + sizeof(uint4)) + faces * sizeof(uint3));
        buffers_ = std::make_unique<Buffers>(context_, vertices, faces);
    }
    rows_ = rows;
    faces_ = data.extra;
    are_indices_unchecked_ = are_facts_unasked_ = true;
    are_facts_known_ = false;
    bounds_.show(rows.positions);
    colours_.follow(rows_, settings_, ColourBy::nothing, true);
    update(settings_);
}

void MeshLayer::update(const Settings& settings) {
    reserve_edges(settings, context_.picture);
    settings_ = settings;
    if (!buffers_) return;
    bounds_.update(settings);
    colours_.follow(rows_, settings, ColourBy::nothing, false);
}

void MeshLayer::reserve_edges(const Settings& settings, Size picture) {
    has_edges(settings) ? strokes_.reserve(picture, false) : strokes_.release();
}

void MeshLayer::resize(Size picture) {
    reserve_edges(settings_, picture);
    context_.picture = picture;
}

bool MeshLayer::is_still() const {
    return GeometryLayer::is_still() && are_facts_known_;
}

float MeshLayer::surface_opacity() const {
    return settings_[keys::opacity];
}

std::string MeshLayer::note() const {
    if (known_facts_.bad_faces > 0)
        return count_text(static_cast<std::int64_t>(known_facts_.bad_faces)) + " triangles skipped";
    return known_facts_.counts_from_one() ? "indices count from 1" : "";
}

std::span<const Use> MeshLayer::outputs() {
    outputs_.clear();
    if (has_faces(settings_)) outputs_.insert(outputs_.end(), {buffers_->vertices, buffers_->faces});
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
                           std::sqrt(static_cast<float>(buffers_->faces.size()) + 1);
        opacity = std::clamp(0.35F * side, 0.15F, 0.75F);
        ends.colours.by = Colouring::By::nothing;
        ends.colours.plain = {0.02F, 0.02F, 0.04F};
    }
    strokes::draw_edges(context_.stream, strokes_.begin(viewpoint), ends, triangles(viewpoint.placement));
    strokes_.write(frame, opacity);
}

void MeshLayer::write(const Frame& frame, const Viewpoint& viewpoint) {
    const Stream& stream = context_.stream;
    if (std::exchange(are_indices_unchecked_, false)) mesh::check_indices(stream, triangles({}), facts_);
    if (has_faces(settings_)) {
        mesh::write_buffers(stream, triangles(viewpoint.placement), colours_.colouring(),
                            settings_[smooth_key] ? &buffers_->normal_sums : nullptr, frame[buffers_->vertices],
                            frame[buffers_->faces]);
    }
    if (has_edges(settings_)) write_edges(frame, viewpoint);

    if (late_facts_.idle() && std::exchange(are_facts_unasked_, false)) {
        late_facts_.request(stream, facts_.data());
        if (!context_.is_interactive) stream.synchronize();
    }
    are_facts_known_ = !are_facts_unasked_ && late_facts_.idle();
    known_facts_ = late_facts_.latest().value_or(known_facts_);
    if (known_facts_.bad_faces > 0 && !std::exchange(has_told_of_bad_faces_, true))
        context_.warn(fmt::format("triangles with an index outside 0 to {} are skipped: there are {}",
                                  rows_.count() - 1, known_facts_.bad_faces));
    picker_.request(rows_, viewpoint, [&](std::uint64_t* nearest) {
        mesh::pick_vertex(stream, triangles(viewpoint.placement), viewpoint.ray(), nearest);
    });
}

void MeshLayer::draw(const Canvas& /*canvas*/, const Viewpoint& viewpoint) {
    if (!has_faces(settings_)) return;
    renderer_.draw(viewpoint.picture, viewpoint.orbit.value(),
                   {buffers_->vertices.name(), buffers_->faces.name(), buffers_->faces.size(), viewpoint.to_world(),
                    colours_.map()});
}

std::vector<Stat> MeshLayer::size_stats() const {
    return {{"vertices", "Vertices", rows_.count()}, {"triangles", "Triangles", triangles({}).count()}};
}

std::vector<Stat> MeshLayer::stats() {
    mesh::check_indices(context_.stream, triangles({}), facts_);
    std::vector<Stat> stats = size_stats();
    stats.push_back(
        {"skipped", "Skipped", static_cast<std::int64_t>(facts_.download(context_.stream).front().bad_faces)});
    append(stats, bounds_.stats());
    return stats;
}

std::vector<Stat> MeshLayer::readout() {
    std::vector<Stat> stats = size_stats();
    if (const std::uint64_t bad = known_facts_.bad_faces; bad > 0)
        stats.push_back({"skipped", "Skipped", static_cast<std::int64_t>(bad)});
    append(stats, bounds_.readout());
    append(stats, colours_.readout());
    return stats;
}

}  // namespace warpglass
