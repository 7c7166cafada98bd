// As with libpng, the error handlers throw.
#include <fmt/format.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "io/exif.hpp"
#include "io/refusal.hpp"

namespace warpglass::io {
namespace {

// Each scan of a progressive file is a pass over the whole image, however short it is.
constexpr int max_jpeg_scans = 256;

struct JpegDecoder {
    std::size_t file_bytes;
    Progress& progress;
    jpeg_decompress_struct jpeg{};
    jpeg_error_mgr errors{};
    jpeg_progress_mgr monitor{};

    ~JpegDecoder() { jpeg_destroy_decompress(&jpeg); }

    static JpegDecoder& of(j_common_ptr jpeg) { return *static_cast<JpegDecoder*>(jpeg->client_data); }
    std::size_t offset() const { return jpeg.src == nullptr ? 0 : file_bytes - jpeg.src->bytes_in_buffer; }

    [[noreturn]] static void refuse(j_common_ptr jpeg) {
        if (jpeg->err->msg_code == JWRN_JPEG_EOF) refuse_at(of(jpeg).file_bytes, "the JPEG ends early");
        char cause[JMSG_LENGTH_MAX];
        jpeg->err->format_message(jpeg, cause);
        refuse_at(of(jpeg).offset(), fmt::format("the JPEG cannot be read: {}", cause));
    }

    // The library only warns of lost data, and paints them grey. Slips among the headers, and the padding that some
    // cameras leave before the end, do no harm.
    static void judge(j_common_ptr jpeg, int level) {
        const bool in_headers = of(jpeg).jpeg.input_scan_number == 0;
        const int code = jpeg->err->msg_code;
        const bool is_padding = code == JWRN_EXTRANEOUS_DATA && jpeg->err->msg_parm.i[1] == JPEG_EOI;
        const bool harmless = in_headers || is_padding || code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
        if (level < 0 && (code == JWRN_JPEG_EOF || !harmless)) refuse(jpeg);
    }

    static void watch(j_common_ptr jpeg) {
        JpegDecoder& self = of(jpeg);
        if (self.jpeg.input_scan_number > max_jpeg_scans)
            refuse_at(self.offset(), fmt::format("the JPEG has more than {} scans", max_jpeg_scans));
        self.progress.report(self.offset(), self.file_bytes);
    }
};

// Adobe's programs, which write nearly all such files, store the inks inverted.
void convert_to_rgb(const std::vector<JSAMPLE>& inks, bool is_inverted, std::byte* to) {
    const auto light = [&](std::size_t at) { return is_inverted ? inks[at] : 255 - inks[at]; };
    for (std::size_t pixel = 0; pixel < inks.size(); pixel += 4) {
        for (int channel = 0; channel < 3; ++channel)
            *to++ = static_cast<std::byte>((light(pixel + channel) * light(pixel + 3) + 127) / 255);
    }
}

}  // namespace

Raster read_jpeg(std::string_view bytes, Progress& progress) {
    JpegDecoder decoder{bytes.size(), progress};
    jpeg_decompress_struct& jpeg = decoder.jpeg;
    jpeg.client_data = &decoder;
    jpeg.err = jpeg_std_error(&decoder.errors);
    decoder.errors.error_exit = JpegDecoder::refuse;
    decoder.errors.emit_message = JpegDecoder::judge;
    decoder.monitor.progress_monitor = JpegDecoder::watch;
    jpeg_create_decompress(&jpeg);
    jpeg.progress = &decoder.monitor;
    jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_save_markers(&jpeg, JPEG_APP0 + 1, 0xffff);
    jpeg_save_markers(&jpeg, JPEG_APP0 + 2, 0xffff);
    jpeg_read_header(&jpeg, TRUE);
    const bool is_cmyk = jpeg.out_color_space == JCS_CMYK;
    if (jpeg.num_components != 1 && jpeg.num_components != 3 && !is_cmyk)
        throw InputError(fmt::format("the JPEG has {} channels: save it as RGB or grey", jpeg.num_components));
    int orientation = 0;
    for (jpeg_saved_marker_ptr marker = jpeg.marker_list; marker != nullptr && orientation == 0; marker = marker->next)
        orientation = exif_orientation({reinterpret_cast<const char*>(marker->data), marker->data_length});

    Raster raster =
        Raster::shaped(jpeg.image_width, jpeg.image_height, is_cmyk ? 3 : jpeg.num_components, ElementType::uint8, 255);
    JOCTET* profile = nullptr;
    if (unsigned profile_bytes = 0; jpeg_read_icc_profile(&jpeg, &profile, &profile_bytes) != 0) {
        const std::unique_ptr<JOCTET, void (*)(void*)> owned(profile, std::free);
        raster.mention_profile({reinterpret_cast<const char*>(profile), profile_bytes});
    }
    raster.mention_pixel_shape(jpeg.X_density, jpeg.Y_density);
    jpeg_start_decompress(&jpeg);
    std::vector<JSAMPLE> inks(is_cmyk ? std::size_t{4} * raster.size.width : 0);
    for (int y = 0; y < raster.size.height; ++y) {
        std::byte* row = raster.add_row();
        JSAMPROW decoded = is_cmyk ? inks.data() : reinterpret_cast<JSAMPROW>(row);
        jpeg_read_scanlines(&jpeg, &decoded, 1);
        convert_to_rgb(inks, jpeg.saw_Adobe_marker != 0, row);
    }
    jpeg_finish_decompress(&jpeg);
    turn_upright(raster, orientation);
    return raster;
}

}  // namespace warpglass::io
