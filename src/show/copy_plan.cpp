#include "show/copy_plan.hpp"

#include <limits>
#include <numeric>

namespace warpglass::client {
namespace {

// A size that is known when compiling turns memcpy() into one move.
template <class Size>
std::byte* copy_runs(std::byte* to, const std::byte* from, std::int64_t count, std::int64_t stride, Size run_bytes) {
    for (std::int64_t i = 0; i < count; ++i, to += run_bytes) std::memcpy(to, from + i * stride, run_bytes);
    return to;
}

std::byte* copy_axis(const CopyPlan& plan, int axis, std::byte* to, const std::byte* from) {
    const std::int64_t length = plan.lengths[axis], stride = plan.strides[axis];
    if (axis > 0) {
        for (std::int64_t i = 0; i < length; ++i) to = copy_axis(plan, axis - 1, to, from + i * stride);
        return to;
    }
    if (plan.run_bytes == 4) return copy_runs(to, from, length, stride, std::integral_constant<std::size_t, 4>());
    if (plan.run_bytes == 8) return copy_runs(to, from, length, stride, std::integral_constant<std::size_t, 8>());
    return copy_runs(to, from, length, stride, plan.run_bytes);
}

}  // namespace

CopyPlan::CopyPlan(const warpglass_array& array)
    : source(static_cast<const std::byte*>(array.data)), bytes(size_of(type_of(array))), run_bytes(bytes) {
    packed.element_type = array.type;
    packed.rank = array.rank;
    std::int64_t given[protocol::max_rank]{};
    auto dense = static_cast<std::int64_t>(bytes);
    for (int axis = array.rank - 1; axis >= 0; dense *= array.shape[axis--])
        given[axis] = array.shape[axis] == 1 ? 0 : array.strides != nullptr ? array.strides[axis] : dense;

    // A repeated axis goes outermost, where it breaks no run.
    const auto distance = [&](int axis) {
        return std::pair(given[axis] == 0 ? std::numeric_limits<std::int64_t>::max() : std::abs(given[axis]), -axis);
    };
    std::array<int, protocol::max_rank> order{};
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, distance);

    for (const int axis : order) {
        if (axis >= array.rank) continue;
        const std::int64_t length = packed.shape[axis] = array.shape[axis];
        packed.strides[axis] = static_cast<std::int64_t>(bytes);
        bytes *= length;
        if (length == 1) continue;
        if (axes == 0 && given[axis] == static_cast<std::int64_t>(run_bytes)) {
            run_bytes *= length;
        } else if (axes > 0 && given[axis] == strides[axes - 1] * lengths[axes - 1]) {
            lengths[axes - 1] *= length;
        } else {
            lengths[axes] = length;
            strides[axes++] = given[axis];
        }
    }
}

std::pair<std::uintptr_t, std::uintptr_t> CopyPlan::extent() const {
    auto lowest = reinterpret_cast<std::uintptr_t>(source);
    std::uintptr_t highest = lowest + run_bytes - 1;
    for (int axis = 0; axis < axes; ++axis)
        (strides[axis] < 0 ? lowest : highest) += strides[axis] * (lengths[axis] - 1);
    return {lowest, highest};
}

void CopyPlan::copy_on_host(std::byte* slot) const {
    if (axes == 0) {
        std::memcpy(slot, source, bytes);
    } else {
        copy_axis(*this, axes - 1, slot, source);
    }
}

}  // namespace warpglass::client
