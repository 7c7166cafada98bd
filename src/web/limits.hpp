// docs/serving.md states these.
#pragma once

#include <cstddef>
#include <cstdint>

namespace warpglass::web {

inline constexpr std::size_t max_tabs = 8;
inline constexpr std::size_t max_connections = 64;
inline constexpr std::size_t max_message_bytes = 1 << 20;
inline constexpr double max_messages_per_second = 2000;
inline constexpr std::size_t max_typed_characters = 256;  // in one message
inline constexpr std::uint64_t max_upload_bytes = std::uint64_t{16} << 30;
inline constexpr int min_picture_side = 64, max_picture_side = 8192;
inline constexpr std::size_t max_picture_pixels = std::size_t{5120} * 2880;
inline constexpr int max_silent_seconds = 15;
inline constexpr double reload_seconds = 5;

}  // namespace warpglass::web
