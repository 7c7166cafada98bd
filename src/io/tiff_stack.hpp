// What the description of a TIFF file's first page says of its stack, as ImageJ and tifffile write it.
#pragma once

#include "io/grid.hpp"
#include "io/value_coding.hpp"

namespace warpglass::io {

struct TiffStack {
    std::int64_t count() const;
    // Gives x, y and z the unit of x. `units` are those of the pixel's sides and of the slices' spacing.
    void set_units(const std::array<std::string, 3>& units);

    std::vector<GridAxis> axes{};  // of its planes, the fastest first
    std::array<double, 2> pixel_size{NAN, NAN};
    std::array<double, 2> origin{};  // the middle of the first pixel
    std::string unit{};              // of length
    ValueCoding::Scale calibration{};
    std::string value_unit{};
    bool is_imagej = false;
    bool is_guess = false;
    std::vector<std::string> notices{};
};

// With no word in the description, the pages are the slices of a volume. A stack may lie behind a single page.
// `resolution` is the pixels in a unit along x and y, and `page_samples` all the numbers of one page.
TiffStack describe_stack(std::string_view description, std::int64_t pages, double page_samples,
                         std::array<double, 2> resolution);

// It is tifffile's, and of more than one such page.
bool describes_shaped_stack(std::string_view description, double page_samples);

}  // namespace warpglass::io
