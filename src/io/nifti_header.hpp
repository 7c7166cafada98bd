// The fields of a NIfTI-1 or NIfTI-2 header, in either byte order.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "core/array_view.hpp"
#include "io/numbers.hpp"

namespace warpglass::io {

struct NiftiHeader {
    // From a voxel's indices to its place, with x to the right, y to the front and z up.
    using Affine = std::array<std::array<double, 4>, 3>;

    NumberFormat format;
    int channels = 1;
    ArrayShape lengths;  // the fastest first
    std::array<double, 3> spacing{};
    std::optional<Affine> affine;  // the sform, or else the qform
    std::string unit;              // of length
    double slope = 0;              // 0 if the values are not scaled
    double intercept = 0;
    bool has_data = true;  // or they lie in another file
    std::size_t data_offset = 0;
};

// 1 or 2, or 0 for another format.
int nifti_version(std::string_view bytes);

// Throws InputError.
NiftiHeader read_nifti_header(std::string_view bytes);

}  // namespace warpglass::io
