// Images, as their files hold them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/progress.hpp"
#include "io/numbers.hpp"
#include "warpglass/compute/types.hpp"

namespace warpglass::io {

struct Raster {
    static constexpr std::size_t max_bytes = std::size_t{4} << 30;  // of a file
    static constexpr std::size_t max_side = 65536;
    static constexpr std::size_t max_pixels = std::size_t{1} << 28;
    static constexpr float max_value = 1e30F;

    Size size;
    int channels = 1;                          // grey, grey and alpha, RGB or RGBA
    ElementType element = ElementType::uint8;  // uint8, uint16 or float32, except in a mask
    float white = 0;                           // the top of the format's range, or 0 if it has none
    bool is_linear = false;                    // The values are light itself, with no gamma.
    std::vector<std::byte> samples{};          // tight rows from the top, in this machine's byte order
    std::vector<std::string> notices{};

    // With no samples yet. Throws InputError for a size that is empty or past the limits.
    static Raster shaped(std::size_t width, std::size_t height, int channels, ElementType element, float white);

    NumberFormat format() const { return {element, std::endian::native}; }
    std::size_t row_samples() const { return static_cast<std::size_t>(size.width) * channels; }
    std::size_t row_bytes() const { return row_samples() * format().bytes(); }
    std::size_t bytes() const { return row_bytes() * size.height; }

    // Throws OutOfMemory, before it allocates.
    void grow_samples(std::size_t count);
    // Readers grow the samples as they go, so that a header alone cannot claim much memory.
    std::byte* add_row();
    std::vector<float> row(int y) const;
    // Each adds a notice if what the file says would change the picture.
    void mention_profile(std::string_view icc_profile);
    void mention_pixel_shape(double density_across, double density_down);
    // Throws InputError with the place of a value that is NaN or too large.
    void require_finite() const;
};

// True for all that read_raster knows but .npy, which may hold other things.
bool is_image_file(std::string_view bytes);

// PNG, JPEG, PBM, PGM, PPM, Radiance HDR or .npy, by its first bytes. All these throw InputError with the cause.
// A .npy must be finite here, and comes as bytes or floats; read_npy() keeps its own elements.
Raster read_raster(std::string_view bytes, Progress& progress);
// The same, but a PNG with a palette gives its indices, which is how segmentations are stored. It gives its colours
// if it has black or transparent pixels, and none of them is index 0. A .npy keeps a type that floats cannot hold,
// and its values are then not checked.
Raster read_mask(std::string_view bytes, Progress& progress);
Raster read_png(std::string_view bytes, Progress& progress);
Raster read_png_labels(std::string_view bytes, Progress& progress);
Raster read_jpeg(std::string_view bytes, Progress& progress);
Raster read_netpbm(std::string_view bytes, Progress& progress);
Raster read_radiance(std::string_view bytes, Progress& progress);

}  // namespace warpglass::io
