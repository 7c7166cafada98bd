// Volumes as plain data, and the raw format.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "core/array_view.hpp"
#include "core/progress.hpp"
#include "io/numbers.hpp"

namespace warpglass::io {

using VolumeSize = std::array<std::int64_t, 3>;

struct Volume {
    static constexpr std::int64_t longest_side = 4096;
    static constexpr std::int64_t max_voxels = 1 << 30;
    static constexpr std::size_t max_bytes = std::size_t{4} << 30;  // of the values, as stored and unpacked
    static constexpr double max_stretch = 1e4;                      // of one spacing over another

    // Along x, y and z.
    struct Shape {
        VolumeSize size{1, 1, 1};
        std::array<double, 3> spacing{1, 1, 1};
    };

    HostArray array;  // (z, y, x), with the file's own type of element
    std::array<double, 3> spacing{1, 1, 1};
    bool is_anatomical = false;  // x runs to the patient's left, y to the back and z to the head.
};

// For each of a volume's axes: which of the file's it is, counted from the fastest, and whether it runs the other way.
struct Orientation {
    std::array<int, 3> axis{0, 1, 2};
    std::array<bool, 3> reversed{};
    bool is_anatomical = false;
};

// Throws InputError for a size or spacing past the limits, and gives the number of voxels.
std::size_t checked_voxels(const Volume::Shape& shape);
// The same, giving the bytes that the values take.
std::size_t checked_bytes(const Volume::Shape& shape, NumberFormat format);

// `shape` has the size and the spacing on the file's own axes. Throws InputError, before it allocates, if there are too
// few bytes.
Volume decode_volume(const Volume::Shape& shape, NumberFormat format, std::string_view values, Progress& progress,
                     const Orientation& orientation = {});

// A C, NRRD or NumPy name in lower case, such as "short", "uint16" or ">u2". It is little-endian unless it says not.
std::optional<NumberFormat> number_format_named(std::string_view name);
// "256x256x128"
std::optional<VolumeSize> parse_volume_size(std::string_view text);

// What is not given comes from a name like "skull_256x256x128_uint16.raw", or else from the length of a cube.
Volume read_raw_volume(std::string_view bytes, std::string_view file_name, std::optional<VolumeSize> size,
                       std::optional<NumberFormat> format, Progress& progress);

}  // namespace warpglass::io
