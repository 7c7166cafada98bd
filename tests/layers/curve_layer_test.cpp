#include "layers/curve/curve_layer.hpp"

#include "core/input_error.hpp"
#include "support/view_test.hpp"

namespace warpglass {
namespace {

class CurveLayers : public ViewTest<ArrayKind::plot, curve_parameters> {
protected:
    static constexpr Size size{164, 100};  // Two columns at each side are margin.

    // The middle of the ink in a column, in pixels from the bottom.
    static double height_at(const std::vector<uchar4>& pixels, int x) {
        double ink = 0, moment = 0;
        for (int y = 0; y < size.height; ++y) {
            const int amount = difference(pixels[y * size.width + x], to_pixel(background_colour()));
            ink += amount;
            moment += amount * (size.height - y - 0.5);
        }
        return moment / ink;
    }
};
ON_BOTH_BACKENDS(CurveLayers);

TEST_P(CurveLayers, DrawALineWhereItBelongsInEveryTypeWithAnyStrides) {
    start_view({"low=0", "high=100"}, size);
    for (const ElementType type : all_element_types()) {
        if (type == ElementType::boolean) continue;
        for (const Strides strides : all_strides) {
            const TestArray samples(stream(), {10, 30, 50, 70, 90}, {5, 1}, type, strides);
            const std::vector<uchar4> pixels = draw({samples.view()});
            for (int x = 10; x < 155; x += 9)
                ASSERT_NEAR(height_at(pixels, x), 10 + (x + 0.5 - 2) / 2, 0.3) << name_of(type) << " at " << x;
        }
    }
}

TEST_P(CurveLayers, PlaceTheSamplesOfASeriesAtTheirSteps) {
    const std::vector<double> steps{1000, 1010, 1010, 1080};
    const TestArray samples(stream(), {10, 30, 90, 20}, {4, 1}), on_device(stream(), steps, {4}, ElementType::float64);
    start_view({"low=0", "high=100", "line_width=0.4"}, size);
    const Series series{steps, reinterpret_cast<const double*>(on_device.view().data), 4};
    const std::vector<uchar4> pixels = draw({.array = samples.view(), .series = series});
    EXPECT_NEAR(height_at(pixels, 12), 10 + (12.5 - 2), 0.4);
    EXPECT_NEAR(height_at(pixels, 102), 90 - (102.5 - 22) / 2, 0.4);
    EXPECT_EQ(probe_at({120, 50}, "index"), "1080");
}

TEST_P(CurveLayers, MakePowersStraightOnALogScale) {
    const TestArray samples(stream(), {1e-9, 1e-7, 1e-5, 1e-3, 1e-1}, {5, 1});
    start_view({"log=true", "low=1e-10", "high=1"}, size);
    EXPECT_NEAR(height_at(draw({samples.view()}), 102), 60.25, 0.3);
}

TEST_P(CurveLayers, KeepOneSpikeAmongAMillionSamplesAndZoomOntoIt) {
    std::vector<double> values(1'000'001, 10);
    values[503'000] = 90;
    values[100'000] = NAN;
    const TestArray samples(stream(), values, {std::ssize(values), 1});
    start_view({"low=0", "high=100"}, size);
    const std::vector<uchar4> pixels = draw({samples.view()});
    EXPECT_GT(difference(pixels[15 * size.width + 82], to_pixel(background_colour())), 40);
    EXPECT_NEAR(height_at(pixels, 120), 10, 0.3);
    EXPECT_EQ(stat<std::int64_t>(*engine, "not_finite"), 1);
    set(*engine, "camera", "502990,503010");
    EXPECT_EQ(probe_at({82, 50}, "index"), "503000");
    EXPECT_EQ(probe_at({82, 50}, "value"), "90");
}

TEST_P(CurveLayers, RefuseTooManyCurves) {
    start_view();
    EXPECT_THROW(view().show({TestArray(stream(), std::vector<double>(22), {2, 11}).view()}), InputError);
}

}  // namespace
}  // namespace warpglass
