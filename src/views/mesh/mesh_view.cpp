#include "views/mesh/mesh_view.hpp"

#include <fmt/format.h>

#include "core/input_error.hpp"
#include "state/parameter_lists.hpp"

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
        joined({own, element_colour_parameters(), data_camera_parameters(UpAxis::z), legend_parameters(true)});
    std::erase_if(all, [](const Parameter& parameter) { return parameter.key == keys::magnification.name; });
    return all;
}

MeshView::MeshView(const ViewContext& context, const Settings& settings)
    : GeometryView(context),
      context_(context),
      settings_(settings),
      samples_(context.picture),
      bad_faces_(context.stream, 1),
      late_bad_faces_(context.stream.device()),
      pick_(context.stream),
      picked_row_(context.stream) {}

void MeshView::show(const ViewData& data) {
    const Device device = context_.stream.device();
    const PositionsAndValues rows = PositionsAndValues::of(data, device.index());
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

void MeshView::update(const Settings& settings) {
    settings_ = settings;
    if (!buffers_) return;
    bounds_.update(settings);
    colours_.follow(rows_, settings, ColourBy::nothing, false);
    camera_.update(settings);
    legend_.update(settings);
}

void MeshView::report(ParameterReport& report) const {
    camera_.report(report);
    colours_.report(report);
}

void MeshView::resize(Size picture) {
    samples_ = MultisampleTarget(picture);
    context_.picture = picture;
    camera_.arrange(false, picture, Rect::of(picture));
}

bool MeshView::is_still() const {
    return !camera_.is_turning() && bounds_.is_settled() && colours_.is_settled() && !has_uncounted_faces_;
}

std::span<const Use> MeshView::outputs() {
    return buffers_->uses;
}

void MeshView::count_bad_faces() {
    bad_faces_.clear(context_.stream);
    mesh::count_bad_faces(context_.stream, triangles(camera_), bad_faces_.data());
}

void MeshView::write_seen_by(const DataCamera& camera, const Frame& frame) {
    const Stream& stream = context_.stream;
    colours_.refresh();
    mesh::write_buffers(stream, triangles(camera), colours_.colouring(),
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

    if (!hover_) return;
    pick_.request(
        [&](std::uint64_t* nearest) { mesh::pick_vertex(stream, triangles(camera), camera.ray(*hover_), nearest); });
    if (const std::optional<std::int64_t> vertex = pick_.index(rows_.count())) rows_.request_row(picked_row_, *vertex);
}

void MeshView::draw_with_depth(const DataCamera& camera) {
    renderer_.draw(context_.picture, camera.orbit(),
                   {buffers_->vertices.name(), buffers_->faces.name(), buffers_->faces.size(), camera.to_world(),
                    colours_.map(), settings_[wireframe_key]});
}

void MeshView::draw(const Canvas& canvas) {
    samples_.begin();
    draw_with_depth(camera_);
    samples_.resolve_into(canvas.target);
    camera_.draw_legend(canvas.overlay, legend_, colours_.for_legend());
}

std::vector<Stat> MeshView::size_stats() const {
    return {{"vertices", "Vertices", rows_.count()}, {"triangles", "Triangles", faces_.shape[0]}};
}

std::vector<Stat> MeshView::stats() {
    count_bad_faces();
    std::vector<Stat> stats = size_stats();
    stats.push_back({"skipped", "Skipped", static_cast<std::int64_t>(bad_faces_.download(context_.stream).front())});
    append(stats, bounds_.stats());
    return stats;
}

std::vector<Stat> MeshView::readout() {
    std::vector<Stat> stats = size_stats();
    if (const std::uint64_t bad = late_bad_faces_.latest().value_or(0); bad > 0)
        stats.push_back({"skipped", "Skipped", static_cast<std::int64_t>(bad)});
    append(stats, bounds_.readout());
    append(stats, colours_.readout());
    return stats;
}

std::vector<Stat> MeshView::probe() {
    return hover_ && pick_.index(rows_.count()) ? PositionsAndValues::probed_row(picked_row_, "Vertex")
                                                : std::vector<Stat>{};
}

}  // namespace warpglass
