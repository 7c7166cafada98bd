#include "kernels/mesh/vertex_source.hpp"

#include "warpglass/compute/generate.hpp"

namespace warpglass::mesh {
namespace {

struct CheckFace {
    Triangles triangles;
    NormalSum* normal_sums;

    WARPGLASS_HD uint3 operator()(std::size_t number) const {
        Triangle triangle;
        if (!triangles.load(static_cast<std::uint32_t>(number), triangle)) return {0, 0, 0};
        if (normal_sums != nullptr) NormalSum::add(triangle, normal_sums);
        return {triangle.indices[0], triangle.indices[1], triangle.indices[2]};
    }
};

struct MakeVertex {
    PlacedPoints positions;
    VertexSource source;

    WARPGLASS_HD MeshVertex operator()(std::size_t index) const {
        MeshVertex vertex = source(static_cast<std::uint32_t>(index));
        const Vec3 position = positions(static_cast<std::int64_t>(index));
        if (is_finite(dot(position, position))) vertex.position = position;
        return vertex;
    }
};

}  // namespace

void write_buffers(const Stream& stream, const Triangles& triangles, const VertexSource& source,
                   BufferView<MeshVertex> vertices, BufferView<uint3> faces) {
    source.clear_normals(stream, triangles);
    generate(stream, faces, CheckFace{triangles, source.normal_sums});
    generate(stream, vertices, MakeVertex{triangles.vertices, source});
}

}  // namespace warpglass::mesh
