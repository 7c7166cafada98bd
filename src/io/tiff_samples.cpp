#include "io/tiff_samples.hpp"

#include <algorithm>

namespace warpglass::io {
namespace {

// Empty unless the page has a palette whose colours are all grey. Up to 8 bits, they are bytes.
std::vector<std::uint16_t> grey_palette(const TiffFile& file, int bits) {
    std::uint16_t *red = nullptr, *green = nullptr, *blue = nullptr;
    if (bits > 16 || TIFFGetField(file.get(), TIFFTAG_COLORMAP, &red, &green, &blue) == 0) return {};
    std::vector<std::uint16_t> greys(red, red + (1 << bits));
    if (!std::equal(greys.begin(), greys.end(), green) || !std::equal(greys.begin(), greys.end(), blue)) return {};
    // Some writers store bytes where the format has 16 bits.
    if (bits <= 8 && std::ranges::max(greys) > 255) std::ranges::for_each(greys, [](auto& grey) { grey >>= 8; });
    return greys;
}

template <class Sample, class Change>
void change_pixels(HostArray& array, std::size_t channels, const Change& change) {
    Sample pixel[4]{};
    for (std::size_t at = 0, bytes = channels * sizeof(Sample); at < array.bytes.size(); at += bytes) {
        std::memcpy(pixel, &array.bytes[at], bytes);
        change(pixel);
        std::memcpy(&array.bytes[at], pixel, bytes);
    }
}

template <class Change>
void change_whole_pixels(HostArray& array, std::size_t channels, const Change& change) {
    array.type == ElementType::uint8 ? change_pixels<std::uint8_t>(array, channels, change)
                                     : change_pixels<std::uint16_t>(array, channels, change);
}

}  // namespace

TiffSamples::TiffSamples(const TiffFile& file, bool is_imagej, bool as_bands) : page_(file.format()) {
    const bool has_palette = page_.photometric == PHOTOMETRIC_PALETTE && !is_imagej;
    if (has_palette && page_.samples == 1) greys_ = grey_palette(file, page_.bits);
    is_converted_ = (has_palette && greys_.empty()) || page_.photometric > PHOTOMETRIC_MASK;
    const int colours = is_converted_ || (page_.photometric == PHOTOMETRIC_RGB && page_.samples >= 3) ? 3 : 1;
    std::uint16_t extra_count = 0, *extras = nullptr;
    TIFFGetField(file.get(), TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    const int extra = !is_converted_ && extra_count > 0 && colours + extra_count == page_.samples ? extras[0] : 0;
    const bool has_alpha = extra == EXTRASAMPLE_ASSOCALPHA || extra == EXTRASAMPLE_UNASSALPHA;
    if (as_bands || page_.number == SAMPLEFORMAT_COMPLEXIEEEFP || (colours == 1 && !has_alpha)) return;
    channels_ = colours + (has_alpha ? 1 : 0);
    is_premultiplied_ = extra == EXTRASAMPLE_ASSOCALPHA;
}

GridAxis TiffSamples::axis() const {
    return is_colour() ? GridAxis{channels_, GridAxis::Role::colour, "colour"}
                       : GridAxis{page_.samples, GridAxis::Role::other, "band"};
}

void TiffSamples::drop_other_bands(std::vector<std::byte>& values) const {
    if (!has_other_bands()) return;
    const std::size_t run = size_of(type()) * (page_.is_planar ? page_.width * page_.height : 1);
    std::size_t kept = 0;
    for (std::size_t at = 0; at < values.size(); at += run * page_.samples, kept += run * channels_)
        std::memmove(&values[kept], &values[at], run * channels_);
    values.resize(kept);
}

void TiffSamples::apply(Dataset& dataset, bool is_calibrated) const {
    HostArray& array = dataset.array;
    const bool is_whole = array.type == ElementType::uint8 || array.type == ElementType::uint16;
    const int bits = is_converted_ ? 8 : greys_.empty() ? page_.bits : 8 * static_cast<int>(size_of(array.type));
    const int white = is_whole ? (1 << bits) - 1 : 0;
    dataset.white = static_cast<float>(white);
    if (is_whole && !greys_.empty()) change_whole_pixels(array, 1, [&](auto* pixel) { *pixel = greys_[*pixel]; });
    if (page_.photometric == PHOTOMETRIC_MINISWHITE) {
        const bool inverts = is_whole && !is_calibrated;
        if (inverts) change_whole_pixels(array, std::max(channels_, 1), [&](auto* pixel) { *pixel = white - *pixel; });
        if (page_.bits > 1)
            dataset.notices.emplace_back(inverts ? "it says that 0 is white, so its values are inverted"
                                                 : "it says that 0 is white, and its values are kept: set reverse");
    }
    if (!is_premultiplied_ || dataset.axes != Dataset::Axes::picture) return;
    const auto divide = [&](auto* pixel) {
        const double alpha = pixel[channels_ - 1];
        for (int i = 0; i < channels_ - 1 && alpha > 0; ++i)
            pixel[i] = is_whole ? std::min<double>(std::round(pixel[i] / alpha * white), white) : pixel[i] / alpha;
    };
    if (is_whole) change_whole_pixels(array, channels_, divide);
    if (array.type == ElementType::float32) change_pixels<float>(array, channels_, divide);
    dataset.notices.emplace_back(is_whole || array.type == ElementType::float32
                                     ? "its colours were multiplied by their alpha, and are divided by it"
                                     : "its colours are multiplied by their alpha, which is not undone");
}

}  // namespace warpglass::io
