// NumPy's .npy files, versions 1 to 3.
#pragma once

#include <functional>
#include <string_view>

#include "io/dataset.hpp"

namespace warpglass::io {

// A field of a structured array. One that holds several numbers is listed once for each.
struct NpyField {
    enum class Holds { number, bytes, characters };

    std::string name;
    std::size_t offset = 0, bytes = 0;
    Holds holds = Holds::number;
    NumberFormat format{};
};

struct NpyHeader {
    NumberFormat format;
    std::vector<NpyField> fields;  // in place of the format
    std::size_t element_bytes = 0;
    bool fortran_order = false;
    ArrayShape shape;
    std::size_t count = 1;  // the product of the shape
    std::size_t data_offset = 0;
    std::string comment;  // what follows a '#' after the dictionary
};

// Fills the span with a file's next bytes.
using ReadNext = std::function<void(std::span<std::byte>)>;

bool is_npy(std::string_view bytes);

// These throw InputError, before they allocate, if a file of that size is broken or too short.
NpyHeader read_npy_header(std::size_t size, const ReadNext& read);
// A structured array is read as bodies.
Dataset read_npy(std::size_t size, const ReadNext& read, const ReadOptions& options, Progress& progress);
Dataset read_npy(std::string_view bytes, Progress& progress);
// Throws InputError if a file that starts so is past a limit.
void check_npy_limits(std::string_view start, const ReadOptions& options);

// The comment with which an array reopens as that kind.
std::string kind_comment(ArrayKind kind, Dataset::Axes axes = Dataset::Axes::by_shape);

std::string write_npy_header(ElementType element, const ArrayShape& shape, std::string_view comment);
// `elements` are the bytes of an array in this machine's byte order, with the last axis fastest. NumPy reads
// the header as Python, and so passes over the comment, which must be one line.
std::string write_npy(ElementType element, std::span<const std::size_t> shape, std::span<const std::byte> elements,
                      Progress& progress = unwatched(), std::string_view comment = {});

}  // namespace warpglass::io
