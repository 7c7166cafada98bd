// A field seen from above, on the screen or in a file.
#pragma once

#include "core/progress.hpp"
#include "kernels/field/packing.hpp"
#include "kernels/field/sample_map.hpp"
#include "kernels/field/shading.hpp"
#include "kernels/screen_part.hpp"

namespace warpglass::field {

// The source lies left of the divider, and the result right of it.
struct FlatPicture {
    Shading before, after;
    Mask mask;
    SampleMap map;  // The cells of a grid are one field, each below the last.
    float opacity = 1;
    // Only for a field that has gaps: its full level, and whether it has no other value that is not finite.
    Plane with_gaps;
    bool is_otherwise_finite = false;
    float divider = 0;  // in the screen's pixels
    bool is_divided = false;
};

void paint(const Stream& stream, const FlatPicture& picture, const ScreenPart& screen);

// These give host memory, and wait for the stream. The colours have 8 or 16 bits.
std::vector<std::byte> pack_colours(const Stream& stream, const Shading& shading, const Mask& mask, Packing packing,
                                    Progress& progress);

// `to` has the plane's size.
void copy_plane(const Stream& stream, const Plane& from, const image::Pixels& to);

}  // namespace warpglass::field
