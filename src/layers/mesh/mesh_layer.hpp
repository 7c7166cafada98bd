#pragma once

#include "kernels/mesh/triangles.hpp"
#include "kernels/values/picking.hpp"
#include "layers/geometry_layer.hpp"
#include "layers/mesh/mesh_output.hpp"

namespace warpglass {

std::vector<Parameter> mesh_parameters();

// Draws lit triangles or quads, or their edges. In every frame, kernels check the faces, and then either fill a
// vertex and an index buffer or draw them straight from the arrays.
class MeshLayer final : public GeometryLayer {
public:
    // The settings are those of mesh_parameters().
    MeshLayer(const ViewContext& context, const Settings& settings);

    void show(const LayerData& data) override;
    void update(const Settings& settings) override;
    void resize(Size picture) override;
    float surface_opacity() const override;
    std::string note() const override;
    bool is_still() const override;
    std::span<const Use> outputs() override;
    Drawing drawing() const override;
    void write(const Frame& frame, const Viewpoint& viewpoint) override;
    void draw(const Canvas& canvas, const Viewpoint& viewpoint) override;
    std::vector<Stat> stats() override;
    std::vector<Stat> readout() override;

private:
    mesh::Triangles triangles(const Placement& placement) const {
        return {{rows_.positions, placement}, faces_, facts_.data()};
    }
    bool is_flat() const override { return false; }
    mesh::VertexSource vertex_source();
    void reserve(const Settings& settings, Size picture, std::size_t vertices, std::size_t faces);
    void reserve(const Settings& settings, Size picture);
    void follow_facts();
    void write_edges(const Frame& frame, const Viewpoint& viewpoint);
    std::vector<Stat> size_stats() const;

    ArrayView faces_;
    MeshOutput output_;  // empty while only the edges are drawn
    Array<mesh::NormalSum> normal_sums_;

    Array<mesh::IndexFacts> facts_;
    LateValue<mesh::IndexFacts> late_facts_;
    mesh::IndexFacts known_facts_{};
    bool are_indices_unchecked_ = false, has_told_of_bad_faces_ = false;
};

}  // namespace warpglass
