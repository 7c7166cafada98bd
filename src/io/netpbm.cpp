// PBM, PGM and PPM: P1 to P3 in text, P4 to P6 in binary.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "io/raster.hpp"
#include "io/refusal.hpp"

namespace warpglass::io {
namespace {

struct NetpbmCursor {
    std::string_view bytes;
    std::size_t at = 0;

    [[noreturn]] void refuse(std::string_view cause) const { refuse_at(at, cause); }

    bool at_blank() const { return bytes[at] == ' ' || (bytes[at] >= '\t' && bytes[at] <= '\r'); }

    void skip_comment() {
        if (at < bytes.size() && bytes[at] == '#') at = std::min(bytes.find_first_of("\r\n", at), bytes.size());
    }

    void skip_to(std::string_view what) {
        for (skip_comment(); at < bytes.size() && at_blank(); skip_comment()) ++at;
        if (at == bytes.size()) refuse(fmt::format("the file ends early, before {}", what));
    }

    // Bits need no blanks between them.
    bool text_bit() {
        skip_to("a sample");
        if (bytes[at] != '0' && bytes[at] != '1') refuse("a sample is neither 0 nor 1");
        return bytes[at++] == '1';
    }

    // A row starts on a byte of its own. The caller has made sure that it is there.
    bool binary_bit(std::size_t x) {
        if (x % 8 == 0) ++at;
        return (static_cast<unsigned char>(bytes[at - 1]) >> (7 - x % 8) & 1) != 0;
    }

    std::size_t number(std::string_view what) {
        skip_to(what);
        std::size_t value = 0;
        const auto [end, error] = std::from_chars(&bytes[at], bytes.data() + bytes.size(), value);
        at = end - bytes.data();
        if (error != std::errc{} || (at < bytes.size() && !at_blank() && bytes[at] != '#'))
            refuse(fmt::format("{} is not a whole number, or is too large", what));
        return value;
    }

    // The caller has made sure that it is there.
    std::size_t binary_number(bool wide) {
        const auto next = [&]() -> std::size_t { return static_cast<unsigned char>(bytes[at++]); };
        const std::size_t first = next();
        return wide ? first << 8 | next() : first;
    }
};

}  // namespace

Raster read_netpbm(std::string_view bytes, Progress& progress) {
    NetpbmCursor cursor{bytes};
    const char kind = bytes.size() < 2 ? '?' : bytes[1];
    const bool binary = kind >= '4', is_bitmap = kind == '1' || kind == '4';
    cursor.at = std::min<std::size_t>(2, bytes.size());
    const std::size_t width = cursor.number("the width");
    const std::size_t height = cursor.number("the height");
    const std::size_t white = is_bitmap ? 1 : cursor.number("the maximum value");
    if (white < 1 || white > 65535) cursor.refuse(fmt::format("the maximum value, {}, is not from 1 to 65535", white));
    const bool wide = white > 255;
    Raster raster = Raster::shaped(width, height, kind == '3' || kind == '6' ? 3 : 1,
                                   wide ? ElementType::uint16 : ElementType::uint8, static_cast<float>(white));
    if (binary) {
        const std::size_t stored = is_bitmap ? (width + 7) / 8 * height : raster.bytes();
        cursor.skip_comment();
        // One blank ends the header. A CRLF counts as one where the length shows that it must.
        const bool crlf = bytes.substr(cursor.at, 2) == "\r\n" && bytes.size() == cursor.at + 2 + stored;
        cursor.at += crlf ? 2 : 1;
        if (const std::size_t end = cursor.at + stored; end > bytes.size()) {
            cursor.at = bytes.size();
            cursor.refuse(fmt::format("the file ends early: {}x{} pixels need {} bytes", width, height, end));
        }
    }
    for (std::size_t y = 0; y < height; ++y) {
        progress.report(y, height);
        std::byte* row = raster.add_row();
        for (std::size_t i = 0; i < raster.row_samples(); ++i) {
            if (is_bitmap) {
                row[i] = static_cast<std::byte>(
                    !(binary ? cursor.binary_bit(i) : cursor.text_bit()));  // A set bit is black.
                continue;
            }
            const std::size_t value = binary ? cursor.binary_number(wide) : cursor.number("a sample");
            if (value > white) cursor.refuse(fmt::format("the sample {} is above the maximum value, {}", value, white));
            const auto sample = static_cast<std::uint16_t>(value);
            if (wide) {
                std::memcpy(row + 2 * i, &sample, sizeof sample);
            } else {
                row[i] = static_cast<std::byte>(sample);
            }
        }
    }
    return raster;
}

}  // namespace warpglass::io
