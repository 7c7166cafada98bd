// Numbers as binary files store them.
#pragma once

#include <bit>
#include <cstddef>
#include <span>
#include <string>

#include "core/element_type.hpp"

namespace warpglass::io {

struct NumberFormat {
    ElementType element = ElementType::uint8;
    std::endian order = std::endian::little;

    std::size_t bytes() const { return size_of(element); }
};

// Turns elements from one byte order into the other.
void swap_bytes(ElementType type, std::span<std::byte> elements);

// Fills `to` from numbers that lie `stride` bytes apart, or side by side if that is 0. They need not be aligned.
// A double past the range of a float becomes infinite, and a complex number gives its magnitude.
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
