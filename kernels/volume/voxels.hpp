#pragma once

#include "kernels/values/value_scale.hpp"
#include "kernels/volume/lattice.hpp"

namespace warpglass::volume {

// An array of (z, y, x), and the window that its values are seen through.
struct Voxels {
    Scalars values;
    Rebase rebase;
    ValueScale scale;

    static Voxels of(const ArrayView& array, Interval window, bool is_logarithmic = false) {
        const Rebase rebase = Rebase::for_window(window, is_logarithmic);
        return {array, rebase, ValueScale::of(window, is_logarithmic, rebase)};
    }

    WARPGLASS_HD const std::byte* element(int3 voxel) const { return values.array.at(voxel.z, voxel.y, voxel.x); }
    WARPGLASS_HD float working(const std::byte* element) const { return rebase.load(values, element); }
};

// The array has three axes, whose lengths fit an int.
inline Lattice lattice_of(const ArrayView& array) {
    return {static_cast<int>(array.shape[2]), static_cast<int>(array.shape[1]), static_cast<int>(array.shape[0])};
}

}  // namespace warpglass::volume
