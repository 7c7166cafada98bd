#pragma once

#include "kernels/mesh/triangles.hpp"
#include "kernels/values/picking.hpp"
#include "layers/geometry_layer.hpp"
#include "layers/mesh/mesh_renderer.hpp"

namespace warpglass {

std::vector<Parameter> mesh_parameters();

// Draws lit triangles or quads, or their edges. Kernels check the faces and fill the vertex and index buffers in every
// frame.
class MeshLayer final : public GeometryLayer {
public:
    static constexpr std::int64_t max_faces = 1 << 28;

    // The settings are those of mesh_parameters().
    MeshLayer(const ViewContext& context, const Settings& settings);

    void show(const LayerData& data) override;
    void update(const Settings& settings) override;
    void resize(Size picture) override;
    float surface_opacity() const override;
    std::string note() const override;
    bool is_still() const override;
    std::span<const Use> outputs() override;
    Drawing drawing() const override { return Drawing::with_depth; }
    void write(const Frame& frame, const Viewpoint& viewpoint) override;
    void draw(const Canvas& canvas, const Viewpoint& viewpoint) override;
    std::vector<Stat> stats() override;
    std::vector<Stat> readout() override;

private:
    struct Buffers {
        Buffers(const ViewContext& context, std::size_t vertex_count, std::size_t face_count)
            : vertices(context.interop, vertex_count),
              faces(context.interop, face_count),
              normal_sums(context.stream, vertex_count) {}

        Buffer<MeshVertex> vertices;
        Buffer<uint3> faces;
        Array<uint4> normal_sums;
    };

    mesh::Triangles triangles(const Placement& placement) const {
        return {{rows_.positions, placement}, faces_, facts_.data()};
    }
    bool is_flat() const override { return false; }
    void reserve_edges(const Settings& settings, Size picture);
    void write_edges(const Frame& frame, const Viewpoint& viewpoint);
    std::vector<Stat> size_stats() const;

    ArrayView faces_;
    std::unique_ptr<Buffers> buffers_;
    MeshRenderer renderer_;

    Array<mesh::IndexFacts> facts_;
    LateValue<mesh::IndexFacts> late_facts_;
    mesh::IndexFacts known_facts_{};
    bool are_indices_unchecked_ = false, are_facts_unasked_ = false, are_facts_known_ = false;
    bool has_told_of_bad_faces_ = false;
};

}  // namespace warpglass
