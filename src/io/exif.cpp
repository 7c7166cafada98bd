#include "io/exif.hpp"

#include "io/dataset.hpp"

namespace warpglass::io {

// The block holds a TIFF file, whose first directory lists 12-byte entries.
int exif_orientation(std::string_view block) {
    constexpr std::string_view label{"Exif\0\0", 6};
    const std::string_view tiff = block.substr(block.starts_with(label) ? label.size() : 0);
    if (!tiff.starts_with("MM") && !tiff.starts_with("II")) return 0;
    const auto number = [&](ElementType element, std::size_t at) -> std::size_t {
        const NumberFormat format{element, tiff.starts_with("MM") ? std::endian::big : std::endian::little};
        return at + format.bytes() > tiff.size() ? 0 : static_cast<std::size_t>(decode_one(format, &tiff[at]));
    };
    constexpr std::size_t orientation_tag = 0x112;
    const std::size_t directory = number(ElementType::uint32, 4);
    for (std::size_t i = 0; i < number(ElementType::uint16, directory); ++i) {
        const std::size_t entry = directory + 2 + 12 * i;
        if (number(ElementType::uint16, entry) == orientation_tag)
            return static_cast<int>(number(ElementType::uint16, entry + 8));
    }
    return 0;
}

void turn_upright(HostArray& array, bool has_channels, int orientation) {
    if (orientation < 2 || orientation > 8) return;
    ArrayView view = array.view();
    const int columns = view.rank - (has_channels ? 2 : 1), rows = columns - 1;
    const auto reverse = [&](int axis) { view = view.slice(axis, view.shape[axis] - 1, view.shape[axis], -1); };
    if (orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8) reverse(columns);
    if (orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7) reverse(rows);
    array = packed(orientation >= 5 ? view.with_axis_moved(columns, rows) : view, unwatched());
}

void turn_upright(Raster& raster, int orientation) {
    HostArray array{
        raster.element, {raster.size.height, raster.size.width, raster.channels}, std::move(raster.samples)};
    turn_upright(array, true, orientation);
    raster.size = {static_cast<int>(array.shape[1]), static_cast<int>(array.shape[0])};
    raster.samples = std::move(array.bytes);
}

}  // namespace warpglass::io
