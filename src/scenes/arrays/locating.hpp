// From an element that is not finite to the settings that bring it into view.
#pragma once

#include "spaces/plane_space.hpp"
#include "store/store.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass {

struct FoundElement {
    ArrayShape stored;    // its indices in the source's shape
    ArrayShape laid_out;  // and in the layout
};

// Nothing unless the array has an element at these indices.
std::optional<FoundElement> element_at(const ArrayShape& indices, const ArrayView& stored, const ArrayLayout& layout);
// The way back, from the first indices of the layout. An axis that they do not reach gets -1.
ArrayShape stored_indices(const ArrayShape& laid_out, const ArrayView& stored, const ArrayLayout& layout);

// The first in the source's own order. It waits for the stream.
std::optional<FoundElement> find_not_finite(const StoredArray& stored, const ArrayLayout& layout, const Stream& stream);

KeysAndValues settings_to_see(const FoundElement& element, const StoredArray& stored, const ArrayLayout& layout,
                              ArrayKind kind);

// A plane of samples then goes the rest of the way.
void look_at(const FoundElement& element, const ArrayLayout& layout, ArrayKind kind, PlaneSpace& plane);
// In its picture. Nothing if it is out of view, or if the plane has no samples.
std::optional<glm::vec2> position_of(const FoundElement& element, const ArrayLayout& layout, ArrayKind kind,
                                     const PlaneSpace& plane);

}  // namespace warpglass
