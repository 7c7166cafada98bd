// As with libpng, the error handlers throw.
#include <fmt/format.h>

#include <cstdio>
#include <cstring>
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "io/raster.hpp"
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

// From 1 to 8, or 0 if the block gives none. It holds a TIFF file, whose first directory lists 12-byte entries.
int exif_orientation(std::string_view block) {
    constexpr std::string_view label{"Exif\0\0", 6};
    if (!block.starts_with(label)) return 0;
    const std::string_view tiff = block.substr(label.size());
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

Raster turned_upright(const Raster& stored, int orientation) {
    const bool transposed = orientation >= 5;
    const bool from_right = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    const bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    const auto [width, height] = stored.size;
    Raster upright = stored;
    if (transposed) upright.size = {height, width};
    std::byte* to = upright.samples.data();
    for (int y = 0; y < upright.size.height; ++y) {
        for (int x = 0; x < upright.size.width; ++x, to += stored.channels) {
            const std::size_t column = transposed ? y : x;
            const std::size_t row = transposed ? x : y;
            const std::size_t pixel =
                (from_bottom ? height - 1 - row : row) * width + (from_right ? width - 1 - column : column);
            std::memcpy(to, &stored.samples[pixel * stored.channels], stored.channels);
        }
    }
    return upright;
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
    jpeg_read_header(&jpeg, TRUE);
    if (jpeg.num_components != 1 && jpeg.num_components != 3) {
        throw InputError(
            fmt::format("the JPEG has {} channels, as CMYK has 4: save it as RGB or grey", jpeg.num_components));
    }
    int orientation = 0;
    for (jpeg_saved_marker_ptr marker = jpeg.marker_list; marker != nullptr && orientation == 0; marker = marker->next)
        orientation = exif_orientation({reinterpret_cast<const char*>(marker->data), marker->data_length});

    Raster raster = Raster::shaped(jpeg.image_width, jpeg.image_height, jpeg.num_components, ElementType::uint8, 255);
    jpeg_start_decompress(&jpeg);
    for (int y = 0; y < raster.size.height; ++y) {
        auto* row = reinterpret_cast<JSAMPROW>(raster.add_row());
        jpeg_read_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_decompress(&jpeg);
    if (orientation >= 2 && orientation <= 8) return turned_upright(raster, orientation);
    return raster;
}

}  // namespace warpglass::io
