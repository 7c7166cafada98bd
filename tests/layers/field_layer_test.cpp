#include "layers/field/field_layer.hpp"

#include <gmock/gmock.h>

#include <numbers>

#include "core/input_error.hpp"
#include "support/view_test.hpp"

namespace warpglass {
namespace {

std::vector<Parameter> plain_field_parameters() {
    return field_parameters({0, 1});
}

class FieldLayers : public ViewTest<ArrayKind::image, plain_field_parameters> {
protected:
    static uchar4 viridis(double place) { return to_pixel(map_colour(ColourMap::viridis, float(place))); }
    static std::vector<double> pattern(std::size_t count, int levels) {
        std::vector<double> values(count);
        for (std::size_t i = 0; i < count; ++i) values[i] = double(i * 37 % levels);
        return values;
    }
};
ON_BOTH_BACKENDS(FieldLayers);

TEST_P(FieldLayers, ColourEveryTypeWithAnyStrides) {
    for (const ElementType type : all_element_types()) {
        const int top = type == ElementType::boolean ? 1 : 100;
        start_view({"colour_map=viridis", "low=0", "high=" + std::to_string(top)}, {26, 14});
        const std::vector<double> values = pattern(std::size_t{13} * 7, top + 1);
        std::vector<uchar4> expected(Size{26, 14}.area());
        for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = viridis(values[i / 52 * 13 + i % 26 / 2] / top);
        for (const Strides strides : all_strides) {
            const TestArray array(stream(), values, {7, 13, 1}, type, strides);
            EXPECT_LE(difference(draw({array.view()}), expected), 2) << name_of(type) << ", strides " << int(strides);
        }
    }
}

TEST_P(FieldLayers, AverageAReducedFieldAndKeepOneNaNInSight) {
    start_view({"colour_map=viridis", "low=0", "high=100"}, {16, 8});
    std::vector<double> values(Size{128, 64}.area());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = i % 4 == 0 ? 100 : 0;
    const TestArray stripes(stream(), values, {64, 128, 1}, ElementType::float16, Strides::transposed);
    EXPECT_EQ(count_of(draw({stripes.view()}), viridis(0.25)), 16 * 8);
    values[30 * 128 + 77] = NAN;
    const TestArray broken(stream(), values, {64, 128, 1});
    EXPECT_EQ(difference(draw({broken.view()})[3 * 16 + 9], to_pixel(ColourScale::nan_colour())), 0);
}

TEST_P(FieldLayers, InterpolateARampExactly) {
    std::vector<double> ramp(8);
    for (std::size_t i = 0; i < ramp.size(); ++i) ramp[i] = double(i);
    const TestArray array(stream(), ramp, {1, 8, 1});
    for (const std::string sampling : {"bilinear", "bicubic"}) {
        start_view({"colour_map=viridis", "sampling=" + sampling}, {64, 8});
        const std::vector<uchar4> pixels = draw({array.view()});
        for (int x = 12; x < 52; ++x) EXPECT_LE(difference(pixels[x], viridis(((x + 0.5) / 8 - 0.5) / 7)), 2) << x;
    }
}

TEST_P(FieldLayers, MarkAndCountWhatIsNotFinite) {
    start_view({}, {3, 2});
    const TestArray array(stream(), {1, NAN, 3, INFINITY, 2, -INFINITY}, {2, 3, 1});
    const uchar4 nan = to_pixel(ColourScale::nan_colour()), infinite = to_pixel(ColourScale{}.infinity_colour());
    EXPECT_LE(difference(draw({array.view()}), {viridis(0), nan, viridis(1), infinite, viridis(0.5), infinite}), 2);
    EXPECT_EQ(stat<std::int64_t>(*engine, "not_finite"), 3);
    EXPECT_EQ(stat<double>(*engine, "sum"), 6);
    EXPECT_THAT(warnings, testing::ElementsAre(testing::HasSubstr("1 NaN and 2 infinite")));
}

TEST_P(FieldLayers, ScaleLogarithmicallyOrAroundZero) {
    start_view({"log=true"}, {3, 1});
    const TestArray powers(stream(), {1e-200, 1e-195, 1e-190}, {1, 3, 1}, ElementType::float64);
    EXPECT_LE(difference(draw({powers.view()}), {viridis(0), viridis(0.5), viridis(1)}), 2);

    start_view({"colour_map=diverging"}, {3, 1});
    const TestArray signs(stream(), {-1, 0, 4}, {1, 3, 1});
    const auto diverging = [](float place) { return to_pixel(map_colour(ColourMap::diverging, place)); };
    EXPECT_LE(difference(draw({signs.view()}), {diverging(0.375F), diverging(0.5F), diverging(1)}), 2);
}

TEST_P(FieldLayers, ShowEachPartOfAVector) {
    const TestArray vectors(stream(), {3, 4, -2, 0}, {1, 2, 2}, ElementType::int16, Strides::transposed);
    const std::pair<std::string, std::array<double, 2>> parts[]{
        {"magnitude", {5, 2}}, {"x", {3, -2}}, {"y", {4, 0}}, {"phase", {std::atan2(4, 3), std::numbers::pi}}};
    for (const auto& [part, values] : parts) {
        start_view({"vector=" + part, "colour_map=viridis", "low=-5", "high=5"}, {2, 1});
        EXPECT_LE(difference(draw({vectors.view()}), {viridis(values[0] / 10 + 0.5), viridis(values[1] / 10 + 0.5)}), 2)
            << part;
    }
    start_view({"vector=hue"}, {2, 1});
    const std::vector<uchar4> hues = draw({vectors.view()});
    EXPECT_GT(difference(hues[0], hues[1]), 60);
}

TEST_P(FieldLayers, ProbeTheExactValueFlatAndAsASurface) {
    std::vector<double> values(81, 1.7e15);
    values[2 * 9 + 6] += 1;
    const TestArray array(stream(), values, {9, 9, 1}, ElementType::int64, Strides::reversed);
    start_view({}, {90, 90});
    draw({array.view()});
    EXPECT_EQ(probe_at({65, 25}, "pixel"), "6, 2");
    EXPECT_EQ(probe_at({65, 25}, "value"), "1700000000000001");
    assign(*engine, {"view=surface", "relief=0.01"});
    set(*engine, "camera", "z");
    EXPECT_EQ(probe_at({45, 45}, "pixel"), "4, 4");
    EXPECT_EQ(probe_at({1, 1}, "pixel"), "");
}

TEST_P(FieldLayers, MeasureAlongTheRuler) {
    std::vector<double> values(100);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = double(i);
    const TestArray array(stream(), values, {10, 10, 1});
    start_view({"ruler=1,2,4,6"});
    draw({array.view()});
    EXPECT_EQ(stat<double>(*engine, "ruler_length"), 5);
    EXPECT_EQ(stat<double>(*engine, "ruler_min"), 21);
    EXPECT_EQ(stat<double>(*engine, "ruler_max"), 64);
}

TEST_P(FieldLayers, FollowAChangeOfShapeAndSurviveABadOne) {
    start_view({}, {8, 8}, true);
    const TestArray grey(stream(), pattern(12, 9), {3, 4, 1}),
        red(stream(), {255, 0, 0}, {1, 1, 3}, ElementType::uint8);
    draw({grey.view()});
    EXPECT_EQ(count_of(draw({red.view()}), {255, 0, 0, 255}), 64);
    EXPECT_THROW(view().show({grey.view().select(2, 0).select(0, 0)}), InputError);
    EXPECT_EQ(count_of(redraw(), {255, 0, 0, 255}), 64);
}

TEST_P(FieldLayers, PutTheLegendInThePicture) {
    const TestArray array(stream(), std::vector<double>{0, 0, 0, 1}, {2, 2, 1});
    start_view({"legend=false"}, {480, 270});
    EXPECT_EQ(count_of(draw({array.view()}), viridis(0.5)), 0);
    set(*engine, "legend", "true");
    const std::vector<uchar4> untitled = redraw();
    EXPECT_GT(count_of(untitled, viridis(0.5)), 0);
    set(*engine, "title", "Température");
    EXPECT_GT(difference(redraw(), untitled), 100);
}

}  // namespace
}  // namespace warpglass
