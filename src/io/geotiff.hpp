// What GeoTIFF's tags and GDAL's say of a page.
#pragma once

#include "io/tiff_file.hpp"
#include "io/value_coding.hpp"

namespace warpglass::io {

struct GeoTiff {
    // Of the page that the file is at. Throws InputError for a tag that is broken.
    explicit GeoTiff(const TiffFile& file);

    // Reverses the rows or columns of a picture so that north is up, and gives it its coordinates.
    void place(Dataset& picture) const;

    std::optional<double> no_data;
    std::vector<ValueCoding::Scale> scales;  // one for each band
    std::string label;                       // of the values, if all bands share it
    std::vector<std::string> notices;
    bool is_placed = false;

private:
    void read_metadata(const std::string& xml);
    void read_transform(const TiffFile& file);

    std::array<double, 2> first_{}, step_{};  // between the middles of pixels
    std::string x_label_, y_label_;
};

}  // namespace warpglass::io
