#include "io/jpeg_writer.hpp"

#include <cstdio>
#include <cstdlib>
// clang-format off
#include <jpeglib.h>
// clang-format on

#include "warpglass/compute/error.hpp"

namespace warpglass::io {
namespace {

struct JpegEncoder {
    jpeg_compress_struct jpeg{};
    jpeg_error_mgr errors{};
    unsigned char* bytes = nullptr;
    unsigned long size = 0;

    ~JpegEncoder() {
        jpeg_destroy_compress(&jpeg);
        std::free(bytes);
    }

    [[noreturn]] static void fail(j_common_ptr jpeg) {
        char cause[JMSG_LENGTH_MAX];
        jpeg->err->format_message(jpeg, cause);
        throw Error(std::string("cannot encode a JPEG: ") + cause);
    }
};

}  // namespace

std::string encode_jpeg(const Raster& raster, JpegQuality quality) {
    JpegEncoder encoder;
    jpeg_compress_struct& jpeg = encoder.jpeg;
    jpeg.err = jpeg_std_error(&encoder.errors);
    encoder.errors.error_exit = JpegEncoder::fail;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &encoder.bytes, &encoder.size);
    jpeg.image_width = raster.size.width;
    jpeg.image_height = raster.size.height;
    jpeg.input_components = 3;
    jpeg.in_color_space = JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, quality.percent, TRUE);
    jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = quality.halves_colour ? 2 : 1;
    jpeg_start_compress(&jpeg, TRUE);
    while (jpeg.next_scanline < jpeg.image_height) {
        const std::byte* samples = &raster.samples[jpeg.next_scanline * raster.row_bytes()];
        auto* row = reinterpret_cast<JSAMPROW>(const_cast<std::byte*>(samples));
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    return {reinterpret_cast<const char*>(encoder.bytes), encoder.size};
}

}  // namespace warpglass::io
