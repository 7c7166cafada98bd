// A TIFF file's pages, their tags and their samples.
#pragma once

#include <tiffio.h>

#include "io/byte_source.hpp"
#include "io/dataset.hpp"

namespace warpglass::io {

struct PageFormat {
    bool operator==(const PageFormat&) const = default;

    // Throws InputError if it is not supported.
    ElementType type() const;

    std::int64_t width, height;
    int samples, bits, number, photometric;
    bool is_planar;
};

// It is at one page at a time. Failures throw InputError.
class TiffFile {
public:
    explicit TiffFile(const ByteSource& source);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    TIFF* get() const { return tiff_.get(); }
    // Returns false at the last page.
    bool next_page();
    std::uint64_t page_offset() const { return TIFFCurrentDirOffset(get()); }
    // It takes libtiff through all the pages before that one.
    void go_to(std::uint64_t page_offset);

    template <class T>
    T tag(ttag_t name, T absent = {}) const {
        T value = absent;
        TIFFGetField(get(), name, &value);
        return value;
    }

    // The values of a tag that libtiff may not know. It is empty if they are of another type.
    template <class T>
    std::span<const T> list(ttag_t name, TIFFDataType type) const {
        const auto [data, count] = untyped_list(name, type);
        return {static_cast<const T*>(data), count};
    }
    std::string text(ttag_t name) const;

    PageFormat format() const;
    // What the page leaves out, as a sparse one does, gets the value `absent`.
    void append_samples(std::vector<std::byte>& values, double absent, Progress& progress) const;
    // For palettes, YCbCr, CMYK and Lab.
    void append_rgb(std::vector<std::byte>& values) const;

private:
    static tmsize_t read(thandle_t handle, void* to, tmsize_t wanted);
    static toff_t seek(thandle_t handle, toff_t offset, int whence);
    std::pair<const void*, std::size_t> untyped_list(ttag_t name, TIFFDataType type) const;

    const ByteSource& source_;
    std::size_t offset_ = 0;
    std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

}  // namespace warpglass::io
