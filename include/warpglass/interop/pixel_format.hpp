#pragma once

#include "../compute/half.hpp"

// From cuda_fp16.h.
struct __half;
struct __half2;

namespace warpglass {

// How one channel is stored. A shader reads unorm8 as 0 to 1.
enum class Channel { unorm8, float16, float32 };

struct PixelFormat {
    Channel type = Channel::unorm8;
    int channels = 0;  // 1, 2 or 4: CUDA cannot share three

    // The size of one pixel.
    constexpr std::size_t bytes() const { return static_cast<std::size_t>(channels) << static_cast<int>(type); }
};

// The format of a pixel type. It has no channels for a type that cannot be a pixel.
// clang-format off
template <class T> inline constexpr PixelFormat pixel_format_of{};
template <> inline constexpr PixelFormat pixel_format_of<unsigned char>{Channel::unorm8, 1};
template <> inline constexpr PixelFormat pixel_format_of<uchar2>{Channel::unorm8, 2};
template <> inline constexpr PixelFormat pixel_format_of<uchar4>{Channel::unorm8, 4};
template <> inline constexpr PixelFormat pixel_format_of<Half>{Channel::float16, 1};
template <> inline constexpr PixelFormat pixel_format_of<Half2>{Channel::float16, 2};
template <> inline constexpr PixelFormat pixel_format_of<Half4>{Channel::float16, 4};
template <> inline constexpr PixelFormat pixel_format_of<__half>{Channel::float16, 1};
template <> inline constexpr PixelFormat pixel_format_of<__half2>{Channel::float16, 2};
template <> inline constexpr PixelFormat pixel_format_of<float>{Channel::float32, 1};
template <> inline constexpr PixelFormat pixel_format_of<float2>{Channel::float32, 2};
template <> inline constexpr PixelFormat pixel_format_of<float4>{Channel::float32, 4};
// clang-format on

}  // namespace warpglass
