#include "show/copy_plan.hpp"

#include <gtest/gtest.h>

#include <numeric>
#include <random>

#include "feed/message_parser.hpp"
#include "show/gather_kernel.hpp"
#include "show/pace.hpp"
#include "support/test_program.hpp"

namespace warpglass {
namespace {

// What the kernel does with its arguments, with the alignment that a GPU demands.
void gather_on_host(const client::GatherArguments& arguments, const std::byte* first, std::byte* slot) {
    for (std::uint64_t word = 0; word < arguments.words; ++word) {
        std::int64_t offset = 0;
        for (std::uint64_t axis = 0, rest = word; axis < arguments.axes; rest /= arguments.lengths[axis++])
            offset += static_cast<std::int64_t>(rest % arguments.lengths[axis]) * arguments.strides[axis];
        ASSERT_EQ((arguments.from + offset) % arguments.word_bytes, 0);
        std::memcpy(slot + word * arguments.word_bytes, first + offset, arguments.word_bytes);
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

TEST(CopyPlan, PacksAnyLayoutOnTheHostAndInTheKernel) {
    std::mt19937 random(14);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    for (int round = 0; round < 2000; ++round) {
        const auto type = static_cast<ElementType>(random() % element_type_count);
        ArrayShape shape(1 + random() % 5);
        for (std::int64_t& length : shape) length = static_cast<std::int64_t>(1 + random() % 5);
        std::vector<std::byte> bytes(ArrayView::dense(nullptr, type, shape).count() * size_of(type));
        for (std::byte& byte : bytes) byte = static_cast<std::byte>(random());
        const ArrayView view = random_view_of(ArrayView::dense(bytes.data(), type, shape), random);

        const client::CopyPlan plan(shown(view));
        EXPECT_GE(plan.extent().first, reinterpret_cast<std::uintptr_t>(bytes.data()));
        EXPECT_LT(plan.extent().second, reinterpret_cast<std::uintptr_t>(bytes.data() + bytes.size()));
        std::vector<std::byte> slot(plan.bytes), gathered(plan.bytes);
        plan.copy_on_host(slot.data());
        const ArrayView packed = view_of(plan.packed, slot.data(), -1);
        for (std::int64_t i = 0; i < view.count(); ++i)
            ASSERT_EQ(std::memcmp(packed.at_flat(i), view.at_flat(i), size_of(type)), 0) << round;
        gather_on_host({plan, 0}, view.data, gathered.data());
        ASSERT_EQ(gathered, slot) << round;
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
    EXPECT_NE(refusal_of({0, 3}).find("(0, 3) has no elements"), std::string::npos);
    EXPECT_NE(refusal_of({1LL << 40, 1LL << 40}).find("more than 64 GiB"), std::string::npos);
    EXPECT_NE(refusal_of(ArrayShape(9, 1)).find("9 axes"), std::string::npos);
}

TEST(Pace, KeepsCopiesAndFramesWithinTheShare) {
    client::Pace pace;
    pace.share = 0.05;
    pace.copy_cost = 0.001;
    pace.draw_cost = 0.004;
    client::Allowance allowance;
    allowance.use(pace.tick(100));
    int copies = 0;
    for (int call = 0; call < 10'000; ++call) {
        const std::uint64_t tick = pace.tick(100 + call * 0.001);
        if (!allowance.has_any(tick)) continue;
        allowance.use(tick);
        ++copies;
    }
    EXPECT_NEAR(copies, 100, client::Allowance::most_saved);  // Ten seconds have room for 100 frames of 5 ms.
}

}  // namespace
}  // namespace warpglass
