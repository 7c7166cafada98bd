#include <numeric>
#include <random>

#include "kernels/values/colour_maps.hpp"
#include "kernels/values/queries.hpp"
#include "kernels/values/scanner.hpp"
#include "support/backend_test.hpp"
#include "support/test_array.hpp"

namespace warpglass {
namespace {

class Values : public BackendTest {
protected:
    ValueSummary scan(const std::vector<double>& values, ElementType type = ElementType::float32) {
        return ValueScanner(stream()).scan_now(TestArray(stream(), values, {std::ssize(values)}, type).view());
    }

    template <class Distribution>
    static std::vector<double> drawn(Distribution distribution, std::size_t count = 20000) {
        std::mt19937 random(11);
        std::vector<double> values(count);
        for (double& value : values) value = static_cast<float>(distribution(random));
        return values;
    }
};
ON_BOTH_BACKENDS(Values);

TEST_P(Values, AreSummarisedInEveryTypeAndWithAnyStrides) {
    for (const ElementType type : all_element_types()) {
        const bool is_mask = type == ElementType::boolean;
        const std::vector<double> values =
            drawn(std::uniform_int_distribution(is_mask ? 0 : 3, is_mask ? 1 : 120), 7 * 33 * 19);
        for (const Strides strides : all_strides) {
            SCOPED_TRACE(std::string(name_of(type)) + ", strides " + std::to_string(int(strides)));
            const ValueSummary summary =
                ValueScanner(stream()).scan_now(TestArray(stream(), values, {7, 33, 19}, type, strides).view());
            EXPECT_EQ(summary.finite, std::ssize(values));
            EXPECT_EQ(summary.extremes, (is_mask ? Interval{0, 1} : Interval{3, 120}));
            EXPECT_EQ(summary.usual, summary.extremes);
            EXPECT_EQ(summary.sum, std::accumulate(values.begin(), values.end(), 0.0));
        }
    }
}

TEST_P(Values, AreAllReadWhereverALongArrayStartsAndEnds) {
    std::vector<double> values(1'000'003);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = double(i % 1000);
    const TestArray array(stream(), values, {std::ssize(values)});
    for (const int first : {0, 1, 2, 3}) {
        const std::int64_t count = std::ssize(values) - 2 * std::int64_t{first};
        const ValueSummary summary = ValueScanner(stream()).scan_now(array.view().slice(0, first, count));
        EXPECT_EQ(summary.finite, count);
        EXPECT_EQ(summary.sum, std::accumulate(values.begin() + first, values.begin() + first + count, 0.0));
    }
}

TEST_P(Values, ThatAreNotFiniteAreCountedApart) {
    for (const ElementType type :
         {ElementType::float16, ElementType::bfloat16, ElementType::float32, ElementType::float64}) {
        const ValueSummary summary = scan({NAN, -2, INFINITY, 0.5, -INFINITY, 0, NAN, NAN}, type);
        EXPECT_EQ(summary.nan, 3);
        EXPECT_EQ(summary.infinite, 2);
        EXPECT_EQ(summary.extremes, (Interval{-2, 0.5}));
        EXPECT_EQ(summary.min_positive, 0.5);
        EXPECT_EQ(summary.mean(), -0.5);
    }
    EXPECT_EQ(scan({NAN, NAN}).finite, 0);
}

TEST_P(Values, KeepTheRangeOfDoubles) {
    EXPECT_EQ(scan({1e-300, 3e300}, ElementType::float64).extremes, (Interval{1e-300, 3e300}));
    EXPECT_EQ(scan({1.7e9 + 1, 1.7e9 + 3}, ElementType::int64).extremes, (Interval{1.7e9 + 1, 1.7e9 + 3}));
}

TEST_P(Values, ThatStandForNoDataAreLeftOutOfTheUsualRange) {
    for (const std::size_t every : {3, 50, 19000}) {
        for (const double fill : {-9999.0, 1e30}) {
            std::vector<double> values = drawn(std::uniform_real_distribution(1.0, 3.0));
            std::int64_t filled = 0;
            for (std::size_t i = 1; i < values.size(); i += every, ++filled) values[i] = fill;
            const ValueSummary summary = scan(values);
            EXPECT_NEAR(summary.usual.low, 1, 0.01) << every << " " << fill;
            EXPECT_NEAR(summary.usual.high, 3, 0.01) << every << " " << fill;
            EXPECT_EQ(fill < 0 ? summary.below_usual : summary.above_usual, filled);
        }
    }
}

TEST_P(Values, ThatPadACtScanAreLeftOutHoweverDenseItsBones) {
    for (const double padding : {-2000.0, -3024.0}) {
        for (const double noise : {0.0, 1.0}) {
            std::vector<double> values = drawn(std::uniform_int_distribution(0, 20));
            for (std::size_t i = 0; i < values.size(); ++i) {
                const double matter = i % 20 == 1 ? 3000 : i % 20 == 2 ? 40 : -1000;
                values[i] = i % 4 == 0 ? padding : matter + noise * values[i];
            }
            const ValueSummary summary = scan(values, ElementType::int16);
            EXPECT_EQ(summary.usual, (Interval{-1000, 3000 + 20 * noise})) << padding << " " << noise;
            EXPECT_EQ(summary.below_usual, 5000);
        }
    }
}

TEST_P(Values, OfALargePlateauAreNoOutliers) {
    for (const double plateau : {100.0, 0.0, -273.0}) {
        std::vector<double> values = drawn(std::uniform_real_distribution(20.0, 21.0));
        std::fill_n(values.begin(), 4000, plateau);
        const ValueSummary summary = scan(values);
        EXPECT_EQ(summary.usual, summary.extremes) << plateau;
    }
}

TEST_P(Values, ThatAreMaskedAreCountedApartFromNaN) {
    std::vector<double> values = drawn(std::uniform_real_distribution(1.0, 3.0));
    std::fill_n(values.begin() + 50, 3000, bits_as<double>(gap_double_bits));
    values[60] = NAN;
    for (const ElementType type : {ElementType::float32, ElementType::float64}) {
        const ValueSummary summary = scan(values, type);
        EXPECT_EQ(std::tuple(summary.finite, summary.nan, summary.gaps), std::tuple(17000, 1, 2999));
    }
}

TEST_P(Values, InALongTailOrASparseMaskAreNoOutliers) {
    for (const std::vector<double>& values :
         {drawn(std::normal_distribution(0.0, 1.0)), drawn(std::lognormal_distribution(0.0, 2.0)),
          drawn(std::exponential_distribution(1.0)), drawn(std::bernoulli_distribution(0.001))}) {
        const ValueSummary summary = scan(values);
        EXPECT_EQ(summary.usual, summary.extremes);
    }
}

TEST_P(Values, FallInTheirBins) {
    std::vector<double> values{NAN, -5, 500};
    for (int bin = 0; bin < ValueCounts::bins; ++bin) values.insert(values.end(), bin % 5, bin + 0.5);
    const TestArray array(stream(), values, {std::ssize(values)}, ElementType::float64, Strides::padded);
    const Scalars series(array.view());
    HistogramQuery query(stream());
    query.request({&series, 1}, {0, ValueCounts::bins}, false);
    stream().synchronize();
    const ValueCounts counts = query.latest().value_or(ValueCounts{});
    for (int bin = 0; bin < ValueCounts::bins; ++bin)
        EXPECT_EQ(counts.of[0][bin], bin % 5 + int(bin == 0 || bin == ValueCounts::bins - 1));
}

// The colours at 0, 0.5 and 1 are those of Matplotlib's tables.
TEST(ColourMaps, MatchThePublishedOnes) {
    const std::pair<ColourMap, std::array<Vec3, 3>> published[]{
        {ColourMap::viridis, {{{68, 1, 84}, {33, 145, 140}, {253, 231, 37}}}},
        {ColourMap::magma, {{{0, 0, 4}, {183, 55, 121}, {252, 253, 191}}}},
        {ColourMap::turbo, {{{48, 18, 59}, {164, 252, 60}, {122, 4, 3}}}}};
    for (const auto& [map, colours] : published) {
        for (int i = 0; i < 3; ++i) EXPECT_LT(length(map_colour(map, float(i) / 2) * 255 - colours.at(i)), 4);
    }
    EXPECT_LT(length(map_colour(ColourMap::cyclic, 0) - map_colour(ColourMap::cyclic, 1)), 0.01);
}

}  // namespace
}  // namespace warpglass
