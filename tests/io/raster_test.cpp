#include "io/raster.hpp"

#include <gtest/gtest.h>
#include <jpeglib.h>
#include <png.h>

#include <cmath>

#include "core/input_error.hpp"
#include "io/npy.hpp"
#include "io/png.hpp"

namespace warpglass::io {
namespace {

using namespace std::string_literals;
using Samples = std::vector<float>;

Raster raster_from(std::string_view bytes) {
    Progress progress;
    return read_raster(bytes, progress);
}

Samples samples_of(const Raster& raster) {
    Samples all;
    for (int y = 0; y < raster.size.height; ++y) {
        for (const float value : raster.row(y)) all.push_back(value);
    }
    return all;
}

void expect_raster(std::string_view bytes, Size size, float white, const Samples& samples) {
    const Raster raster = raster_from(bytes);
    EXPECT_EQ(raster.size, size);
    EXPECT_EQ(raster.white, white);
    EXPECT_EQ(samples_of(raster), samples);
}

void expect_no_raster(std::string_view bytes, std::string_view words) {
    try {
        raster_from(bytes);
        ADD_FAILURE() << "no refusal with: " << words;
    } catch (const InputError& error) {
        EXPECT_NE(std::string_view(error.what()).find(words), std::string::npos)
            << error.what() << "\nlacks: " << words;
    }
}

void expect_every_cut_refused(std::string_view bytes) {
    for (std::size_t length = 12; length < bytes.size(); ++length)
        expect_no_raster(bytes.substr(0, length), "ends early");
}

// The rows are as the file has them. A palette is red, half-clear green, blue and black. With no rows, the file breaks
// off.
std::string typed_png(Size size, int depth, int type, std::vector<std::string> rows,
                      int interlace = PNG_INTERLACE_NONE) {
    std::string bytes;
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    const auto append = [](png_structp to, png_bytep from, std::size_t count) {
        static_cast<std::string*>(png_get_io_ptr(to))->append(from, from + count);
    };
    png_set_write_fn(png, &bytes, append, [](png_structp) {});
    png_set_IHDR(png, info, size.width, size.height, depth, type, interlace, 0, 0);
    const png_color palette[] = {{255, 0, 0}, {0, 255, 0}, {0, 0, 255}, {0, 0, 0}};
    const png_byte alphas[] = {255, 128};
    if (type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, palette, 4);
        png_set_tRNS(png, info, alphas, 2, nullptr);
    }
    png_write_info(png, info);
    for (int pass = png_set_interlace_handling(png); pass > 0; --pass) {
        for (std::string& row : rows) png_write_row(png, reinterpret_cast<png_bytep>(row.data()));
    }
    if (!rows.empty()) png_write_end(png, nullptr);
    png_destroy_write_struct(&png, &info);
    return rows.empty() ? bytes + "\0\0\0\0IDAT"s : bytes;
}

TEST(Png, KeepsTheFilesOwnValuesInEveryLayout) {
    expect_raster(typed_png({2, 1}, 16, PNG_COLOR_TYPE_GRAY, {"\x01\x02\xff\xfe"}), {2, 1}, 65535, {258, 65534});
    expect_raster(typed_png({3, 1}, 1, PNG_COLOR_TYPE_GRAY, {"\xa0"}), {3, 1}, 1, {1, 0, 1});
    expect_raster(typed_png({1, 2}, 8, PNG_COLOR_TYPE_GA, {"\1\2", "\3\4"}), {1, 2}, 255, {1, 2, 3, 4});
    expect_raster(typed_png({2, 1}, 2, PNG_COLOR_TYPE_PALETTE, {"\x90"}), {2, 1}, 255,
                  {0, 0, 255, 255, 0, 255, 0, 128});
    expect_raster(typed_png({3, 3}, 8, PNG_COLOR_TYPE_GRAY, {"\1\2\3", "\4\5\6", "\7\10\11"}, PNG_INTERLACE_ADAM7),
                  {3, 3}, 255, {1, 2, 3, 4, 5, 6, 7, 8, 9});
}

TEST(Png, AMaskKeepsItsPaletteIndicesUnlessItsBackgroundIsNotTheFirst) {
    const auto labels = [](const char* row) {
        Progress progress;
        return samples_of(read_mask(typed_png({2, 1}, 2, PNG_COLOR_TYPE_PALETTE, {row}), progress));
    };
    EXPECT_EQ(labels("\x90"), (Samples{2, 1}));
    EXPECT_EQ(labels("\xc0"), (Samples{0, 0, 0, 255, 255, 0, 0, 255}));
}

TEST(Png, ReadsBackWhatItWrites) {
    for (const ElementType element : {ElementType::uint8, ElementType::uint16}) {
        for (int channels = 1; channels <= 4; ++channels) {
            Raster raster = Raster::shaped(5, 3, channels, element, element == ElementType::uint8 ? 255 : 65535);
            while (raster.samples.size() < raster.bytes())
                raster.samples.push_back(static_cast<std::byte>(raster.samples.size() * 37));
            expect_raster(encode_png(raster), raster.size, raster.white, samples_of(raster));
        }
    }
}

TEST(Png, RefusesBrokenAndOversizedFiles) {
    std::string bytes = typed_png({2, 1}, 8, PNG_COLOR_TYPE_RGB, {"\1\2\3\4\5\6"});
    expect_every_cut_refused(bytes);
    bytes[bytes.find("IDAT") + 8] ^= 1;
    expect_no_raster(bytes, "the PNG is damaged");
    expect_no_raster(typed_png({70000, 1}, 8, PNG_COLOR_TYPE_GRAY, {}), "70000x1 image is too large");
    expect_no_raster(typed_png({16384, 16384}, 16, PNG_COLOR_TYPE_RGBA, {}), "ends early");
}

// 32x16, black but for a top left corner of 8x8 that is white, or red.
std::string typed_jpeg(int channels, bool progressive, const std::string& exif = "") {
    jpeg_compress_struct jpeg{};
    jpeg_error_mgr errors{};
    jpeg.err = jpeg_std_error(&errors);
    jpeg_create_compress(&jpeg);
    std::string bytes(1 << 14, '\0');
    auto* to = reinterpret_cast<unsigned char*>(bytes.data());
    unsigned long length = bytes.size();
    jpeg_mem_dest(&jpeg, &to, &length);
    jpeg.image_width = 32;
    jpeg.image_height = 16;
    jpeg.input_components = channels;
    jpeg.in_color_space = channels == 1 ? JCS_GRAYSCALE : (channels == 3 ? JCS_RGB : JCS_CMYK);
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 100, TRUE);
    if (progressive) jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    if (!exif.empty())
        jpeg_write_marker(&jpeg, JPEG_APP0 + 1, reinterpret_cast<const JOCTET*>(exif.data()), exif.size());
    for (int y = 0; y < 16; ++y) {
        JSAMPLE samples[32 * 4]{};
        for (int x = 0; y < 8 && x < 8 * channels; x += channels) samples[x] = 255;
        JSAMPROW row = samples;
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return bytes.substr(0, length);
}

TEST(Jpeg, ReadsBaselineAndProgressiveAndRefusesEitherCutShort) {
    for (const bool progressive : {false, true}) {
        const Raster raster = raster_from(typed_jpeg(3, progressive));
        ASSERT_EQ(raster.row_samples(), 96U);
        EXPECT_NEAR(raster.row(2)[6], 255, 4);
        EXPECT_NEAR(raster.row(2)[7], 0, 4);
        EXPECT_NEAR(raster.row(12)[90], 0, 4);
        const std::string bytes = typed_jpeg(1, progressive);
        expect_every_cut_refused(bytes);
        const std::string padded = bytes.substr(0, bytes.size() - 2) + std::string(24, '\0') + "\xff\xd9";
        EXPECT_EQ(raster_from(padded).samples, raster_from(bytes).samples);
        expect_no_raster(bytes.substr(0, bytes.size() - 4) + "\xff\xd9", "the JPEG cannot be read");
    }
    EXPECT_EQ(raster_from(typed_jpeg(4, false)).channels, 3);
    std::string huge = typed_jpeg(1, true);
    expect_no_raster(huge.replace(huge.find("\xff\xc2") + 5, 4, "\xf0\x01\xf0\x01"), "too large");
}

TEST(Jpeg, TurnsUprightByItsExifOrientation) {
    // Where the stored top left corner belongs: to the right, and at the bottom.
    constexpr std::pair<bool, bool> corners[] = {{false, false}, {true, false}, {true, true}, {false, true}};
    for (char orientation = 1; orientation <= 8; ++orientation) {
        const std::string big = "Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0"s + orientation;
        const std::string little = "Exif\0\0II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0"s + orientation + '\0';
        for (const std::string& exif : {big, little}) {
            const Raster raster = raster_from(typed_jpeg(1, false, exif));
            ASSERT_EQ(raster.size, (orientation < 5 ? Size{32, 16} : Size{16, 32}));
            const auto [right, bottom] = corners[(orientation - 1) % 4];
            EXPECT_GT(raster.row(bottom ? raster.size.height - 1 : 0)[right ? raster.size.width - 1 : 0], 250)
                << +orientation;
        }
    }
    EXPECT_EQ(raster_from(typed_jpeg(1, false, "Exif\0\0MM\0*\xff\xff\xff\xff"s)).size, (Size{32, 16}));
}

TEST(Netpbm, ReadsTextAndBinary) {
    expect_raster("P2 # a comment\r\n3 1\r\n#another\n1023\n0 7\t1023", {3, 1}, 1023, {0, 7, 1023});
    expect_raster("P3\n1 2\n9\n1 2 3\n4 5 6\n", {1, 2}, 9, {1, 2, 3, 4, 5, 6});
    expect_raster("P5 2 1 255\n\n#", {2, 1}, 255, {10, 35});
    expect_raster("P5\r\n2 1\r\n255\r\n\1\2", {2, 1}, 255, {1, 2});
    expect_raster("P6 1 1 65535\n\1\2\3\4\xff\xff", {1, 1}, 65535, {258, 772, 65535});
    expect_every_cut_refused("P6 2 1 65535\n123456789012");
    expect_no_raster("P2 2 1 9 3", "offset 10: the file ends early");
    expect_no_raster("P2 2 1 9 3 10", "10 is above the maximum");
    expect_no_raster("P2 2 1 9 3 1.5", "not a whole number");
    expect_no_raster("P2 2 1 0 0 0", "not from 1 to 65535");
    expect_no_raster("P5 0 4 255\n", "no pixels");
    expect_no_raster("P5 20000 20000 255\n", "too large");
    // In a bitmap 1 is black, and each binary row starts a byte.
    expect_raster("P1 3 2\n101\n0 1 1", {3, 2}, 1, {0, 1, 0, 1, 0, 0});
    expect_raster("P4 3 2\n\xa0\x7f", {3, 2}, 1, {0, 1, 0, 1, 0, 0});
    expect_every_cut_refused("P4 9 2\nabcd");
}

TEST(Radiance, ReadsPlainAndPackedRows) {
    const std::string header = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n";
    expect_raster(header + "+Y 2 +X 1\n\x80\x40\x20\x81\x80\x80\x80\x8b", {1, 2}, 0, {1024, 1024, 1024, 1, 0.5, 0.25});
    expect_raster(header + "-Y 1 -X 3\n\2\3\4\x88\1\1\1\1\5\6\7\x88", {3, 1}, 0, {5, 6, 7, 2, 3, 4, 2, 3, 4});
    const std::string packed = header + "-Y 1 +X 8\n\2\2\0\x08\x86\1\2\5\6\x88\2\x88\3\x88\x88"s;
    expect_raster(packed, {8, 1}, 0, {1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 5, 2, 3, 6, 2, 3});
    EXPECT_TRUE(raster_from(packed).is_linear);
    expect_every_cut_refused(packed);
    expect_no_raster(header + "-Y 1 +X 8\n\2\2\0\x08\x89\1"s, "passes the end");
    expect_no_raster(header + "+X 1 -Y 1\n", "by rows");
    expect_no_raster(header + "-Y 99999 +X 1\n", "too large");
    expect_no_raster("#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n", "FORMAT");
}

TEST(NpyRaster, KeepsValuesAndNamesThePlaceOfNan) {
    const auto npy = [](ElementType element, std::vector<std::size_t> shape, auto values) {
        return write_npy(element, shape, std::as_bytes(std::span(values)));
    };
    expect_raster(npy(ElementType::int16, {2, 1}, std::vector<std::int16_t>{-1000, 3000}), {1, 2}, 0, {-1000, 3000});
    expect_raster(npy(ElementType::uint8, {1, 1, 4}, "\1\2\3\xff"s), {1, 1}, 255, {1, 2, 3, 255});
    expect_no_raster(npy(ElementType::float32, {2, 1, 3}, Samples{0, 0, 0, 0, NAN, 0}),
                     "row 1, column 0: the value is NaN");
    expect_no_raster(npy(ElementType::float64, {1, 2}, std::vector{0.0, 1e300}),
                     "row 0, column 1: the value is infinite");
    expect_raster(npy(ElementType::float64, {1, 2}, std::vector{1e-200, 0.1}), {2, 1}, 0, {0, 0.1F});
    expect_raster(npy(ElementType::int32, {1, 2}, std::vector{(1 << 24) + 1, (1 << 24) + 1}), {2, 1}, 0,
                  {1 << 24, 1 << 24});
    expect_no_raster(npy(ElementType::uint8, {1, 1, 5}, "12345"s), "shape (1, 1, 5)");
    expect_no_raster(npy(ElementType::uint8, {70000, 2}, std::string(140000, 'a')), "too large");
    expect_no_raster(npy(ElementType::uint8, {2, 2}, "123"s), "ends early");
}

}  // namespace
}  // namespace warpglass::io
