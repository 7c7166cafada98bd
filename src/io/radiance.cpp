// Radiance HDR: lines of text, an empty line, the size, and then rows of three mantissas and an exponent a pixel.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <sstream>

#include "core/text.hpp"
#include "io/raster.hpp"
#include "io/refusal.hpp"

namespace warpglass::io {
namespace {

using Rgbe = std::array<unsigned char, 4>;

struct RadianceCursor {
    std::string_view bytes;
    std::size_t at = 0;

    [[noreturn]] void refuse(std::string_view cause) const { refuse_at(at, cause); }

    unsigned char next() {
        if (at == bytes.size()) refuse("the HDR file ends early");
        return bytes[at++];
    }

    std::string_view line() {
        const std::size_t start = at;
        while (next() != '\n') continue;
        const std::string_view text = bytes.substr(start, at - 1 - start);
        return text.substr(0, text.find('\r'));
    }

    // A row that starts with 2, 2 and its width holds each of the four bytes in runs of its own.
    void read_row(std::vector<Rgbe>& row) {
        const std::string_view start = bytes.substr(at, 3);
        const bool may_be_split = row.size() >= 8 && row.size() < 0x8000;
        if (!may_be_split || start.size() < 3 || !start.starts_with("\2\2") || (start[2] & 0x80) != 0)
            return read_pixels(row);
        at += 2;
        const std::size_t high = next();
        if ((high << 8 | next()) != row.size()) refuse("a row's length is not the image's width");
        for (std::size_t part = 0; part < 4; ++part) {
            for (std::size_t x = 0; x < row.size();) {
                const std::size_t code = next();
                const bool repeats = code > 128;
                const std::size_t count = repeats ? code - 128 : code;
                if (count == 0 || count > row.size() - x) refuse("a run is empty, or passes the end of its row");
                const unsigned char repeated = repeats ? next() : 0;
                for (const std::size_t end = x + count; x < end; ++x) row[x][part] = repeats ? repeated : next();
            }
        }
    }

    // Here the pixel (1, 1, 1, n) repeats the one before. Several in turn are the digits of one count.
    void read_pixels(std::vector<Rgbe>& row) {
        int shift = 0;
        for (std::size_t x = 0; x < row.size();) {
            const Rgbe pixel{next(), next(), next(), next()};
            if (pixel[0] != 1 || pixel[1] != 1 || pixel[2] != 1 || x == 0) {
                row[x++] = pixel;
                shift = 0;
                continue;
            }
            const std::size_t count = std::size_t{pixel[3]} << shift;
            if (shift > 16 || count > row.size() - x) refuse("a run passes the end of its row");
            std::fill_n(row.data() + x, count, row[x - 1]);
            x += count;
            shift += 8;
        }
    }
};

}  // namespace

Raster read_radiance(std::string_view bytes, Progress& progress) {
    RadianceCursor cursor{bytes};
    std::vector<std::string> notices;
    for (std::string_view line = cursor.line(); !line.empty(); line = cursor.line()) {
        const std::string_view key = line.substr(0, line.find('=') + 1);
        if ((key == "EXPOSURE=" || key == "COLORCORR=" || key == "PIXASPECT=") && notices.size() < 3 &&
            parse_number<double>(trimmed(line.substr(key.size()))) != 1)
            notices.push_back(fmt::format("its {} is not applied", excerpt(line)));
        if (line.starts_with("FORMAT=") && line.find("32-bit_rle_rgbe") == line.npos)
            cursor.refuse("the FORMAT is not 32-bit_rle_rgbe, the only one that is supported");
    }
    std::istringstream size{std::string(cursor.line().substr(0, 100))};
    std::string down, across;
    std::size_t height = 0, width = 0;
    if (!(size >> down >> height >> across >> width) || (down != "-Y" && down != "+Y") ||
        (across != "+X" && across != "-X"))
        cursor.refuse("the size is not given by rows, as in '-Y 480 +X 640'");

    Raster raster = Raster::shaped(width, height, 3, ElementType::float32, 0);
    raster.is_linear = true;
    raster.notices = std::move(notices);
    std::vector<Rgbe> row(width);
    for (std::size_t y = 0; y < height; ++y) {
        progress.report(y, height);
        cursor.read_row(row);
        if (across == "-X") std::ranges::reverse(row);
        std::byte* to = raster.add_row();
        for (const auto& [red, green, blue, exponent] : row) {
            const float unit = exponent == 0 ? 0 : std::ldexp(1.0F, exponent - 136);
            const float colour[] = {unit * red, unit * green, unit * blue};
            std::memcpy(to, colour, sizeof colour);
            to += sizeof colour;
        }
    }
    const auto start_of = [&](std::size_t y) { return raster.samples.data() + y * raster.row_bytes(); };
    for (std::size_t y = 0; down == "+Y" && y < height / 2; ++y)
        std::swap_ranges(start_of(y), start_of(y + 1), start_of(height - 1 - y));
    return raster;
}

}  // namespace warpglass::io
