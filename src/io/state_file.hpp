// The .wgs container: named blocks of bytes under a version and a checksum. docs/saved-state.md gives the layout.
#pragma once

#include <filesystem>
#include <istream>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/progress.hpp"

namespace warpglass::io {

using Blocks = std::map<std::string, std::vector<std::byte>>;

// That it writes. It reads the earlier ones too.
inline constexpr std::uint32_t state_file_version = 2;
inline constexpr std::string_view state_file_magic = "\x89WGS\r\n\x1a\n";

// The lent blocks are written from where they lie.
void write_state_file(const std::filesystem::path& path, const Blocks& blocks, Progress& progress = unwatched(),
                      std::map<std::string, std::span<const std::byte>> lent = {});

// Throws InputError, with the offset and the cause. Allocates no more than the stream holds.
Blocks read_state_file(std::istream& stream, Progress& progress);

}  // namespace warpglass::io
