// The CUDA rasteriser against OpenGL's picture of the same scene.
#include "layers/mesh/mesh_layer.hpp"
#include "scenes/registry.hpp"
#include "support/view_test.hpp"

namespace warpglass {
namespace {

class MeshRenderers : public ViewTest<ArrayKind::mesh, mesh_parameters> {
protected:
    // OpenGL's polygon offset hides triangles that are seen edge on, so some outlines differ.
    void expect_same_pictures(double max_share_unlike) {
        set(*engine, "renderer", "vbo");
        const std::vector<uchar4> by_vbo = redraw();
        set(*engine, "renderer", "cuda");
        const std::vector<uchar4> by_cuda = redraw();
        double unlike = 0, sum = 0;
        for (std::size_t pixel = 0; pixel < by_vbo.size(); ++pixel) {
            sum += difference(by_vbo[pixel], by_cuda[pixel]);
            unlike += difference(by_vbo[pixel], by_cuda[pixel]) > 24 ? 1 : 0;
        }
        const auto pixels = static_cast<double>(by_vbo.size());
        EXPECT_LT(static_cast<double>(count_of(by_vbo, by_vbo.front())), 0.95 * pixels);
        EXPECT_LT(unlike / pixels, max_share_unlike);
        EXPECT_LT(sum / pixels, 0.8 + 50 * max_share_unlike);
    }

    void expect_same_pictures(const char* scene, const std::vector<std::string>& assignments, double max_share_unlike) {
        SCOPED_TRACE(assignments.back());
        engine = std::make_unique<Engine>(strict_options(stream().device()), Size{240, 160});
        engine->load(built_in(scene_named(all_scenes(), scene), stream().device(), assignments));
        expect_same_pictures(max_share_unlike);
    }
};
ON_BOTH_BACKENDS(MeshRenderers);

TEST_P(MeshRenderers, AgreeOnMeshes) {
    expect_same_pictures("mesh", {"rings=48"}, 0.005);
    expect_same_pictures("mesh", {"rings=48", "smooth=false"}, 0.005);
    expect_same_pictures("mesh", {"rings=400"}, 0.005);
    expect_same_pictures("mesh", {"rings=96", "opacity=0.5"}, 0.005);
    expect_same_pictures("mesh", {"rings=96", "camera=20,10,0.45"}, 0.005);
    expect_same_pictures("mesh", {"rings=48", "wireframe=true"}, 0.02);
}

TEST_P(MeshRenderers, AgreeOnHeightMapsAndIsosurfaces) {
    expect_same_pictures("image", {"view=surface"}, 0.005);
    // Alone, OpenGL draws an isosurface with one sample.
    expect_same_pictures("volume", {"resolution=48", "view=surface"}, 0.03);
    expect_same_pictures("volume", {"resolution=48", "view=surface", "opacity=0.9"}, 0.005);
}

TEST_P(MeshRenderers, AgreeOnQuadsThatCountFromOneAndOnTheVertexUnderThePointer) {
    const TestArray vertices(stream(), {0, 0, 0, 8, 0, 0, 8, 8, 0, 0, 8, 3}, {4, 3}),
        faces(stream(), {1, 2, 3, 4, 1, 2, 3, 9}, {2, 4}, ElementType::int64),
        values(stream(), {0, 0.5, 0.25, NAN}, {4});
    start_view({"camera=z"}, {91, 91});
    draw({vertices.view(), values.view(), faces.view()});
    expect_same_pictures(0.005);
    EXPECT_EQ(stat<std::int64_t>(*engine, "skipped"), 1);
    EXPECT_EQ(probe_at({62, 30}, "position"), "8, 8, 0");
    EXPECT_EQ(probe_at({30, 62}, "position"), "0, 0, 0");
    EXPECT_EQ(probe_at({1, 1}, "position"), "");
}

TEST_P(MeshRenderers, AgreeWhenSmallerBoundsMakeEveryTriangleLarge) {
    std::vector<double> corners(3000, 0);
    for (std::size_t index = 0; index < corners.size(); ++index)
        corners[index] = static_cast<double>(index % 3 + (index < 2997 ? 0 : 3));
    // The last triangle lies in front of a thousand others.
    const TestArray vertices(stream(), {0, 0, 0, 8, 0, 0, 8, 8, 0, 0, 0, 1, 8, 0, 1, 0, 8, 1}, {6, 3}),
        faces(stream(), corners, {1000, 3}, ElementType::int32);
    start_view({"renderer=cuda", "camera=z", "bounds=-900,900,-900,900,-900,900"}, {48, 48});
    draw({vertices.view(), {}, faces.view()});
    set(*engine, "bounds", "0,8,0,8,0,1");
    const std::vector<uchar4> first = redraw();
    set(*engine, "renderer", "vbo");
    EXPECT_NEAR(double(count_of(first, first.front())), double(count_of(redraw(), first.front())), 30);
}

TEST_P(MeshRenderers, ComeToRestInAWindow) {
    const TestArray vertices(stream(), {0, 0, 0, 8, 0, 0, 8, 8, 0}, {3, 3}), faces(stream(), {0, 1, 2}, {1, 3});
    start_view({"renderer=cuda"}, {64, 48}, true);
    draw({vertices.view(), {}, faces.view()});
    EXPECT_FALSE(view().is_still());
    for (int frame = 0; frame < 5; ++frame) redraw();
    EXPECT_TRUE(view().is_still());
}

}  // namespace
}  // namespace warpglass
