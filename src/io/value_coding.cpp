#include "io/value_coding.hpp"

#include <cfloat>

#include "core/in_pieces.hpp"
#include "core/input_error.hpp"
#include "io/byte_source.hpp"

namespace warpglass::io {
namespace {

// Files state a float32's marks as doubles or as text, with more digits than it has, or with fewer.
double nearest_float(double number) {
    if (std::abs(std::abs(number) / FLT_MAX - 1) < 1e-5) return std::copysign(FLT_MAX, number);
    return std::abs(number) > FLT_MAX ? number : static_cast<float>(number);
}

struct CodedArray {
    const HostArray& array;
    const ValueCoding& coding;

    double stored(std::size_t index) const {
        return load_real<double>(array.type, &array.bytes[index * size_of(array.type)]);
    }

    bool is_marked(double number) const {
        return number < coding.valid_min || number > coding.valid_max ||
               std::ranges::any_of(coding.missing,
                                   [&](double mark) { return mark == number || (is_nan(mark) && is_nan(number)); });
    }

    bool is_missing(std::size_t index) const {
        if (!coding.mask.empty() && coding.mask[index / coding.channels % coding.mask.size()] == std::byte{0})
            return true;
        if (!is_marked(stored(index))) return false;
        const std::size_t first = index - index % coding.channels;
        for (std::size_t each = first; each < first + coding.channels; ++each) {
            if (!is_marked(stored(each))) return false;
        }
        return true;
    }

    template <class Real>
    HostArray decode(ElementType type, Real gap, Progress& progress) const {
        HostArray result{type, array.shape, {}};
        append_pieces(result.bytes, array.view().count() * sizeof gap, progress, [&](std::size_t done, auto piece) {
            for (std::size_t at = 0, index = done / sizeof gap; at < piece.size(); at += sizeof gap, ++index) {
                const auto [factor, offset] =
                    coding.scales[coding.scales.size() == 1 ? 0 : index / coding.run % coding.scales.size()];
                const Real value = is_missing(index) ? gap : static_cast<Real>(stored(index) * factor + offset);
                std::memcpy(&piece[at], &value, sizeof value);
            }
        });
        return result;
    }
};

}  // namespace

HostArray decoded(HostArray array, ValueCoding coding, Progress& progress) {
    const bool has_marks =
        !coding.mask.empty() || !coding.missing.empty() || coding.valid_min > -INFINITY || coding.valid_max < INFINITY;
    if (!has_marks && !coding.is_scaled()) return array;
    if (is_complex(array.type))
        throw InputError("its complex values have a scale or a fill value, which is not supported");
    for (const auto [factor, offset] : coding.scales) {
        if (!std::isfinite(factor) || !std::isfinite(offset))
            throw InputError("the scale or the offset of its values is not a finite number");
    }
    if (array.type == ElementType::float32) {
        for (double& mark : coding.missing) mark = nearest_float(mark);
        for (double* end : {&coding.valid_min, &coding.valid_max}) *end = nearest_float(*end);
    }
    const CodedArray coded{array, coding};
    bool changes = coding.is_scaled() || !coding.are_marks_implied;
    in_pieces(progress, array.view().count(), 1 << 16, [&](std::size_t index, std::size_t end) {
        for (; !changes && index < end; ++index) changes = coded.is_missing(index);
    });
    if (!changes) return array;
    // Beside a large offset, floats could not tell neighbouring numbers apart.
    const auto is_fine = [](ValueCoding::Scale scale) {
        return std::abs(scale.offset) > 0x1p22 * std::abs(scale.factor);
    };
    return fits_float(array.type) && std::ranges::none_of(coding.scales, is_fine)
               ? coded.decode(ElementType::float32, bits_as<float>(gap_float_bits), progress)
               : coded.decode(ElementType::float64, bits_as<double>(gap_double_bits), progress);
}

}  // namespace warpglass::io
