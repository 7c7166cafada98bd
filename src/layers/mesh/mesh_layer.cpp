#include "layers/mesh/mesh_layer.hpp"

#include <fmt/format.h>

#include "core/input_error.hpp"
#include "state/parameter_lists.hpp"
#include "views/camera/plane_controller.hpp"
#include "views/legend/legend.hpp"

namespace warpglass {
namespace {

constexpr Key<bool> wireframe_key{"wireframe"};
constexpr Key<bool> smooth_key{"smooth"};

}  // namespace

std::vector<Parameter> mesh_parameters() {
    const std::vector<Parameter> own{{.key = wireframe_key,
                                      .label = "Wireframe",
                                      .kind = Parameter::Kind::toggle,
                                      .initial = "false",
                                      .help = "Draws the edges of the triangles."},
                                     {.key = smooth_key,
                                      .label = "Smooth",
                                      .kind = Parameter::Kind::toggle,
                                      .initial = "true",
                                      .help = "Blends the light across edges that are not sharp."}};
    std::vector<Parameter> all =
        joined({own, element_colour_parameters(), geometry_camera_parameters(), legend_parameters(true)});
    std::erase_if(all, [](const Parameter& parameter) { return parameter.key == keys::magnification.name; });
    return all;
}

MeshLayer::MeshLayer(const ViewContext& context, const Settings& settings)
    : GeometryLayer(context),
      context_(context),
      settings_(settings),
      bad_faces_(context.stream, 1),
      late_bad_faces_(context.stream.device()),
      pick_(context.stream),
      picked_row_(context.stream) {}

void MeshLayer::show(const LayerData& data) {
    const Device device = context_.stream.device();
    const PositionsAndValues rows = PositionsAndValues::of(data.array, data.values, device.index());
    if (data.faces.rank != 2 || data.faces.shape[1] != 3 || is_complex(data.faces.type))
        throw InputError("faces of shape " + shape_text(data.faces.lengths()) +
                         " are not triangles: use Mx3, with the indices of three vertices in each row");
    data.faces.require_readable_on(device.index());
    if (data.faces.shape[0] > max_faces)
        throw InputError(fmt::format("{} triangles are too many: the limit is {}", data.faces.shape[0], max_faces));
    const auto vertices = static_cast<std::size_t>(rows.count()), faces = static_cast<std::size_t>(data.faces.shape[0]);
    if (!buffers_ || buffers_->vertices.size() != vertices || buffers_->faces.size() != faces) {
        require_memory(device, vertices * (sizeof(MeshVertex) + sizeof(uint4)) + faces * sizeof(uint3));
        buffers_ = std::make_unique<Buffers>(context_, vertices, faces);
    }
    rows_ = rows;
    faces_ = data.faces;
    has_uncounted_faces_ = true;
    bounds_.show(rows.positions);
    colours_.follow(rows_, settings_, ColourBy::nothing, true);
    update(settings_);
}

void MeshLayer::update(const Settings& settings) {
    settings_ = settings;
    if (!buffers_) return;
    bounds_.update(settings);
    colours_.follow(rows_, settings, ColourBy::nothing, false);
}

void MeshLayer::report(ParameterReport& report) const {
    colours_.report(report);
}

bool MeshLayer::is_still() const {
    return bounds_.is_settled() && colours_.is_settled() && !has_uncounted_faces_;
}

std::span<const Use> MeshLayer::outputs() {
    return buffers_->uses;
}

void MeshLayer::count_bad_faces() {
    bad_faces_.clear(context_.stream);
    mesh::count_bad_faces(context_.stream, triangles({}), bad_faces_.data());
}

void MeshLayer::refresh(const Viewpoint& /*viewpoint*/) {
    bounds_.refresh();
    colours_.refresh();
}

void MeshLayer::write(const Frame& frame, const Viewpoint& viewpoint) {
    const Stream& stream = context_.stream;
    mesh::write_buffers(stream, triangles(viewpoint.placement), colours_.colouring(),
                        settings_[smooth_key] ? &buffers_->normal_sums : nullptr, frame[buffers_->vertices],
                        frame[buffers_->faces]);

    if (late_bad_faces_.idle() && std::exchange(has_uncounted_faces_, false)) {
        count_bad_faces();
        late_bad_faces_.request(stream, bad_faces_.data());
        if (!context_.is_interactive) stream.synchronize();
    }
    if (const std::uint64_t bad = late_bad_faces_.latest().value_or(0);
        bad > 0 && !std::exchange(has_told_of_bad_faces_, true))
        context_.warn(
            fmt::format("triangles with an index outside 0 to {} are skipped: there are {}", rows_.count() - 1, bad));

    if (!viewpoint.pointer) return;
    pick_.request([&](std::uint64_t* nearest) {
        mesh::pick_vertex(stream, triangles(viewpoint.placement), viewpoint.ray(), nearest);
    });
    if (const std::optional<std::int64_t> vertex = pick_.index(rows_.count())) rows_.request_row(picked_row_, *vertex);
}

void MeshLayer::draw(const Canvas& /*canvas*/, const Viewpoint& viewpoint) {
    renderer_.draw(viewpoint.picture, viewpoint.orbit.value(),
                   {buffers_->vertices.name(), buffers_->faces.name(), buffers_->faces.size(), viewpoint.to_world(),
                    colours_.map(), settings_[wireframe_key]});
}

std::vector<Stat> MeshLayer::size_stats() const {
    return {{"vertices", "Vertices", rows_.count()}, {"triangles", "Triangles", faces_.shape[0]}};
}

std::vector<Stat> MeshLayer::stats() {
    count_bad_faces();
    std::vector<Stat> stats = size_stats();
    stats.push_back({"skipped", "Skipped", static_cast<std::int64_t>(bad_faces_.download(context_.stream).front())});
    append(stats, bounds_.stats());
    return stats;
}

std::vector<Stat> MeshLayer::readout() {
    std::vector<Stat> stats = size_stats();
    if (const std::uint64_t bad = late_bad_faces_.latest().value_or(0); bad > 0)
        stats.push_back({"skipped", "Skipped", static_cast<std::int64_t>(bad)});
    append(stats, bounds_.readout());
    append(stats, colours_.readout());
    return stats;
}

std::vector<Stat> MeshLayer::probe(const Viewpoint& /*viewpoint*/) {
    return pick_.index(rows_.count()) ? PositionsAndValues::probed_row(picked_row_, "Vertex") : std::vector<Stat>{};
}

}  // namespace warpglass
