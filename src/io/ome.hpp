// The OME-XML in the description of an OME-TIFF.
#pragma once

#include "io/tiff_stack.hpp"

namespace warpglass::io {

struct OmeImage {
    std::size_t index;  // among the description's Images
    TiffStack stack;
    std::vector<std::int64_t> pages;  // of its planes, in the order of the stack's axes
};

bool is_ome(std::string_view description);

// The Images that have planes in this file. Throws InputError if the XML is broken.
std::vector<OmeImage> read_ome(std::string_view description, std::int64_t pages, const std::string& file_name,
                               Progress& progress);

}  // namespace warpglass::io
