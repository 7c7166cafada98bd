#include "show/copy_plan.hpp"

#include <numeric>

namespace warpglass::client {
namespace {

// An H200 copies a run of up to this many bytes in the same time, whatever its length.
constexpr std::int64_t short_run_bytes = 256;
constexpr std::int64_t most_bytes_for_each_wanted = 4;
constexpr std::int64_t max_pitch = INT32_MAX;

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

// The axes that a box takes as its rows and its slices; -1 for none.
struct BoxAxes {
    int rows = -1, slices = -1;
};

// Those that leave the fewest boxes. Rows must not overlap, and slices lie a whole number of rows apart.
BoxAxes box_axes(const CopyPlan& plan) {
    BoxAxes best;
    std::int64_t most_runs = 1;
    for (int rows = 0; rows < plan.axes; ++rows) {
        const std::int64_t pitch = plan.strides[rows];
        if (pitch < static_cast<std::int64_t>(plan.run_bytes) || pitch > max_pitch) continue;
        for (int slices = rows; slices < plan.axes; ++slices) {
            const bool is_flat = slices == rows;
            if (!is_flat && (plan.strides[slices] % pitch != 0 || plan.strides[slices] / pitch < plan.lengths[rows]))
                continue;
            const std::int64_t runs = plan.lengths[rows] * (is_flat ? 1 : plan.lengths[slices]);
            if (runs <= most_runs) continue;
            most_runs = runs;
            best = {rows, is_flat ? -1 : slices};
        }
    }
    return best;
}

}  // namespace

protocol::Array outline_of(const warpglass_array& array) {
    protocol::Array outline{.is_given = 1, .element_type = static_cast<std::uint32_t>(array.type), .rank = array.rank};
    std::copy_n(array.shape, array.rank, outline.shape);
    return outline;
}

CopyPlan::CopyPlan(const warpglass_array& array, bool is_for_gpu)
    : source(static_cast<const std::byte*>(array.data)),
      bytes(size_of(type_of(array))),
      run_bytes(bytes),
      packed(outline_of(array)) {
    const auto element_bytes = static_cast<std::int64_t>(bytes);
    std::int64_t given[protocol::max_rank]{};
    std::array<int, protocol::max_rank> order{};
    int moving_axes = 0;
    std::int64_t dense = element_bytes;
    for (int axis = array.rank - 1; axis >= 0; dense *= array.shape[axis--]) {
        given[axis] = array.strides != nullptr ? array.strides[axis] : dense;
        if (array.shape[axis] == 1 || given[axis] == 0) continue;
        int place = moving_axes++;
        for (; place > 0 && std::abs(given[order[place - 1]]) > std::abs(given[axis]); --place)
            order[place] = order[place - 1];
        order[place] = axis;
    }

    std::int64_t wanted_bytes = element_bytes;
    for (const int axis : std::span(order).first(moving_axes)) {
        const std::int64_t length = array.shape[axis], stride = std::abs(given[axis]);
        const auto run = static_cast<std::int64_t>(run_bytes);
        const std::int64_t longer_run = run + stride * (length - 1);
        wanted_bytes *= length;
        const bool has_small_gaps =
            is_for_gpu && run < short_run_bytes && longer_run <= most_bytes_for_each_wanted * wanted_bytes;
        std::int64_t packed_stride = stride;
        if (axes == 0 && stride % element_bytes == 0 && (stride <= run || has_small_gaps)) {
            bytes = run_bytes = longer_run;
        } else {
            packed_stride = static_cast<std::int64_t>(bytes);
            bytes *= length;
            if (axes > 0 && stride == strides[axes - 1] * lengths[axes - 1]) {
                lengths[axes - 1] *= length;
            } else {
                lengths[axes] = length;
                strides[axes++] = stride;
            }
        }
        packed.strides[axis] = given[axis] < 0 ? -packed_stride : packed_stride;
        if (given[axis] > 0) continue;
        source -= stride * (length - 1);
        packed.offset += packed_stride * (length - 1);
    }
}

const std::byte* CopyPlan::last_byte() const {
    const std::byte* last = source + run_bytes - 1;
    for (int axis = 0; axis < axes; ++axis) last += strides[axis] * (lengths[axis] - 1);
    return last;
}

void CopyPlan::copy_on_host(std::byte* slot) const {
    if (axes == 0) {
        std::memcpy(slot, source, bytes);
    } else {
        copy_axis(*this, axes - 1, slot, source);
    }
}

void CopyPlan::for_each_box(cuda::Address slot, const std::function<void(const cuda::BoxCopy&)>& copy) const {
    std::size_t slot_strides[protocol::max_rank]{};
    std::exclusive_scan(lengths, lengths + axes, slot_strides, run_bytes, std::multiplies());
    const auto [rows, slices] = box_axes(*this);
    cuda::BoxCopy box{.from = {}, .to = {}, .width = run_bytes, .height = 1, .depth = 1};
    box.from.pitch = box.to.pitch = run_bytes;
    if (rows >= 0) {
        box.height = lengths[rows];
        box.from.pitch = strides[rows];
        box.to.pitch = slot_strides[rows];
    }
    box.from.height = box.to.height = box.height;
    if (slices >= 0) {
        box.depth = lengths[slices];
        box.from.height = strides[slices] / box.from.pitch;
        box.to.height = slot_strides[slices] / box.to.pitch;
    }
    for (std::size_t index = 0; index < runs() / (box.height * box.depth); ++index) {
        box.from.address = reinterpret_cast<std::uintptr_t>(source);
        box.to.address = slot;
        std::size_t rest = index;
        for (int axis = 0; axis < axes; ++axis) {
            if (axis == rows || axis == slices) continue;
            box.from.address += rest % lengths[axis] * strides[axis];
            box.to.address += rest % lengths[axis] * slot_strides[axis];
            rest /= lengths[axis];
        }
        copy(box);
    }
}

}  // namespace warpglass::client
