#pragma once

#include "kernels/mesh/triangles.hpp"
#include "kernels/values/picking.hpp"
#include "views/camera/data_camera.hpp"
#include "views/colour/element_colours.hpp"
#include "views/mesh/mesh_renderer.hpp"

namespace warpglass {

std::vector<Parameter> mesh_parameters();

// Draws lit triangles. Kernels check the faces and fill the vertex and index buffers in every frame.
class MeshView final : public View {
public:
    static constexpr std::int64_t max_faces = 1 << 28;

    // The settings are those of mesh_parameters().
    MeshView(const ViewContext& context, const Settings& settings);

    void show(const ViewData& data) override;
    void update(const Settings& settings) override;
    void report(ParameterReport& report) const override;
    void resize(Size picture) override;
    void pointer(const Pointer& pointer) override;
    std::string controls() const override { return camera_.controls(); }
    void step(int count) override { camera_.advance(count); }
    bool is_still() const override;
    std::span<const Use> outputs() override;
    void write(const Frame& frame) override;
    void draw(const Canvas& canvas) override;
    std::vector<Stat> stats() override;
    std::vector<Stat> readout() override;
    Histogram histogram() override { return colours_.histogram(); }
    std::vector<Stat> probe() override;
    void exchange_state(StateArchive& archive) override { camera_.exchange_state(archive); }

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

    mesh::Triangles triangles() const { return {{rows_.positions, camera_.placement()}, faces_}; }
    void count_bad_faces();
    std::vector<Stat> size_stats() const;

    ViewContext context_;
    Settings settings_;
    PositionsAndValues rows_;
    ArrayView faces_;
    std::unique_ptr<Buffers> buffers_;
    MeshRenderer renderer_;

    Array<std::uint64_t> bad_faces_;
    LateValue<std::uint64_t> late_bad_faces_;
    bool has_uncounted_faces_ = false;
    bool has_told_of_bad_faces_ = false;

    PointBounds bounds_;
    ElementColours colours_;
    DataCamera camera_;
    Legend legend_;
    std::optional<Pointer> hover_;
    PickQuery pick_;
    ElementQuery picked_row_;
};

}  // namespace warpglass
