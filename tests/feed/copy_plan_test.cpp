#include "show/copy_plan.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "feed/message_parser.hpp"
#include "support/test_program.hpp"

namespace warpglass {
namespace {

// What the driver does with a box, and what it demands of one.
void copy_box(const client::cuda::BoxCopy& box) {
    for (const auto& side : {box.from, box.to}) {
        ASSERT_GE(side.pitch, box.width);
        ASSERT_GE(side.height, box.height);
    }
    for (std::size_t slice = 0; slice < box.depth; ++slice) {
        for (std::size_t row = 0; row < box.height; ++row) {
            const auto at = [&](const auto& side) {
                return reinterpret_cast<void*>(side.address + (slice * side.height + row) * side.pitch);
            };
            std::memcpy(at(box.to), at(box.from), box.width);
        }
    }
}

// A slice with steps of any sign, repeated elements and axes in any order.
ArrayView random_view_of(ArrayView view, std::mt19937& random) {
    for (int axis = 0; axis < view.rank; ++axis) {
        const std::int64_t length = view.shape[axis];
        switch (random() % 6) {
            case 0: view = view.slice(axis, length - 1, length, -1); break;
            case 1: view = view.slice(axis, length / 2, (length - length / 2 + 1) / 2, 2); break;
            case 2: view.strides[axis] = 0; break;
            default: break;
        }
    }
    return view.with_axis_moved(static_cast<int>(random() % view.rank), static_cast<int>(random() % view.rank));
}

TEST(CopyPlan, PacksAnyLayoutOnTheHostAndAsBoxes) {
    std::mt19937 random(14);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    for (int round = 0; round < 2000; ++round) {
        const auto type = static_cast<ElementType>(random() % element_type_count);
        ArrayShape shape(1 + random() % 5);
        for (std::int64_t& length : shape) length = static_cast<std::int64_t>(1 + random() % 5);
        std::vector<std::byte> bytes(ArrayView::dense(nullptr, type, shape).count() * size_of(type));
        for (std::byte& byte : bytes) byte = static_cast<std::byte>(random());
        const ArrayView view = random_view_of(ArrayView::dense(bytes.data(), type, shape), random);

        for (const bool is_for_gpu : {false, true}) {
            const client::CopyPlan plan(shown(view), is_for_gpu);
            EXPECT_GE(plan.source, bytes.data());
            EXPECT_LT(plan.last_byte(), bytes.data() + bytes.size());
            std::vector<std::byte> slot(plan.bytes);
            is_for_gpu ? plan.for_each_box(reinterpret_cast<std::uintptr_t>(slot.data()), copy_box)
                       : plan.copy_on_host(slot.data());
            const ArrayView packed = view_of(plan.packed, slot.data(), -1);
            for (std::int64_t i = 0; i < view.count(); ++i)
                ASSERT_EQ(std::memcmp(packed.at_flat(i), view.at_flat(i), size_of(type)), 0) << round;
        }
    }
}

std::string refusal_of(const ArrayShape& shape, const warpglass_options& options = {}) try {
    const float element = 0;
    const warpglass_array array{&element, WARPGLASS_FLOAT32, static_cast<int>(shape.size()), shape.data(), {}, {}, {}};
    const client::Request request("u", &array, &options);
    return "";
} catch (const std::invalid_argument& error) {
    return error.what();
}

TEST(ShowRequest, ARefusalNamesTheShapeAndWhatWouldWork) {
    warpglass_options as_points{};
    as_points.kind = "points";
    EXPECT_EQ(refusal_of({100, 3}, as_points), "");
    EXPECT_NE(refusal_of({100, 9}, as_points).find("(100, 9) is not that of positions: use"), std::string::npos);
    EXPECT_EQ(refusal_of({0, 3}), "");
    EXPECT_NE(refusal_of({-1, 3}).find("(-1, 3) has a negative length"), std::string::npos);
    EXPECT_NE(refusal_of(ArrayShape(9, 1)).find("9 axes"), std::string::npos);
}

}  // namespace
}  // namespace warpglass
