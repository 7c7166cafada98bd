#include "layers/mesh/mesh_layer.hpp"

#include <gmock/gmock.h>

#include "core/input_error.hpp"
#include "support/view_test.hpp"

namespace warpglass {
namespace {

class MeshLayers : public ViewTest<ArrayKind::mesh, mesh_parameters> {
protected:
    const std::vector<double> corners{0, 0, 0, 8, 0, 0, 8, 8, 0, 0, 8, 0}, two_faces{0, 1, 2, 0, 2, 3};

    static std::ptrdiff_t covered(const std::vector<uchar4>& pixels) {
        return std::ssize(pixels) - count_of(pixels, to_pixel(background_colour()));
    }
};
ON_BOTH_BACKENDS(MeshLayers);

TEST_P(MeshLayers, DrawEveryRealTypeAlikeWithAnyStrides) {
    start_view({"renderer=cuda"}, {64, 48});
    const TestArray plain_vertices(stream(), corners, {4, 3}),
        plain_faces(stream(), two_faces, {2, 3}, ElementType::int32);
    const std::vector<uchar4> expected = draw({plain_vertices.view(), {}, plain_faces.view()});
    EXPECT_GT(covered(expected), 200);
    int turn = 0;
    for (const ElementType type : all_element_types()) {
        if (is_complex(type) || type == ElementType::boolean) continue;
        const TestArray vertices(stream(), corners, {4, 3}, type, all_strides[turn % 4]);
        const TestArray faces(stream(), two_faces, {2, 3}, type, all_strides[++turn % 4]);
        EXPECT_LE(difference(draw({vertices.view(), {}, faces.view()}), expected), 2) << name_of(type);
    }
}

TEST_P(MeshLayers, CountAndSkipIndicesOutOfRange) {
    const TestArray vertices(stream(), corners, {4, 3}), both(stream(), two_faces, {2, 3}, ElementType::int64);
    const TestArray broken(stream(), {0, 1, 2, 0, 2, 4, -1, 2, 3, 0, 4294967298.0, 3}, {4, 3}, ElementType::int64);
    start_view({"camera=z"}, {200, 190});
    const auto whole = double(covered(draw({vertices.view(), {}, both.view()})));
    EXPECT_NEAR(double(covered(draw({vertices.view(), {}, broken.view()}))) / whole, 0.5, 0.02);
    EXPECT_EQ(stat<std::int64_t>(*engine, "skipped"), 3);
    EXPECT_EQ(stat<std::int64_t>(*engine, "triangles"), 4);
    EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("outside 0 to 3")));
    EXPECT_THROW(view().show({vertices.view(), {}, both.view().with_axis_moved(0, 1)}), InputError);
}

TEST_P(MeshLayers, ColourByValueAndProbeTheNearestVertex) {
    const TestArray vertices(stream(), corners, {4, 3}), faces(stream(), two_faces, {2, 3}, ElementType::uint8);
    const TestArray values(stream(), {0, 0.25, 0.25, 0}, {4});
    start_view({"camera=z", "colour_map=grey"}, {91, 91});
    const std::vector<uchar4> pixels = draw({vertices.view(), values.view(), faces.view()});
    EXPECT_GT(pixels[45 * 91 + 65].x, pixels[45 * 91 + 25].x + 100);
    EXPECT_EQ(probe_at({65, 27}, "position"), "8, 8, 0");
    EXPECT_EQ(probe_at({65, 27}, "value"), "0.25");
    EXPECT_EQ(probe_at({1, 1}, "value"), "");
}

TEST_P(MeshLayers, DrawEdgesOnlyAlongEdges) {
    const TestArray vertices(stream(), corners, {4, 3}), faces(stream(), two_faces, {2, 3}, ElementType::int32);
    start_view({"camera=z"}, {91, 91});
    const std::vector<uchar4> plain = draw({vertices.view(), {}, faces.view()});
    set(*engine, "wireframe", "true");
    const std::vector<uchar4> wired = redraw();
    EXPECT_GT(difference(wired[45 * 91 + 45], plain[45 * 91 + 45]), 30);
    EXPECT_LE(difference(wired[35 * 91 + 35], plain[35 * 91 + 35]), 1);
}

}  // namespace
}  // namespace warpglass
