#include "io/raster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "io/gzip.hpp"
#include "io/npy.hpp"
#include "io/refusal.hpp"
#include "platform/host.hpp"

namespace warpglass::io {
namespace {

constexpr std::size_t max_unpacked_image_bytes = std::size_t{256} << 20;

using RasterReader = Raster (*)(std::string_view, Progress&);

RasterReader raster_reader_for(std::string_view bytes) {
    if (bytes.starts_with("\x89PNG")) return read_png;
    if (bytes.starts_with("\xff\xd8\xff")) return read_jpeg;
    if (bytes.starts_with("#?RADIANCE") || bytes.starts_with("#?RGBE")) return read_radiance;
    const bool netpbm = bytes.size() > 2 && bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '6' &&
                        bytes.find_first_of(" \t\r\n#") == 2;
    return netpbm ? read_netpbm : nullptr;
}

Raster read_npy_raster(std::string_view bytes, Progress& progress, bool as_labels) {
    HostArray array = read_npy(bytes, progress).array;
    ArrayShape shape = array.shape;
    while (shape.size() > 3 && std::ranges::count(shape, 1) > 0) shape.erase(std::ranges::find(shape, 1));
    if (shape.size() != 2 && (shape.size() != 3 || shape[2] < 1 || shape[2] > 4)) {
        throw InputError(
            fmt::format("shape {} is not that of an image: use HxW, HxWx3 or HxWx4", shape_text(array.shape)));
    }
    const bool is_bool = array.type == ElementType::boolean;
    const bool is_bytes = is_bool || array.type == ElementType::uint8;
    Raster raster =
        Raster::shaped(shape[1], shape[0], shape.size() == 2 ? 1 : static_cast<int>(shape[2]),
                       is_bytes ? ElementType::uint8 : ElementType::float32, is_bool ? 1 : (is_bytes ? 255 : 0));
    // Floats would merge labels past 2^24.
    if (as_labels && !fits_float(array.type) && !is_complex(array.type)) {
        raster.element = array.type;
        raster.samples = std::move(array.bytes);
        return raster;
    }
    const std::size_t count = raster.row_samples() * raster.size.height;
    platform::require_host_memory(count * sizeof(float));
    std::vector<float> values(count);
    decode({array.type, std::endian::native}, reinterpret_cast<const char*>(array.bytes.data()), values);
    raster.grow_samples(raster.bytes());
    if (is_bytes) {
        for (std::size_t i = 0; i < values.size(); ++i)
            raster.samples[i] = static_cast<std::byte>(static_cast<int>(values[i]));
    } else {
        std::memcpy(raster.samples.data(), values.data(), raster.bytes());
    }
    return raster;
}

Raster read_any_raster(std::string_view bytes, Progress& progress, bool as_labels) {
    std::string unpacked;
    if (is_gzip(bytes)) bytes = unpacked = gunzip(bytes, max_unpacked_image_bytes, progress);
    const RasterReader read = raster_reader_for(bytes);
    if (read == nullptr && !is_npy(bytes))
        refuse_at(0, "this is not a PNG, JPEG, PBM, PGM, PPM, Radiance HDR or .npy file; convert it to one of those");
    Raster raster = is_npy(bytes) ? read_npy_raster(bytes, progress, as_labels)
                                  : (as_labels && read == read_png ? read_png_labels : read)(bytes, progress);
    raster.require_finite();
    return raster;
}

}  // namespace

Raster Raster::shaped(std::size_t width, std::size_t height, int channels, ElementType element, float white) {
    if (width == 0 || height == 0) throw InputError(fmt::format("a {}x{} image has no pixels", width, height));
    if (width > max_side || height > max_side || width * height > max_pixels) {
        throw InputError(fmt::format("a {}x{} image is too large: the limits are {} pixels a side and {} in all", width,
                                     height, max_side, max_pixels));
    }
    return {{static_cast<int>(width), static_cast<int>(height)}, channels, element, white};
}

void Raster::grow_samples(std::size_t count) {
    if (count > samples.capacity()) {
        const std::size_t room = std::max(count, std::min(2 * samples.capacity(), bytes()));
        platform::require_host_memory(room);
        samples.reserve(room);
    }
    samples.resize(count);
}

std::byte* Raster::add_row() {
    grow_samples(samples.size() + row_bytes());
    return samples.data() + samples.size() - row_bytes();
}

std::vector<float> Raster::row(int y) const {
    std::vector<float> values(row_samples());
    decode(format(), reinterpret_cast<const char*>(samples.data()) + y * row_bytes(), values);
    return values;
}

void Raster::mention_profile(std::string_view icc_profile) {
    // Version 4 names itself in UTF-16.
    constexpr std::string_view narrow = "sRGB", wide{"s\0R\0G\0B", 7};
    if (icc_profile.find(narrow) == icc_profile.npos && icc_profile.find(wide) == icc_profile.npos)
        notices.emplace_back("its colour profile is not applied: the values are shown as sRGB");
}

void Raster::mention_pixel_shape(double density_across, double density_down) {
    if (density_across > 0 && density_down > 0 && std::abs(density_down / density_across - 1) > 0.01)
        notices.push_back(
            fmt::format("its pixel aspect of {:.3g} is not applied: set extent", density_down / density_across));
}

void Raster::require_finite() const {
    for (int y = 0; element == ElementType::float32 && y < size.height; ++y) {
        const std::vector<float> values = row(y);
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (std::abs(values[i]) <= max_value) continue;
            throw InputError(fmt::format("row {}, column {}: the value is {}", y, i / channels,
                                         std::isnan(values[i]) ? "NaN" : "infinite, or larger than 1e30"));
        }
    }
}

bool is_image_file(std::string_view bytes) {
    return raster_reader_for(bytes) != nullptr;
}

Raster read_raster(std::string_view bytes, Progress& progress) {
    return read_any_raster(bytes, progress, false);
}

Raster read_mask(std::string_view bytes, Progress& progress) {
    return read_any_raster(bytes, progress, true);
}

}  // namespace warpglass::io
