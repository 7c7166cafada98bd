#include "io/tiff_file.hpp"

#include <algorithm>
#include <cfloat>
#include <cstdarg>
#include <mutex>

#include "core/rounding.hpp"
#include "io/refusal.hpp"

namespace warpglass::io {
namespace {

// libtiff has one handler for the whole process.
thread_local std::string first_tiff_error;

void note_tiff_error(const char* /*module*/, const char* format, va_list arguments) {
    char text[256];
    std::vsnprintf(text, sizeof text, format, arguments);
    if (first_tiff_error.empty()) first_tiff_error = text;
}

void require_tiff(bool has_succeeded) {
    if (!has_succeeded)
        throw InputError("the TIFF cannot be read: " + (first_tiff_error.empty() ? "it ends early" : first_tiff_error));
}

// Samples that fill no whole bytes are packed from the highest bit down.
void unpack_samples(const std::byte* from, int bits, std::size_t count, std::byte* to) {
    if (bits % 8 == 0) return void(std::memcpy(to, from, count * bits / 8));
    for (std::size_t sample = 0, bit = 0; sample < count; ++sample) {
        std::uint16_t value = 0;
        for (int i = 0; i < bits; ++i, ++bit)
            value = value << 1 | (static_cast<int>(from[bit / 8]) >> (7 - bit % 8) & 1);
        if (bits < 8) to[sample] = static_cast<std::byte>(value);
        if (bits > 8) std::memcpy(to + 2 * sample, &value, 2);
    }
}

void fill_samples(ElementType type, double value, std::size_t count, std::byte* to) {
    const auto fill = [&](auto number) {
        for (std::size_t i = 0; i < count; ++i) std::memcpy(to + i * size_of(type), &number, sizeof number);
    };
    if (type == ElementType::float64) return fill(value);
    if (type == ElementType::float32)
        return fill(static_cast<float>(std::isfinite(value) ? std::clamp<double>(value, -FLT_MAX, FLT_MAX) : value));
    if (!is_integer(type) || !(std::abs(value) < 0x1p63)) return;
    const auto whole = static_cast<std::uint64_t>(static_cast<std::int64_t>(value));
    switch (size_of(type)) {
        case 1: return fill(static_cast<std::uint8_t>(whole));
        case 2: return fill(static_cast<std::uint16_t>(whole));
        case 4: return fill(static_cast<std::uint32_t>(whole));
        default: return fill(whole);
    }
}

}  // namespace

ElementType PageFormat::type() const {
    using enum ElementType;
    const int place = bits <= 8 ? 0 : bits <= 16 ? 1 : bits == 32 ? 2 : bits == 64 ? 3 : -1;
    const bool is_whole = place >= 0 && bits == 8 << place;
    if ((number == SAMPLEFORMAT_UINT || number == SAMPLEFORMAT_VOID) && place >= 0)
        return std::array{uint8, uint16, uint32, uint64}[place];
    if (number == SAMPLEFORMAT_INT && is_whole) return std::array{int8, int16, int32, int64}[place];
    if (number == SAMPLEFORMAT_IEEEFP && is_whole && place > 0) return std::array{float16, float32, float64}[place - 1];
    if (number == SAMPLEFORMAT_COMPLEXIEEEFP && (bits == 64 || bits == 128)) return bits == 64 ? complex64 : complex128;
    throw InputError(fmt::format("its samples, of {} bits in format {}, are not supported", bits, number));
}

TiffFile::TiffFile(const ByteSource& source) : source_(source) {
    static std::once_flag once;
    std::call_once(once, [] {
        TIFFSetWarningHandler(nullptr);
        TIFFSetErrorHandler(note_tiff_error);
    });
    first_tiff_error.clear();
    const auto no_write = [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; };
    const auto size = [](thandle_t self) -> toff_t { return static_cast<TiffFile*>(self)->source_.size(); };
    tiff_.reset(TIFFClientOpen(
        "TIFF", "rm", this, read, no_write, seek, [](thandle_t) { return 0; }, size, nullptr, nullptr));
    require_tiff(tiff_ != nullptr);
}

tmsize_t TiffFile::read(thandle_t handle, void* to, tmsize_t wanted) try {
    TiffFile& self = *static_cast<TiffFile*>(handle);
    const std::size_t count =
        std::min<std::size_t>(wanted, self.source_.size() - std::min(self.offset_, self.source_.size()));
    self.source_.read(self.offset_, {static_cast<std::byte*>(to), count});
    self.offset_ += count;
    return static_cast<tmsize_t>(count);
} catch (const InputError&) {
    return 0;  // libtiff 4.5 would take -1 for a count, and write before its buffer.
}

toff_t TiffFile::seek(thandle_t handle, toff_t offset, int whence) {
    TiffFile& self = *static_cast<TiffFile*>(handle);
    return self.offset_ = offset + (whence == SEEK_CUR ? self.offset_ : whence == SEEK_END ? self.source_.size() : 0);
}

bool TiffFile::next_page() {
    if (TIFFLastDirectory(get()) != 0) return false;
    require_tiff(TIFFReadDirectory(get()) != 0);
    return true;
}

void TiffFile::go_to(std::uint64_t page_offset) {
    require_tiff(TIFFSetSubDirectory(get(), page_offset) != 0);
}

// How libtiff hands over a tag's count depends on whether its version knows the tag.
std::pair<const void*, std::size_t> TiffFile::untyped_list(ttag_t name, TIFFDataType type) const {
    const TIFFField* field = TIFFFindField(get(), name, type);
    if (field == nullptr || field != TIFFFindField(get(), name, TIFF_ANY)) return {};
    void* data = nullptr;
    if (TIFFFieldPassCount(field) == 0) {
        const bool is_there = type == TIFF_ASCII && TIFFGetField(get(), name, &data) != 0 && data != nullptr;
        return {data, is_there ? std::strlen(static_cast<const char*>(data)) : 0};
    }
    std::uint32_t count = 0;
    std::uint16_t short_count = 0;
    TIFFFieldReadCount(field) == TIFF_VARIABLE2 ? TIFFGetField(get(), name, &count, &data)
                                                : TIFFGetField(get(), name, &short_count, &data);
    return {data, data == nullptr ? 0 : count + short_count};
}

std::string TiffFile::text(ttag_t name) const {
    const std::span<const char> letters = list<char>(name, TIFF_ASCII);
    return {letters.begin(), std::ranges::find(letters, '\0')};
}

PageFormat TiffFile::format() const {
    return {tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
            tag<std::uint32_t>(TIFFTAG_IMAGELENGTH),
            tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1),
            tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1),
            tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT),
            tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK),
            tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE};
}

// A strip is a tile as wide as the page.
void TiffFile::append_samples(std::vector<std::byte>& values, double absent, Progress& progress) const {
    TIFF* tiff = get();
    const PageFormat page = format();
    const bool is_tiled = TIFFIsTiled(tiff) != 0;
    const std::int64_t across = is_tiled ? tag<std::uint32_t>(TIFFTAG_TILEWIDTH) : page.width;
    const std::int64_t down =
        is_tiled ? tag<std::uint32_t>(TIFFTAG_TILELENGTH)
                 : std::min<std::int64_t>(tag<std::uint32_t>(TIFFTAG_ROWSPERSTRIP, UINT32_MAX), page.height);
    const std::int64_t samples = page.is_planar ? 1 : page.samples, pixel_bytes = samples * size_of(page.type());
    if (across < 1 || down < 1 || across > page.width + 4096 || down > page.height + 4096 ||
        tag<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1) != 1)
        throw InputError("its strips or tiles do not suit its size, or are three-dimensional");
    const std::int64_t stored_row = divide_up<std::int64_t>(across * samples * page.bits, 8);
    const std::size_t block_bytes = checked_bytes({down, stored_row}, ElementType::uint8, Dataset::max_unpacked_bytes);
    // It is not cleared, so that a page that is not really there takes no memory.
    const std::unique_ptr<std::byte[]> block(new std::byte[block_bytes]);
    for (int plane = 0; plane < page.samples / samples; ++plane) {
        for (std::int64_t top = 0; top < page.height; top += down) {
            progress.report(values.size(), values.capacity());
            const std::int64_t rows = std::min(down, page.height - top);
            const std::size_t first = values.size();
            for (std::int64_t left = 0; left < page.width; left += across) {
                const std::uint32_t index =
                    is_tiled ? TIFFComputeTile(tiff, left, top, 0, plane) : TIFFComputeStrip(tiff, top, plane);
                int has_failed = 0;
                const bool is_absent = TIFFGetStrileByteCountWithErr(tiff, index, &has_failed) == 0 &&
                                       has_failed == 0 && TIFFGetStrileOffset(tiff, index) == 0;
                const auto read_block = is_tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
                require_tiff(is_absent || read_block(tiff, index, block.get(), static_cast<tmsize_t>(block_bytes)) >=
                                              rows * stored_row);
                values.resize(first + rows * page.width * pixel_bytes);
                for (std::int64_t row = 0; row < rows; ++row) {
                    const std::size_t count = std::min(across, page.width - left) * samples;
                    std::byte* to = &values[first + (row * page.width + left) * pixel_bytes];
                    is_absent ? fill_samples(page.type(), absent, count, to)
                              : unpack_samples(&block[row * stored_row], page.bits, count, to);
                }
            }
        }
    }
}

void TiffFile::append_rgb(std::vector<std::byte>& values) const {
    const PageFormat page = format();
    const std::size_t count = page.width * page.height;
    const std::unique_ptr<std::uint32_t[]> pixels(new std::uint32_t[count]);
    const int as_stored = tag<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    require_tiff(TIFFReadRGBAImageOriented(get(), page.width, page.height, pixels.get(), as_stored, 1) != 0);
    for (std::size_t i = 0; i < count; ++i) {
        for (const int shift : {0, 8, 16}) values.push_back(static_cast<std::byte>(pixels[i] >> shift));
    }
}

}  // namespace warpglass::io
