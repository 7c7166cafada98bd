#include "io/numbers.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace warpglass::io {
namespace {

template <ElementType type, class Real>
void decode_as(std::endian order, const char* from, std::span<Real> to, std::size_t stride) {
    constexpr std::size_t size = size_of(type);
    for (Real& value : to) {
        alignas(double) std::byte element[2 * sizeof(double)];
        std::memcpy(element, from, size);
        if (order != std::endian::native) swap_bytes(type, {element, size});
        value = load_scalar<Real>(type, element);
        from += stride;
    }
}

template <class Real, int... types>
void decode_any(NumberFormat format, const char* from, std::span<Real> to, std::size_t stride,
                std::integer_sequence<int, types...> /*all*/) {
    static constexpr std::array decoders{decode_as<static_cast<ElementType>(types), Real>...};
    decoders.at(static_cast<std::size_t>(format.element))(format.order, from, to,
                                                          stride == 0 ? format.bytes() : stride);
}

}  // namespace

void swap_bytes(ElementType type, std::span<std::byte> elements) {
    const std::size_t size = size_of(part_type(type));
    for (std::size_t at = 0; at < elements.size(); at += size) std::ranges::reverse(elements.subspan(at, size));
}

void decode(NumberFormat format, const char* from, std::span<float> to, std::size_t stride) {
    decode_any(format, from, to, stride, std::make_integer_sequence<int, element_type_count>());
}

void decode(NumberFormat format, const char* from, std::span<double> to, std::size_t stride) {
    decode_any(format, from, to, stride, std::make_integer_sequence<int, element_type_count>());
}

}  // namespace warpglass::io
