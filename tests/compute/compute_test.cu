#include <cmath>
#include <numeric>

#include "compute/late_value.hpp"
#include "core/random.hpp"
#include "support/backend_test.hpp"
#include "warpglass/compute/array.hpp"
#include "warpglass/compute/for_each.hpp"
#include "warpglass/compute/half.hpp"

namespace warpglass {
namespace {

struct CountPixels {
    int* counts;
    int width;
    WARPGLASS_HD void operator()(int x, int y) const { counts[y * width + x] += 1; }
};

struct ToHalves {
    const float* values;
    Half* halves;
    WARPGLASS_HD void operator()(std::size_t index) const { halves[index] = to_half(values[index]); }
};

using Compute = BackendTest;
ON_BOTH_BACKENDS(Compute);

TEST_P(Compute, ArraysStartAsZerosAndTakeRanges) {
    Array<int> array(stream(), 5);
    array.upload(stream(), std::vector{7, 8}, 2);
    EXPECT_EQ(array.download(stream()), (std::vector{0, 0, 7, 8, 0}));
    EXPECT_THROW(array.download(stream(), 4, 2), UsageError);
}

TEST_P(Compute, TooLargeAnArrayIsRefusedAndLeavesTheDeviceUsable) {
    EXPECT_THROW(Array<char>(stream(), std::size_t{1} << 46), OutOfMemory);
    EXPECT_EQ(Array<int>(stream(), 1).download(stream()), std::vector{0});
}

TEST_P(Compute, ForEachVisitsEveryPixelOnce) {
    const Size size{67, 35};
    Array<int> counts(stream(), size.area());
    for_each(stream(), size, CountPixels{counts.data(), size.width});
    EXPECT_EQ(counts.download(stream()), std::vector(size.area(), 1));
}

TEST_P(Compute, HalvesRoundToNearestEven) {
    const std::vector<float> values{1.0F,     -2.0F,    65504.0F, 65520.0F,    0x1p-24F,   0x1p-25F,
                                    0x1p-14F, INFINITY, -0.0F,    0x1.002p+0F, 0x1.006p+0F};
    const std::vector<std::uint16_t> expected{0x3c00, 0xc000, 0x7bff, 0x7c00, 0x0001, 0x0000,
                                              0x0400, 0x7c00, 0x8000, 0x3c00, 0x3c02};
    const Array<float> input(stream(), values);
    Array<Half> output(stream(), values.size());
    for_each(stream(), values.size(), ToHalves{input.data(), output.data()});
    const std::vector<Half> halves = output.download(stream());
    for (std::size_t i = 0; i < values.size(); ++i) EXPECT_EQ(halves[i].bits, expected[i]) << values[i];
}

TEST_P(Compute, ALateValueArrivesOnceTheStreamHasRun) {
    const Array<int> result(stream(), std::vector{42});
    LateValue<int> late(stream().device());
    EXPECT_FALSE(late.latest());
    late.request(stream(), result.data());
    stream().synchronize();
    EXPECT_EQ(late.latest(), 42);
}

TEST_P(Compute, ALateValueIsCurrentOnlyIfItWasAskedForAfterTheLastChange) {
    const Array<int> results(stream(), std::vector{1, 2});
    LateValue<int> late(stream().device());
    EXPECT_TRUE(late.is_due());
    late.request(stream(), results.data());
    late.invalidate();
    stream().synchronize();
    EXPECT_EQ(late.latest(), 1);
    EXPECT_FALSE(late.is_current());
    ASSERT_TRUE(late.is_due());

    late.request(stream(), results.data() + 1);
    stream().synchronize();
    EXPECT_FALSE(late.is_current());
    EXPECT_EQ(late.latest(), 2);
    EXPECT_TRUE(late.is_current());
    EXPECT_FALSE(late.is_due());
}

TEST(Random, MatchesThePublishedSplitMix64Sequence) {
    EXPECT_EQ(random_bits(0, 0), 0xe220a8397b1dcdafULL);
    EXPECT_EQ(random_bits(0, 1), 0x6e789e6aa1b965f4ULL);
}

}  // namespace
}  // namespace warpglass
