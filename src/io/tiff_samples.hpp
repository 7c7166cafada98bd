// What the samples of a TIFF page stand for: grey, colours, alpha or further bands.
#pragma once

#include "io/grid.hpp"
#include "io/tiff_file.hpp"

namespace warpglass::io {

class TiffSamples {
public:
    // Of the page that the file is at. ImageJ's palette is only a colour map for its measurements.
    TiffSamples(const TiffFile& file, bool is_imagej, bool as_bands);

    // They are read with append_rgb().
    bool is_converted() const { return is_converted_; }
    bool has_palette() const { return !greys_.empty() || (is_converted_ && page_.photometric == PHOTOMETRIC_PALETTE); }
    bool is_colour() const { return channels_ > 0; }
    // A picture has further bands than those that are shown.
    bool has_other_bands() const { return is_colour() && !is_converted_ && channels_ < page_.samples; }
    int channels() const { return channels_; }
    ElementType type() const { return is_converted_ ? ElementType::uint8 : page_.type(); }
    GridAxis axis() const;

    // Leaves in the samples of pages only those that the axis counts.
    void drop_other_bands(std::vector<std::byte>& values) const;
    // Sets the dataset's white, and applies a grey palette, a white zero and associated alpha.
    void apply(Dataset& dataset, bool is_calibrated) const;

private:
    PageFormat page_;
    int channels_ = 0;  // of a picture, or 0 for bands that are shown one at a time
    bool is_converted_ = false;
    bool is_premultiplied_ = false;
    std::vector<std::uint16_t> greys_;
};

}  // namespace warpglass::io
