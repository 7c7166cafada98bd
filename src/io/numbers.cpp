#include "io/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace warpglass::io {
namespace {

struct Float16 {
    std::uint16_t bits;

    explicit operator float() const {
        const int exponent = (bits >> 10) & 31;
        const int fraction = bits & 1023;
        float magnitude = fraction == 0 ? INFINITY : NAN;
        if (exponent < 31) {
            const int significand = exponent == 0 ? fraction : fraction + 1024;
            magnitude = static_cast<float>(significand) * static_cast<float>(1 << std::max(exponent, 1)) * 0x1p-25F;
        }
        return (bits & 0x8000) != 0 ? -magnitude : magnitude;
    }
    explicit operator double() const { return static_cast<float>(*this); }
};

template <class Stored, class Real>
void decode_as(std::endian order, const char* from, std::span<Real> to, std::size_t stride) {
    for (Real& value : to) {
        char bytes[sizeof(Stored)];
        std::memcpy(bytes, from, sizeof bytes);
        if (order != std::endian::native) std::reverse(std::begin(bytes), std::end(bytes));
        Stored stored;
        std::memcpy(&stored, bytes, sizeof stored);
        value = static_cast<Real>(stored);
        from += stride;
    }
}

template <class Real>
void decode_any(NumberFormat format, const char* from, std::span<Real> to, std::size_t stride) {
    // In the order of Element.
    static constexpr void (*decoders[])(std::endian, const char*, std::span<Real>, std::size_t) = {
        decode_as<std::uint8_t>,  decode_as<std::int8_t>,  decode_as<std::uint16_t>, decode_as<std::int16_t>,
        decode_as<std::uint32_t>, decode_as<std::int32_t>, decode_as<std::uint64_t>, decode_as<std::int64_t>,
        decode_as<Float16>,       decode_as<float>,        decode_as<double>};
    decoders[static_cast<int>(format.element)](format.order, from, to, stride == 0 ? format.bytes() : stride);
}

}  // namespace

std::size_t NumberFormat::bytes() const {
    static constexpr std::size_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 2, 4, 8};
    return sizes[static_cast<int>(element)];
}

void decode(NumberFormat format, const char* from, std::span<float> to, std::size_t stride) {
    decode_any(format, from, to, stride);
}

void decode(NumberFormat format, const char* from, std::span<double> to, std::size_t stride) {
    decode_any(format, from, to, stride);
}

}  // namespace warpglass::io
