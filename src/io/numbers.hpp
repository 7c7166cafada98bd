// Numbers as binary files store them.
#pragma once

#include <bit>
#include <cstddef>
#include <span>
#include <string>

namespace warpglass::io {

// Unsigned, signed or floating point, and the size in bytes.
enum class Element { u1, i1, u2, i2, u4, i4, u8, i8, f2, f4, f8 };

struct NumberFormat {
    Element element = Element::u1;
    std::endian order = std::endian::little;

    std::size_t bytes() const;
};

// Fills `to` from numbers that lie `stride` bytes apart, or side by side if that is 0. They need not be aligned.
// A double past the range of a float becomes infinite.
void decode(NumberFormat format, const char* from, std::span<float> to, std::size_t stride = 0);
void decode(NumberFormat format, const char* from, std::span<double> to, std::size_t stride = 0);

inline double decode_one(NumberFormat format, const char* from) {
    double value = 0;
    decode(format, from, {&value, 1});
    return value;
}

template <class T>
void append_number(std::string& bytes, T value, std::endian order) {
    const auto* first = reinterpret_cast<const char*>(&value);
    for (std::size_t i = 0; i < sizeof value; ++i)
        bytes += first[order == std::endian::native ? i : sizeof value - 1 - i];
}

}  // namespace warpglass::io
