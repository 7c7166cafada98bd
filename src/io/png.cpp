// libpng's error handlers must not return. They throw, which unwinds through its C frames as longjmp would.
#include "io/png.hpp"

#include <fmt/format.h>
#include <png.h>

#include <cmath>

#include "io/exif.hpp"
#include "io/refusal.hpp"
#include "platform/file.hpp"

namespace warpglass::io {
namespace {

void ignore_png_warning(png_structp, png_const_charp) {}

struct PngDecoder {
    std::string_view bytes;
    std::size_t offset = 0;
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, refuse, ignore_png_warning);
    png_infop info = png_create_info_struct(png);

    ~PngDecoder() { png_destroy_read_struct(&png, &info, nullptr); }

    [[noreturn]] static void refuse(png_structp png, png_const_charp cause) {
        const auto& self = *static_cast<PngDecoder*>(png_get_error_ptr(png));
        refuse_at(self.offset, fmt::format("the PNG is damaged: {}", cause));
    }

    [[noreturn]] void refuse_as_short() const { refuse_at(bytes.size(), "the PNG ends early"); }

    static void read(png_structp png, png_bytep to, std::size_t count) {
        auto& self = *static_cast<PngDecoder*>(png_get_io_ptr(png));
        if (count > self.bytes.size() - self.offset) self.refuse_as_short();
        self.offset += self.bytes.copy(reinterpret_cast<char*>(to), count, self.offset);
    }
};

struct PngEncoder {
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, ignore_png_warning);
    png_infop info = png_create_info_struct(png);

    ~PngEncoder() { png_destroy_write_struct(&png, &info); }

    [[noreturn]] static void fail(png_structp, png_const_charp cause) {
        throw Error(std::string("cannot encode a PNG: ") + cause);
    }

    static void append(png_structp png, png_bytep from, std::size_t count) {
        static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<const char*>(from), count);
    }
};

std::string encode_png_rows(Size size, int channels, int depth, const void* samples, Progress& progress) {
    constexpr int colour_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GA, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
    const PngEncoder encoder;
    if (encoder.info == nullptr) throw OutOfMemory("cannot start the PNG encoder");
    std::string encoded;
    png_set_write_fn(encoder.png, &encoded, PngEncoder::append, [](png_structp) {});
    png_set_IHDR(encoder.png, encoder.info, size.width, size.height, depth, colour_types[channels - 1],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_compression_level(encoder.png, 3);  // higher levels take several times as long, and gain little
    png_write_info(encoder.png, encoder.info);
    if (std::endian::native == std::endian::little) png_set_swap(encoder.png);
    const std::size_t row_bytes = png_get_rowbytes(encoder.png, encoder.info);
    for (int y = 0; y < size.height; ++y) {
        progress.report(y, size.height);
        png_write_row(encoder.png, static_cast<png_const_bytep>(samples) + y * row_bytes);
    }
    png_write_end(encoder.png, nullptr);
    return encoded;
}

void mention_what_is_not_applied(png_structp png, png_infop info, Raster& raster) {
    png_charp name = nullptr;
    png_bytep profile = nullptr;
    png_uint_32 profile_bytes = 0;
    if (png_get_iCCP(png, info, &name, nullptr, &profile, &profile_bytes) != 0) {
        raster.mention_profile({reinterpret_cast<const char*>(profile), profile_bytes});
    } else if (double gamma = 0; png_get_gAMA(png, info, &gamma) != 0 && std::abs(gamma * 2.2 - 1) > 0.02) {
        raster.notices.push_back(
            fmt::format("its gamma of {:.3g} is not applied: the values are shown as sRGB", 1 / gamma));
    }
    if (png_uint_32 across = 0, down = 0; png_get_pHYs(png, info, &across, &down, nullptr) != 0)
        raster.mention_pixel_shape(across, down);
}

Raster decode_png(std::string_view bytes, Progress& progress, bool keep_indices) {
    PngDecoder decoder{bytes};
    if (decoder.info == nullptr) throw OutOfMemory("cannot start the PNG decoder");
    png_structp png = decoder.png;
    png_infop info = decoder.info;
    png_set_read_fn(png, &decoder, PngDecoder::read);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);             // ours come with a better message
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);  // all but pixels and transparency
    constexpr png_byte wanted_chunks[] = "eXIf\0gAMA\0iCCP\0pHYs";
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, wanted_chunks, 4);
    png_read_info(png, info);

    const int depth = png_get_bit_depth(png, info);
    const bool has_palette = png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE;
    const bool expands = has_palette ? !keep_indices : png_get_valid(png, info, PNG_INFO_tRNS) != 0;
    Raster raster = Raster::shaped(png_get_image_width(png, info), png_get_image_height(png, info), 1,
                                   depth == 16 ? ElementType::uint16 : ElementType::uint8,
                                   static_cast<float>(expands && depth < 8 ? 255 : (1 << depth) - 1));
    constexpr std::size_t best_deflate_ratio = 1032;
    if (png_get_rowbytes(png, info) * raster.size.height > best_deflate_ratio * bytes.size()) decoder.refuse_as_short();

    expands ? png_set_expand(png) : png_set_packing(png);
    if (std::endian::native == std::endian::little) png_set_swap(png);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    raster.channels = png_get_channels(png, info);
    raster.grow_samples(raster.bytes());
    const std::size_t rows = raster.size.height;
    for (std::size_t done = 0; done < passes * rows; ++done) {
        progress.report(done, passes * rows);
        png_read_row(png, reinterpret_cast<png_bytep>(&raster.samples[done % rows * raster.row_bytes()]), nullptr);
    }
    png_read_end(png, info);
    mention_what_is_not_applied(png, info, raster);
    png_uint_32 exif_bytes = 0;
    if (png_bytep exif = nullptr; png_get_eXIf_1(png, info, &exif_bytes, &exif) != 0)
        turn_upright(raster, exif_orientation({reinterpret_cast<const char*>(exif), exif_bytes}));
    return raster;
}

}  // namespace

Raster read_png(std::string_view bytes, Progress& progress) {
    return decode_png(bytes, progress, false);
}

Raster read_png_labels(std::string_view bytes, Progress& progress) {
    Raster indices = decode_png(bytes, progress, true);
    if (indices.channels > 1 || indices.element != ElementType::uint8) return indices;
    Raster colours = read_png(bytes, progress);
    if (colours.channels < 3) return indices;
    // Image editors order a palette as they please, so there index 0 need not be the background.
    bool has_background = false;
    for (std::size_t i = 0; i < indices.samples.size(); ++i) {
        const std::byte* colour = &colours.samples[i * colours.channels];
        const bool is_black = (colour[0] | colour[1] | colour[2]) == std::byte{};
        if (!is_black && (colours.channels == 3 || colour[3] != std::byte{})) continue;
        if (indices.samples[i] == std::byte{}) return indices;
        has_background = true;
    }
    return has_background ? std::move(colours) : std::move(indices);
}

std::string encode_png(const Raster& raster, Progress& progress) {
    return encode_png_rows(raster.size, raster.channels, raster.element == ElementType::uint8 ? 8 : 16,
                           raster.samples.data(), progress);
}

std::string encode_png(Size size, std::span<const uchar4> pixels) {
    return encode_png_rows(size, 4, 8, pixels.data(), unwatched());
}

void write_png(const std::filesystem::path& path, Size size, std::span<const uchar4> pixels) {
    platform::write_file(path, encode_png(size, pixels));
}

}  // namespace warpglass::io
