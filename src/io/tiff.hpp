// TIFF and BigTIFF: one picture, or a stack of pages.
#pragma once

#include "io/byte_source.hpp"
#include "io/dataset.hpp"

namespace warpglass::io {

bool is_tiff(std::string_view bytes);

// Each run of pages that are alike is an array, which is named by its first page, from 0. In an OME-TIFF each
// Image is one, named by its index.
Dataset read_tiff(const ByteSource& source, const ReadOptions& options, Progress& progress);

}  // namespace warpglass::io
