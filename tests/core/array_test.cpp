#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "core/array_kind.hpp"
#include "core/input_error.hpp"

namespace warpglass {
namespace {

std::vector<int> elements_of(const ArrayView& array) {
    std::vector<int> elements(array.count());
    for (std::size_t i = 0; i < elements.size(); ++i) elements[i] = stored_at<int>(array.at_flat(std::int64_t(i)));
    return elements;
}

class Arrays : public testing::Test {
protected:
    Arrays() { std::iota(numbers_.begin(), numbers_.end(), 0); }

    ArrayView counting(const ArrayShape& shape, ElementType type = ElementType::int32) const {
        return ArrayView::dense(numbers_.data(), type, shape);
    }

private:
    std::vector<int> numbers_ = std::vector<int>(4096);
};

TEST_F(Arrays, SliceAndSelectAsNumPyDoes) {
    const ArrayView array = counting({2, 3, 4});
    EXPECT_EQ(elements_of(array.select(1, 2)), (std::vector{8, 9, 10, 11, 20, 21, 22, 23}));
    EXPECT_EQ(elements_of(array.select(0, 1).slice(1, 3, 2, -2)), (std::vector{15, 13, 19, 17, 23, 21}));
    EXPECT_EQ(elements_of(array.with_axis_moved(0, 2).select(0, 0).slice(0, 0, 2)), (std::vector{0, 12, 1, 13}));
    EXPECT_EQ(array.with_new_axis(1).lengths(), (ArrayShape{2, 1, 3, 4}));
    EXPECT_EQ(array.with_new_axis(1).squeezed().lengths(), array.lengths());
    EXPECT_THROW(array.select(3, 0), UsageError);
    EXPECT_THROW(array.select(0, 2), UsageError);
    EXPECT_THROW(array.slice(2, 1, 3, 2), UsageError);
}

TEST_F(Arrays, KeepTheirElementsInMemoryOrder) {
    std::mt19937 random(7);
    for (int trial = 0; trial < 200; ++trial) {
        ArrayView array = counting({5, 4, 7, 6});
        for (int change = 0; change < 3; ++change) {
            const int axis = int(random() % 4);
            const std::int64_t length = array.shape[axis];
            if (random() % 2 == 0) array = array.slice(axis, length - 1, length, -1);
            if (random() % 3 == 0) array = array.slice(axis, 0, (length + 1) / 2, 2);
            array = array.with_axis_moved(axis, int(random() % 4));
        }
        std::vector<int> sorted = elements_of(array);
        std::ranges::sort(sorted);
        ASSERT_EQ(elements_of(array.in_memory_order()), sorted);
    }
    EXPECT_EQ(counting({3, 4, 5}).with_axis_moved(0, 2).in_memory_order().rank, 1);
}

TEST_F(Arrays, AreRefusedWhereAKernelCouldNotReadThem) {
    ArrayView misaligned = counting({4});
    misaligned.strides[0] = 6;
    EXPECT_THROW(misaligned.require_readable_on(-1), InputError);
    EXPECT_THROW(counting({4, 0}).require_readable_on(-1), InputError);
    EXPECT_THROW(counting({4}).require_readable_on(0), InputError);
    EXPECT_THROW(counting(ArrayShape(9, 1)), InputError);
}

TEST_F(Arrays, MeanWhatTheirShapesSay) {
    struct Case {
        ArrayShape given;
        ArrayKind kind;
        ArrayShape laid_out;
        int sliders = 0;
        ElementType type = ElementType::float32;
    };
    using Kind = ArrayKind;
    const std::vector<Case> cases{{{}, Kind::plot, {1, 1}},
                                  {{1, 50, 1}, Kind::plot, {50, 1}},
                                  {{5, 2}, Kind::points, {5, 2}},
                                  {{1, 500, 3}, Kind::points, {500, 3}},
                                  {{4, 3}, Kind::image, {4, 3, 1}},
                                  {{30, 40}, Kind::image, {30, 40, 1}},
                                  {{8, 9, 4}, Kind::image, {8, 9, 4}},
                                  {{3, 8, 9}, Kind::image, {8, 9, 3}},
                                  {{2, 8, 9}, Kind::image, {8, 9, 2}},
                                  {{8, 9}, Kind::image, {8, 9, 1}, 0, ElementType::complex64},
                                  {{5, 8, 9}, Kind::volume, {5, 8, 9}},
                                  {{6, 3, 8, 9}, Kind::image, {6, 8, 9, 3}, 1},
                                  {{2, 3, 5, 8, 9}, Kind::volume, {2, 3, 5, 8, 9}, 2}};
    for (const Case& known : cases) {
        SCOPED_TRACE(shape_text(known.given));
        EXPECT_EQ(usual_kind(known.given, known.type), known.kind);
        const ArrayLayout layout = lay_out(counting(known.given, known.type), known.kind);
        EXPECT_EQ(layout.array.lengths(), known.laid_out);
        EXPECT_EQ(layout.leading_axes, known.sliders);
    }
    EXPECT_EQ(other_likely_kinds({3, 8, 9}, ElementType::float32), std::vector{Kind::volume});
    EXPECT_TRUE(other_likely_kinds({30, 40}, ElementType::float32).empty());
    EXPECT_THROW(lay_out(counting({30, 40}), Kind::points), InputError);
}

TEST(Elements, OfHalfPrecisionFollowTheStandard) {
    for (std::uint32_t bits = 0; bits < 0x10000; ++bits) {
        const int exponent = int(bits >> 10 & 31), fraction = int(bits & 1023);
        const float value = from_half(std::uint16_t(bits));
        if (exponent == 31) {
            ASSERT_TRUE(fraction == 0 ? std::isinf(value) : std::isnan(value));
            continue;
        }
        const double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
        ASSERT_EQ(value, bits >> 15 != 0 ? -size : size);
    }
}

TEST(Elements, ArePrintedWithEveryDigit) {
    const auto text = [](ElementType type, auto value) {
        return element_text(type, reinterpret_cast<const std::byte*>(&value));
    };
    EXPECT_EQ(text(ElementType::uint64, UINT64_MAX), "18446744073709551615");
    EXPECT_EQ(text(ElementType::int8, std::int8_t{-3}), "-3");
    EXPECT_EQ(text(ElementType::float32, 0.1F), "0.1");
    EXPECT_EQ(text(ElementType::complex64, std::array{1.0F, -2.0F}), "1-2i");
}

}  // namespace
}  // namespace warpglass
