// The cheapest kernels that write every byte of an output, differently for each stamp.
#pragma once

#include "warpglass/compute/stream.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass {

WARPGLASS_HD uchar4 test_pixel(int x, int y, unsigned stamp) {
    using Byte = unsigned char;
    return {static_cast<Byte>(x + stamp), static_cast<Byte>(y), static_cast<Byte>((x >> 8) + 16 * (y >> 8)), 255};
}

// Exact in floats, so the host can predict the bits.
WARPGLASS_HD float4 test_vertex(std::size_t index, unsigned stamp) {
    const auto coordinate = [](std::size_t value) { return static_cast<float>(value % 4096) / 2048 - 1; };
    return {coordinate(index / 64 + stamp), coordinate(index / 4096 + index * 64), 0, 1};
}

void write_test_pattern(const Stream& stream, ImageView<uchar4> image, unsigned stamp);
void write_test_pattern(const Stream& stream, BufferView<float4> vertices, unsigned stamp);

}  // namespace warpglass
