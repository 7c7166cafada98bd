#include "layers/points/points_layer.hpp"

#include <gmock/gmock.h>

#include "core/input_error.hpp"
#include "support/view_test.hpp"

namespace warpglass {
namespace {

class PointsLayers : public ViewTest<ArrayKind::points, points_parameters> {
protected:
    static constexpr Size square{91, 91};
    static constexpr std::size_t middle = 45 * 91 + 45;

    // The corners of a cube, and two points on the vertical through its middle.
    static std::vector<double> cube_and_pair() {
        std::vector<double> rows{50, 50, 20, 50, 50, 80};
        for (int corner = 0; corner < 8; ++corner)
            rows.insert(rows.end(), {100.0 * (corner & 1), 50.0 * (corner & 2), 25.0 * (corner & 4)});
        return rows;
    }
};
ON_BOTH_BACKENDS(PointsLayers);

TEST_P(PointsLayers, DrawEveryRealTypeAlikeWithAnyStrides) {
    for (const std::string style : {"spheres", "nearest", "density"}) {
        start_view({"style=" + style}, {64, 48});
        const TestArray plain(stream(), cube_and_pair(), {10, 3});
        const std::vector<uchar4> expected = draw({plain.view()});
        EXPECT_LE(count_of(expected, to_pixel(background_colour())), 64 * 48 - 8);
        int turn = 0;
        for (const ElementType type : all_element_types()) {
            if (is_complex(type) || type == ElementType::boolean) continue;
            const TestArray rows(stream(), cube_and_pair(), {10, 3}, type, all_strides[turn++ % 4]);
            EXPECT_LE(difference(draw({rows.view()}), expected), 2) << style << " " << name_of(type);
        }
    }
}

TEST_P(PointsLayers, ShowAndProbeTheNearerOfTwoPoints) {
    std::vector<double> colours(30, 128);
    colours[0] = colours[4] = 255;
    colours[1] = colours[2] = colours[3] = colours[5] = 0;
    const TestArray rows(stream(), cube_and_pair(), {10, 3}), rgb(stream(), colours, {10, 3}, ElementType::uint8);
    for (const std::string style : {"spheres", "nearest"}) {
        start_view({"style=" + style, "size=2", "camera=z"}, square);
        const uchar4 from_above = draw({rows.view(), rgb.view()})[middle];
        EXPECT_GT(from_above.y, from_above.x + 60) << style;
        EXPECT_EQ(probe_at({45.5F, 45.5F}, "position"), "50, 50, 80");
        set(*engine, "camera", "0,-89");
        const uchar4 from_below = redraw()[middle];
        EXPECT_GT(from_below.x, from_below.y + 60) << style;
        EXPECT_EQ(probe_at({45.5F, 45.5F}, "value"), "255, 0, 0");
    }
    start_view({"style=density", "camera=z"}, square);
    draw({rows.view()});
    EXPECT_EQ(probe_at({45.5F, 45.5F}, "count"), "2");
}

TEST_P(PointsLayers, KeepTheDensitysColourBarThroughAResize) {
    const TestArray rows(stream(), cube_and_pair(), {10, 3});
    start_view({"style=density"}, {480, 360});
    const std::vector<uchar4> expected = draw({rows.view()});
    start_view({"style=density"}, {500, 380});
    draw({rows.view()});
    engine->resize({480, 360});
    EXPECT_EQ(difference(redraw(), expected), 0);
}

TEST_P(PointsLayers, TellApartPlacesThatAFloatCouldNot) {
    const TestArray rows(stream(), {1e12, 1e12, 1e12 + 1, 1e12 + 1, 1e12 + 2, 1e12 + 2}, {3, 2}, ElementType::float64);
    start_view({}, square);
    draw({rows.view()});
    EXPECT_EQ(probe_at({45.5F, 45.5F}, "index"), "1");
    EXPECT_EQ(probe_at({45.5F + 91 / 2.16F, 45.5F - 91 / 2.16F}, "index"), "2");
}

TEST_P(PointsLayers, SkipAndCountPointsThatAreNotFinite) {
    std::vector<double> broken = cube_and_pair();
    broken.insert(broken.end(), {NAN, 1, 1, 1, 1, INFINITY});
    const TestArray clean(stream(), cube_and_pair(), {10, 3}), rows(stream(), broken, {12, 3});
    start_view({"style=nearest"}, square);
    const std::vector<uchar4> expected = draw({clean.view()});
    EXPECT_EQ(difference(draw({rows.view()}), expected), 0);
    EXPECT_EQ(stat<std::int64_t>(*engine, "points"), 12);
    EXPECT_EQ(stat<std::int64_t>(*engine, "not_finite"), 2);
    EXPECT_EQ((stat<std::array<double, 3>>(*engine, "max")), (std::array{100.0, 100.0, 100.0}));
    EXPECT_THAT(warnings, testing::Contains(testing::HasSubstr("there are 2 such coordinates")));
}

TEST_P(PointsLayers, RefuseWhatAreNotPointsAndKeepTheLast) {
    const TestArray rows(stream(), cube_and_pair(), {10, 3}), wide(stream(), cube_and_pair(), {6, 5});
    start_view();
    const std::vector<uchar4> before = draw({rows.view()});
    EXPECT_THROW(view().show({wide.view()}), InputError);
    EXPECT_THROW(view().show({rows.view(), wide.view().select(1, 0)}), InputError);
    EXPECT_EQ(difference(redraw(), before), 0);
}

TEST_P(PointsLayers, FrameTheirSubjectAtAnyShapeOfPicture) {
    const TestArray rows(stream(), cube_and_pair(), {10, 3});
    for (const Size size : {Size{400, 90}, Size{90, 400}}) {
        start_view({"style=density"}, size);
        EXPECT_EQ(count_of(draw({rows.view()}), to_pixel(background_colour())), size.area() - 10);
    }
}

TEST_P(PointsLayers, Circle) {
    const TestArray rows(stream(), cube_and_pair(), {10, 3});
    start_view({"camera=0,20", "turn=30"}, square);
    draw({rows.view()});
    EXPECT_FALSE(view().is_still());
    engine->frame(60);
    const std::vector<uchar4> after_a_second = redraw();
    start_view({"camera=30,20"}, square);
    EXPECT_LE(difference(draw({rows.view()}), after_a_second), 2);
    EXPECT_TRUE(view().is_still());
}

}  // namespace
}  // namespace warpglass
