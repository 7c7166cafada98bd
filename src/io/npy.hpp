// NumPy's .npy files, versions 1 to 3.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "core/array_view.hpp"
#include "core/progress.hpp"
#include "io/numbers.hpp"

namespace warpglass::io {

struct NpyHeader {
    NumberFormat format;
    bool fortran_order = false;
    std::vector<std::size_t> shape;
    std::size_t count = 1;  // the product of the shape
    std::size_t data_offset = 0;
    std::string comment;  // what follows a '#' after the dictionary

    ArrayShape lengths() const { return {shape.begin(), shape.end()}; }
    // Without as many axes of length 1 as it takes to leave three, from the front. Batches and channels add those.
    std::vector<std::size_t> squeezed_shape() const;
    // "(64, 7)"
    std::string shape_text() const;
};

bool is_npy(std::string_view bytes);

// Needs only the file's first bytes. Throws InputError for a broken header, or elements that are not numbers.
NpyHeader read_npy_header(std::string_view bytes);
// The same, but gives nothing in place of an error.
std::optional<NpyHeader> peek_npy_header(std::string_view bytes);

// The array with its own type of element. Throws InputError, before it allocates, if the file is too short for it.
HostArray read_npy_array(std::string_view bytes, Progress& progress);

// The elements as float or double, with the last axis fastest. Throws InputError, before it allocates, if the file is
// too short for them.
template <class Real>
std::vector<Real> read_npy_elements(const NpyHeader& header, std::string_view bytes, Progress& progress);

// `elements` are the bytes of an array in this machine's byte order, with the last axis fastest. NumPy reads
// the header as Python, and so passes over the comment, which must be one line.
std::string write_npy(ElementType element, std::span<const std::size_t> shape, std::span<const std::byte> elements,
                      Progress& progress = unwatched(), std::string_view comment = {});

}  // namespace warpglass::io
