#pragma once

#include "kernels/mesh/triangles.hpp"
#include "kernels/values/picking.hpp"
#include "layers/geometry_layer.hpp"
#include "layers/mesh/mesh_renderer.hpp"

namespace warpglass {

std::vector<Parameter> mesh_parameters();

// Draws lit triangles. Kernels check the faces and fill the vertex and index buffers in every frame.
class MeshLayer final : public GeometryLayer {
public:
    static constexpr std::int64_t max_faces = 1 << 28;

    // The settings are those of mesh_parameters().
    MeshLayer(const ViewContext& context, const Settings& settings);

    void show(const LayerData& data) override;
    void update(const Settings& settings) override;
    void report(ParameterReport& report) const override;
    bool is_still() const override;
    std::span<const Use> outputs() override;
    Drawing drawing() const override { return Drawing::with_depth; }
    void refresh(const Viewpoint& viewpoint) override;
    void write(const Frame& frame, const Viewpoint& viewpoint) override;
    void draw(const Canvas& canvas, const Viewpoint& viewpoint) override;
    std::vector<Stat> stats() override;
    std::vector<Stat> readout() override;
    Histogram histogram() override { return colours_.histogram(); }
    std::vector<Stat> probe(const Viewpoint& viewpoint) override;

private:
    struct Buffers {
        Buffers(const ViewContext& context, std::size_t vertex_count, std::size_t face_count)
            : vertices(context.interop, vertex_count),
              faces(context.interop, face_count),
              normal_sums(context.stream, vertex_count) {}

        Buffer<MeshVertex> vertices;
        Buffer<uint3> faces;
        Array<uint4> normal_sums;
        std::array<Use, 2> uses{vertices, faces};
    };

    mesh::Triangles triangles(const Placement& placement) const { return {{rows_.positions, placement}, faces_}; }
    void count_bad_faces();
    std::vector<Stat> size_stats() const;

    ViewContext context_;
    Settings settings_;
    ArrayView faces_;
    std::unique_ptr<Buffers> buffers_;
    MeshRenderer renderer_;

    Array<std::uint64_t> bad_faces_;
    LateValue<std::uint64_t> late_bad_faces_;
    bool has_uncounted_faces_ = false;
    bool has_told_of_bad_faces_ = false;

    PickQuery pick_;
    ElementQuery picked_row_;
};

}  // namespace warpglass
