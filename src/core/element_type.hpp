// The kinds of number that an array may hold, and how kernels read them.
#pragma once

#include <cmath>
#include <cstring>
#include <string>
#include <string_view>

#include "warpglass/compute/types.hpp"

// For a large function that kernels call from many places, where inlining would only lengthen the build.
#ifdef __CUDACC__
#define WARPGLASS_OUT_OF_LINE __host__ __device__ __noinline__
#else
#define WARPGLASS_OUT_OF_LINE
#endif

namespace warpglass {

enum class ElementType : std::uint8_t {
    uint8,
    int8,
    uint16,
    int16,
    uint32,
    int32,
    uint64,
    int64,
    float16,
    float32,
    float64,
    bfloat16,
    boolean,
    complex64,
    complex128
};

inline constexpr int element_type_count = static_cast<int>(ElementType::complex128) + 1;

// As NumPy spells it: "float32".
std::string_view name_of(ElementType type);

constexpr std::size_t size_of(ElementType type) {
    constexpr std::size_t sizes[element_type_count]{1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8, 2, 1, 8, 16};
    return sizes[static_cast<int>(type)];
}

WARPGLASS_HD constexpr bool is_complex(ElementType type) {
    return type == ElementType::complex64 || type == ElementType::complex128;
}

// The type of a complex number's two parts. Any other type is its own.
WARPGLASS_HD constexpr ElementType part_type(ElementType type) {
    if (!is_complex(type)) return type;
    return type == ElementType::complex64 ? ElementType::float32 : ElementType::float64;
}

constexpr bool is_integer(ElementType type) {
    return type <= ElementType::int64 || type == ElementType::boolean;
}

// A float holds each of its values exactly.
WARPGLASS_HD constexpr bool fits_float(ElementType type) {
    return type != ElementType::float64 && type != ElementType::complex128 &&
           (type < ElementType::uint32 || type > ElementType::int64);
}

// Every digit of one element in host memory: "-3", "0.1", "nan", "1+2i".
std::string element_text(ElementType type, const std::byte* element);

// std::bit_cast is not available in the kernels of CUDA 12.0.
template <class To, class From>
WARPGLASS_HD To bits_as(From from) {
    static_assert(sizeof(To) == sizeof(From));
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

WARPGLASS_HD float from_half(std::uint16_t bits) {
#ifdef __CUDA_ARCH__
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
#else
    // Moved into a float's fields, the number is too small by the difference between the two exponents' biases.
    const std::uint32_t fields = (bits & 0x7fffU) << 13;
    const bool is_special = (bits & 0x7c00U) == 0x7c00U;
    const float magnitude = is_special ? bits_as<float>(fields | 0x7f800000U) : bits_as<float>(fields) * 0x1p112F;
    return (bits & 0x8000U) != 0 ? -magnitude : magnitude;
#endif
}

// False for NaN too.
template <class Real>
WARPGLASS_HD bool is_finite(Real value) {
    return std::abs(value) < static_cast<Real>(INFINITY);
}

template <class Real>
WARPGLASS_HD bool is_nan(Real value) {
    return value != value;
}

// The length of a pair. It is NaN if either part is, which hypot() does not promise.
template <class Real>
WARPGLASS_HD Real magnitude_of(Real a, Real b) {
    return is_nan(a) || is_nan(b) ? a + b : std::hypot(a, b);
}

template <class T>
WARPGLASS_HD T stored_at(const std::byte* element) {
#ifdef __CUDA_ARCH__
    return *reinterpret_cast<const T*>(element);  // memcpy() would load it a byte at a time
#else
    T value;
    std::memcpy(&value, element, sizeof value);
    return value;
#endif
}

// One aligned element that is not complex, as a float or a double. All of a warp takes the same branch.
template <class Real>
WARPGLASS_HD Real load_real(ElementType type, const std::byte* element) {
    switch (type) {
        case ElementType::uint8: return static_cast<Real>(stored_at<std::uint8_t>(element));
        case ElementType::int8: return static_cast<Real>(stored_at<std::int8_t>(element));
        case ElementType::uint16: return static_cast<Real>(stored_at<std::uint16_t>(element));
        case ElementType::int16: return static_cast<Real>(stored_at<std::int16_t>(element));
        case ElementType::uint32: return static_cast<Real>(stored_at<std::uint32_t>(element));
        case ElementType::int32: return static_cast<Real>(stored_at<std::int32_t>(element));
        case ElementType::uint64: return static_cast<Real>(stored_at<std::uint64_t>(element));
        case ElementType::int64: return static_cast<Real>(stored_at<std::int64_t>(element));
        case ElementType::float16: return from_half(stored_at<std::uint16_t>(element));
        case ElementType::float64: return static_cast<Real>(stored_at<double>(element));
        case ElementType::bfloat16: return bits_as<float>(std::uint32_t{stored_at<std::uint16_t>(element)} << 16);
        case ElementType::boolean: return stored_at<std::uint8_t>(element) != 0 ? 1 : 0;
        default: return stored_at<float>(element);
    }
}

// A masked element is a NaN with this payload. It is drawn as nothing, and is no fault.
inline constexpr std::uint32_t gap_float_bits = 0x7fc06761;
inline constexpr std::uint64_t gap_double_bits = 0x7ff80cec20000000;

WARPGLASS_HD bool is_gap(float value) {
    return bits_as<std::uint32_t>(value) == gap_float_bits;
}

WARPGLASS_HD bool is_gap(double value) {
    return bits_as<std::uint64_t>(value) == gap_double_bits;
}

WARPGLASS_HD bool is_gap(ElementType type, const std::byte* element) {
    if (type == ElementType::float32) return is_gap(stored_at<float>(element));
    return type == ElementType::float64 && is_gap(stored_at<double>(element));
}

// The same for any element. A complex one gives its magnitude.
template <class Real>
WARPGLASS_HD Real load_scalar(ElementType type, const std::byte* element) {
    if (!is_complex(type)) return load_real<Real>(type, element);
    if (type == ElementType::complex64)
        return magnitude_of<Real>(stored_at<float>(element), stored_at<float>(element + sizeof(float)));
    return static_cast<Real>(magnitude_of(stored_at<double>(element), stored_at<double>(element + sizeof(double))));
}

}  // namespace warpglass
