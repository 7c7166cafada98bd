#include <fmt/format.h>

#include "core/in_pieces.hpp"
#include "io/ply.hpp"

namespace warpglass::io {

std::string write_ply(const ArrayView& positions, const ArrayView& values, const ArrayView& faces, Progress& progress) {
    using enum ElementType;
    const bool is_colour = values && values.shape[1] == 3;
    std::string bytes =
        fmt::format("ply\nformat binary_little_endian 1.0\ncomment Warpglass\nelement vertex {}\n", positions.shape[0]);
    const auto declare = [&](const ArrayView& array, std::array<const char*, 3> names) {
        const ElementType type = is_colour && &array == &values && array.type == uint8 ? uint8
                                 : fits_float(array.type)                              ? float32
                                                                                       : float64;
        for (int column = 0; array && column < array.shape[1]; ++column)
            bytes += fmt::format("property {} {}\n",
                                 type == uint8     ? "uchar"
                                 : type == float32 ? "float"
                                                   : "double",
                                 names.at(column));
        return type;
    };
    const ElementType position_type = declare(positions, {"x", "y", "z"});
    const ElementType value_type = declare(values, {is_colour ? "red" : "value", "green", "blue"});
    if (faces) bytes += fmt::format("element face {}\nproperty list uchar uint vertex_indices\n", faces.shape[0]);
    bytes += "end_header\n";

    const auto append_row = [&](const ArrayView& array, std::size_t row, ElementType type) {
        for (int column = 0; array && column < array.shape[1]; ++column) {
            const auto value = load_scalar<double>(array.type, array.at(row, column));
            if (type == uint8) bytes += static_cast<char>(static_cast<int>(value));
            if (type == uint32)
                append_number(bytes, static_cast<std::uint32_t>(static_cast<std::int64_t>(value)), std::endian::little);
            if (type == float32) append_number(bytes, static_cast<float>(value), std::endian::little);
            if (type == float64) append_number(bytes, value, std::endian::little);
        }
    };
    for_each_index(progress, positions.shape[0], [&](std::size_t row) {
        append_row(positions, row, position_type);
        append_row(values, row, value_type);
    });
    for_each_index(progress, faces ? faces.shape[0] : 0, [&](std::size_t row) {
        bytes += static_cast<char>(faces.shape[1]);
        append_row(faces, row, uint32);
    });
    return bytes;
}

}  // namespace warpglass::io
