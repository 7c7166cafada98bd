#include "layers/field/field_surface.hpp"

#include <algorithm>

namespace warpglass {
namespace {

// A small field gets vertices between its pixels, so that it is smooth, and a large one is averaged.
Size grid_for(Size field, bool is_cuda) {
    const double max_cells = is_cuda ? 1024 : 256, min_cells = 128;
    const double cells = std::max({field.width - 1, field.height - 1, 1});
    const double scale = cells > max_cells ? max_cells / cells : std::ceil(min_cells / cells);
    const auto vertices = [&](int side) { return std::max(static_cast<int>((side - 1) * scale), 1) + 1; };
    return {vertices(field.width), vertices(field.height)};
}

// The vertices have y up already.
MeshCamera camera_in(Viewpoint viewpoint) {
    viewpoint.up = UpAxis::y;
    return {viewpoint};
}

}  // namespace

FieldSurface::FieldSurface(const ViewContext& context, Size field)
    : stream_(context.stream),
      field_(field),
      grid_(grid_for(field, stream_.is_cuda())),
      mesh_(context, true),
      pick_(stream_) {}

float FieldSurface::detail() const {
    return std::log2(static_cast<float>(std::max(field_.width, field_.height)) /
                     static_cast<float>(std::max(grid_.width, grid_.height)));
}

void FieldSurface::reserve(MeshRenderer renderer, Size picture) {
    mesh_.reserve({renderer, grid_.area(), 2 * Size{grid_.width - 1, grid_.height - 1}.area(), picture});
}

std::span<const Use> FieldSurface::outputs() {
    outputs_.clear();
    mesh_.add_outputs(outputs_);
    return outputs_;
}

void FieldSurface::write(const Frame& frame, const field::Shading& shading, const field::Mask& mask, float relief,
                         const Viewpoint& viewpoint) {
    const field::HeightMap map{shading, mask, field_, grid_, relief};
    const MeshCamera camera = camera_in(viewpoint);
    mesh_.write(frame, camera, [&](BufferView<MeshVertex> vertices, BufferView<uint3> faces) {
        field::write_mesh(stream_, map, vertices, faces);
    });
    if (viewpoint.pointer)
        pick_.request(
            [&](std::uint64_t* nearest) { field::pick_vertex(stream_, map, camera.viewpoint.ray(), nearest); });
}

void FieldSurface::draw(const Viewpoint& viewpoint, MeshTarget target) {
    mesh_.draw(camera_in(viewpoint), target);
}

std::optional<int2> FieldSurface::picked_pixel() {
    const std::optional<std::int64_t> index = pick_.index(static_cast<std::int64_t>(grid_.area()));
    if (!index) return std::nullopt;
    const float2 place = field::HeightMap{{}, {}, field_, grid_, 0}.place_of(static_cast<int>(*index % grid_.width),
                                                                             static_cast<int>(*index / grid_.width));
    return int2{std::min(static_cast<int>(place.x), field_.width - 1),
                std::min(static_cast<int>(place.y), field_.height - 1)};
}

}  // namespace warpglass
