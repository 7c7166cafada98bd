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

// The first in the source's own order. It waits for the stream.
std::optional<FoundElement> find_not_finite(const StoredArray& stored, const ArrayLayout& layout, const Stream& stream);

KeysAndValues settings_to_see(const FoundElement& element, const StoredArray& stored, const ArrayLayout& layout,
                              ArrayKind kind);

// A plane of samples then goes the rest of the way.
void look_at(const FoundElement& element, const ArrayLayout& layout, ArrayKind kind, PlaneSpace& plane);

}  // namespace warpglass
