#include "io/tiff.hpp"

#include <tiffio.h>

#include <algorithm>
#include <cstdarg>
#include <mutex>

#include "io/exif.hpp"
#include "io/refusal.hpp"
#include "io/tiff_stack.hpp"
#include "platform/host.hpp"

namespace warpglass::io {
namespace {

constexpr std::int64_t max_pages = 1 << 17;

// libtiff has one handler for the whole process.
thread_local std::string first_tiff_error;

void note_tiff_error(const char* /*module*/, const char* format, va_list arguments) {
    char text[256];
    std::vsnprintf(text, sizeof text, format, arguments);
    if (first_tiff_error.empty()) first_tiff_error = text;
}

class TiffFile {
public:
    explicit TiffFile(const ByteSource& source) : source_(source) {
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
        require(tiff_ != nullptr);
    }

    TIFF* get() const { return tiff_.get(); }

    static void require(bool has_succeeded) {
        if (!has_succeeded)
            throw InputError("the TIFF cannot be read: " +
                             (first_tiff_error.empty() ? "it ends early" : first_tiff_error));
    }

    template <class T>
    T tag(ttag_t name, T absent = {}) const {
        T value = absent;
        TIFFGetField(get(), name, &value);
        return value;
    }

private:
    static tmsize_t read(thandle_t handle, void* to, tmsize_t wanted) try {
        TiffFile& self = *static_cast<TiffFile*>(handle);
        const std::size_t count =
            std::min<std::size_t>(wanted, self.source_.size() - std::min(self.offset_, self.source_.size()));
        self.source_.read(self.offset_, {static_cast<std::byte*>(to), count});
        self.offset_ += count;
        return static_cast<tmsize_t>(count);
    } catch (const InputError&) {
        return 0;  // libtiff 4.5 would take -1 for a count, and write before its buffer.
    }

    static toff_t seek(thandle_t handle, toff_t offset, int whence) {
        TiffFile& self = *static_cast<TiffFile*>(handle);
        return self.offset_ = offset + (whence == SEEK_CUR   ? self.offset_
                                        : whence == SEEK_END ? self.source_.size()
                                                             : 0);
    }

    const ByteSource& source_;
    std::size_t offset_ = 0;
    std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

struct PageFormat {
    explicit PageFormat(const TiffFile& file)
        : width(file.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH)),
          height(file.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH)),
          samples(file.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1)),
          bits(file.tag<std::uint16_t>(TIFFTAG_BITSPERSAMPLE, 1)),
          number(file.tag<std::uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT)),
          photometric(file.tag<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK)),
          is_planar(file.tag<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE) {}

    bool operator==(const PageFormat&) const = default;

    ElementType type() const {
        using enum ElementType;
        const int place = bits <= 8 ? 0 : bits <= 16 ? 1 : bits == 32 ? 2 : bits == 64 ? 3 : -1;
        const bool is_whole = place >= 0 && bits == 8 << place;
        if ((number == SAMPLEFORMAT_UINT || number == SAMPLEFORMAT_VOID) && place >= 0)
            return std::array{uint8, uint16, uint32, uint64}[place];
        if (number == SAMPLEFORMAT_INT && is_whole) return std::array{int8, int16, int32, int64}[place];
        if (number == SAMPLEFORMAT_IEEEFP && is_whole && place > 0)
            return std::array{float16, float32, float64}[place - 1];
        if (number == SAMPLEFORMAT_COMPLEXIEEEFP && (bits == 64 || bits == 128))
            return bits == 64 ? complex64 : complex128;
        throw InputError(fmt::format("its samples, of {} bits in format {}, are not supported", bits, number));
    }

    std::int64_t width, height;
    int samples, bits, number, photometric;
    bool is_planar;
};

struct Series {
    PageFormat format;
    std::int64_t first_page;
    std::vector<std::uint64_t> offsets{};
};

// Thumbnails, the levels of a pyramid and masks are left out.
std::vector<Series> list_series(const TiffFile& file, Progress& progress) {
    std::vector<Series> all;
    std::int64_t page = 0;
    do {
        progress.report(0, 1);
        if (page == max_pages) throw InputError(fmt::format("it has more than the limit of {} pages", max_pages));
        if (page == 0 ||
            (file.tag<std::uint32_t>(TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0) {
            if (all.empty() || all.back().format != PageFormat(file)) all.push_back({PageFormat(file), page});
            all.back().offsets.push_back(TIFFCurrentDirOffset(file.get()));
        }
        ++page;
        if (TIFFLastDirectory(file.get()) != 0) return all;
    } while (TIFFReadDirectory(file.get()) != 0);
    TiffFile::require(false);
    return all;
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

// A strip is a tile as wide as the page.
void append_page(const TiffFile& file, const PageFormat& page, std::vector<std::byte>& values, Progress& progress) {
    TIFF* tiff = file.get();
    const bool is_tiled = TIFFIsTiled(tiff) != 0;
    const std::int64_t across = is_tiled ? file.tag<std::uint32_t>(TIFFTAG_TILEWIDTH) : page.width;
    const std::int64_t down =
        is_tiled ? file.tag<std::uint32_t>(TIFFTAG_TILELENGTH)
                 : std::min<std::int64_t>(file.tag<std::uint32_t>(TIFFTAG_ROWSPERSTRIP, UINT32_MAX), page.height);
    const std::int64_t samples = page.is_planar ? 1 : page.samples, pixel_bytes = samples * size_of(page.type());
    if (across < 1 || down < 1 || across > page.width + 4096 || down > page.height + 4096 ||
        file.tag<std::uint32_t>(TIFFTAG_IMAGEDEPTH, 1) != 1)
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
                const auto size = static_cast<tmsize_t>(block_bytes);
                const tmsize_t got =
                    is_tiled ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, left, top, 0, plane), block.get(), size)
                             : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, top, plane), block.get(), size);
                TiffFile::require(got >= rows * stored_row);
                values.resize(first + rows * page.width * pixel_bytes);
                for (std::int64_t row = 0; row < rows; ++row) {
                    unpack_samples(&block[row * stored_row], page.bits, std::min(across, page.width - left) * samples,
                                   &values[first + (row * page.width + left) * pixel_bytes]);
                }
            }
        }
    }
}

// For palettes, YCbCr, CMYK and Lab.
void append_as_rgb(const TiffFile& file, const PageFormat& page, std::vector<std::byte>& values) {
    const std::size_t count = page.width * page.height;
    const std::unique_ptr<std::uint32_t[]> pixels(new std::uint32_t[count]);
    const int as_stored = file.tag<std::uint16_t>(TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
    TiffFile::require(TIFFReadRGBAImageOriented(file.get(), page.width, page.height, pixels.get(), as_stored, 1) != 0);
    for (std::size_t i = 0; i < count; ++i) {
        for (const int shift : {0, 8, 16}) values.push_back(static_cast<std::byte>(pixels[i] >> shift));
    }
}

std::vector<GridAxis> axes_of(const TiffFile& file, const PageFormat& page, bool is_converted, const TiffStack& stack) {
    using Role = GridAxis::Role;
    std::uint16_t extra_count = 0, *extras = nullptr;
    TIFFGetField(file.get(), TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    const bool has_alpha = extra_count == 1 && extras[0] != EXTRASAMPLE_UNSPECIFIED;
    const bool is_colour = is_converted || page.photometric == PHOTOMETRIC_RGB || (page.samples == 2 && has_alpha);
    std::vector<GridAxis> axes{{page.width}, {page.height}};
    for (int i = 0; i < 2; ++i) {
        const auto resolution = file.tag<float>(i == 0 ? TIFFTAG_XRESOLUTION : TIFFTAG_YRESOLUTION);
        axes[i].spacing = stack.is_imagej && resolution > 0 ? 1 / resolution : stack.pixel_size[i];
    }
    axes.insert(page.is_planar && !is_converted ? axes.end() : axes.begin(),
                {is_converted ? 3 : page.samples, is_colour ? Role::colour : Role::other, "sample"});
    for (GridAxis axis : stack.axes) {
        // A volume has one value to a voxel, so pages in colour are pictures.
        if (is_colour && axis.role == Role::space) axis = {axis.size, Role::other, "page"};
        axes.push_back(axis);
    }
    return axes;
}

void invert(HostArray& array, int bits) {
    const auto white = static_cast<std::uint16_t>((1 << bits) - 1);
    const auto* mask = reinterpret_cast<const std::byte*>(&white);
    for (std::size_t i = 0; i < array.bytes.size(); ++i)
        array.bytes[i] ^= bits <= 8 ? static_cast<std::byte>(white) : mask[i % 2];
}

}  // namespace

bool is_tiff(std::string_view bytes) {
    using namespace std::string_view_literals;
    return std::ranges::count(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, bytes.substr(0, 4)) > 0;
}

Dataset read_tiff(const ByteSource& source, const ReadOptions& options, Progress& progress) {
    const TiffFile file(source);
    const std::vector<Series> all = list_series(file, progress);
    std::vector<NamedArray> names;
    names.reserve(all.size());
    for (const auto& [format, first_page, offsets] : all)
        names.push_back({std::to_string(first_page), 1.0 * format.width * format.height * offsets.size()});
    Dataset choice;
    const Series& series = all[all.size() > 1 ? choose_array(choice, names, options.array) : 0];
    const PageFormat& page = series.format;

    TiffFile::require(TIFFSetSubDirectory(file.get(), series.offsets.front()) != 0);
    const TiffStack stack(file.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION, ""), std::ssize(series.offsets));
    const int orientation = file.tag<std::uint16_t>(TIFFTAG_ORIENTATION);
    // ImageJ's palette is only a colour map for its measurements.
    const bool is_converted =
        page.photometric == PHOTOMETRIC_PALETTE ? !stack.is_imagej : page.photometric > PHOTOMETRIC_MASK;
    const ElementType type = is_converted ? ElementType::uint8 : page.type();
    const Grid grid(axes_of(file, page, is_converted, stack), type, ArrayKind::image);
    platform::require_host_memory(2 * grid.bytes());

    std::vector<std::byte> values;
    values.reserve(grid.bytes());
    std::endian order = std::endian::native;
    if (stack.count() > std::ssize(series.offsets)) {
        if (file.tag<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE) != COMPRESSION_NONE || page.bits % 8 != 0)
            throw InputError(fmt::format("it has one of the {} pages that ImageJ's description names", stack.count()));
        const std::size_t start = TIFFGetStrileOffset(file.get(), 0);
        append_pieces(values, grid.bytes(), progress,
                      [&](std::size_t done, auto piece) { source.read(start + done, piece); });
        order = TIFFIsBigEndian(file.get()) != 0 ? std::endian::big : std::endian::little;
    }
    for (std::size_t index = 0; values.size() < grid.bytes(); ++index) {
        // Going to a page by its offset takes libtiff through all the pages before it.
        while (TIFFCurrentDirOffset(file.get()) != series.offsets.at(index))
            TiffFile::require(TIFFReadDirectory(file.get()) != 0);
        is_converted ? append_as_rgb(file, page, values) : append_page(file, page, values, progress);
    }

    Dataset dataset = grid.decode({reinterpret_cast<const char*>(values.data()), values.size()}, order, progress);
    dataset.name = choice.name;
    dataset.names = choice.names;
    dataset.notices.insert(dataset.notices.begin(), choice.notices.begin(), choice.notices.end());
    if (type == ElementType::uint8 || type == ElementType::uint16) {
        dataset.white = is_converted ? 255 : static_cast<float>((1 << page.bits) - 1);
        if (page.photometric == PHOTOMETRIC_MINISWHITE) invert(dataset.array, page.bits);
        if (page.photometric == PHOTOMETRIC_MINISWHITE && page.bits > 1)
            dataset.notices.emplace_back("it says that 0 is white, so its values are inverted");
    }
    if (dataset.kind == ArrayKind::image)
        turn_upright(dataset.array, dataset.axes == Dataset::Axes::picture, orientation);
    if (dataset.kind == ArrayKind::volume && stack.is_guess)
        dataset.notices.emplace_back(
            "its pages are taken to be slices, one pixel apart: set spacing, or for a film use --scene image");
    return dataset;
}

}  // namespace warpglass::io
