#include "kernels/values/derived.hpp"

#include <algorithm>
#include <cmath>

#include "core/vec3.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass {
namespace {

// Of up to four axes, with 32-bit division, which is several times as quick as at_flat().
template <class Word>
struct GatherElement {
    ArrayView from;
    Word* to;

    WARPGLASS_HD void operator()(std::size_t index) const {
        auto rest = static_cast<std::uint32_t>(index);
        const std::byte* element = from.data;
        for (int axis = 3; axis >= 0; --axis) {
            if (axis >= from.rank) continue;
            const auto length = static_cast<std::uint32_t>(from.shape[axis]);
            element += rest % length * from.strides[axis];
            rest /= length;
        }
        to[index] = stored_at<Word>(element);
    }
};

template <class Word>
void gather_elements(const Stream& stream, const ArrayView& from, std::byte* to) {
    for_each(stream, static_cast<std::size_t>(from.count()), GatherElement<Word>{from, reinterpret_cast<Word*>(to)});
}

struct Subtract {
    ArrayView array, other;
    double* difference;

    WARPGLASS_HD void operator()(std::size_t index) const {
        const std::byte *first = array.at_flat(static_cast<std::int64_t>(index)),
                        *second = other.at_flat(static_cast<std::int64_t>(index));
        difference[index] = is_gap(array.type, first) || is_gap(other.type, second)
                                ? bits_as<double>(gap_double_bits)
                                : load_real<double>(array.type, first) - load_real<double>(other.type, second);
    }
};

// A run starts early enough that what came before it has no weight left.
struct SmoothRun {
    ArrayView samples;
    double weight;
    std::int64_t run, lead;
    double* smoothed;

    WARPGLASS_HD void operator()(std::size_t job) const {
        const std::int64_t columns = samples.shape[1], column = static_cast<std::int64_t>(job) % columns;
        const std::int64_t first = static_cast<std::int64_t>(job) / columns * run,
                           end = min(first + run, samples.shape[0]);
        double sum = 0, weights = 0;
        for (std::int64_t row = max(first - lead, std::int64_t{0}); row < end; ++row) {
            const auto value = load_scalar<double>(samples.type, samples.at(row, column));
            sum = sum * weight + (is_finite(value) ? value * (1 - weight) : 0);
            weights = weights * weight + (is_finite(value) ? 1 - weight : 0);
            if (row >= first)
                smoothed[row * columns + column] = is_finite(value) ? sum / weights : bits_as<double>(gap_double_bits);
        }
    }
};

}  // namespace

ArrayView DerivedArray::reserve(const Stream& stream, ElementType type, const ArrayShape& shape) {
    const std::size_t bytes = ArrayView::dense(nullptr, type, shape).count() * size_of(type);
    if (bytes > memory_.size()) {
        require_memory(stream.device(), bytes + bytes / 8);
        stream.synchronize();  // Kernels may still be reading the last result.
        memory_ = Array<std::byte>(stream, bytes + bytes / 8);
    }
    return ArrayView::dense(memory_.data(), type, shape, stream.device().index());
}

ArrayView DerivedArray::merge_first_axes(const Stream& stream, const ArrayView& array) {
    if (const std::optional<ArrayView> merged = array.with_first_axes_merged()) return *merged;
    if (array.rank > 4 || array.count() > UINT32_MAX || is_complex(array.type))
        throw Error("shape " + shape_text(array.lengths()) + " cannot be rearranged: make the array contiguous");
    const ArrayView dense = reserve(stream, array.type, array.lengths());
    switch (size_of(array.type)) {
        case 1: gather_elements<std::uint8_t>(stream, array, memory_.data()); break;
        case 2: gather_elements<std::uint16_t>(stream, array, memory_.data()); break;
        case 4: gather_elements<std::uint32_t>(stream, array, memory_.data()); break;
        default: gather_elements<std::uint64_t>(stream, array, memory_.data());
    }
    return dense.with_first_axes_merged().value();
}

ArrayView DerivedArray::subtract(const Stream& stream, const ArrayView& array, const ArrayView& other) {
    const ArrayView result =
        reserve(stream, is_complex(array.type) ? ElementType::complex128 : ElementType::float64, array.lengths());
    const auto reals = [](const ArrayView& of) {
        return of.rank == 0 ? of.with_new_axis(0).with_parts_apart() : of.with_parts_apart();
    };
    for_each(stream, static_cast<std::size_t>(reals(array).count()),
             Subtract{reals(array), reals(other), reinterpret_cast<double*>(memory_.data())});
    return result;
}

ArrayView DerivedArray::smooth(const Stream& stream, const ArrayView& columns, double weight) {
    constexpr double negligible = 1e-9;
    const ArrayView result = reserve(stream, ElementType::float64, columns.lengths());
    const auto lead = static_cast<std::int64_t>(std::ceil(std::log(negligible) / std::log(weight)));
    const std::int64_t run = std::max<std::int64_t>(stream.is_cuda() ? lead / 16 : 4 * lead, 64);
    for_each(stream, static_cast<std::size_t>(divide_up(columns.shape[0], run) * columns.shape[1]),
             SmoothRun{columns, weight, run, lead, reinterpret_cast<double*>(memory_.data())});
    return result;
}

}  // namespace warpglass
