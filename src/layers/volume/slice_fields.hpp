#pragma once

#include "kernels/field/pyramid.hpp"
#include "layers/field/plane_picture.hpp"
#include "layers/volume/classification.hpp"

namespace warpglass::volume {

// The rows and columns of the slice that a viewpoint shows.
inline ArrayView slice_of(const ArrayView& voxels, const Viewpoint& viewpoint) {
    return voxels.select(2 - viewpoint.slice_axis, viewpoint.slice_index);
}

// Hands slices to the kernel that paints any field, in the colours of a volume's classification.
class SliceFields {
public:
    explicit SliceFields(const Stream& stream) : stream_(stream), palette_(stream, ColourScale::palette_size) {}

    // `version` rises with the voxels.
    void paint(const ScreenPart& screen, const Viewpoint& viewpoint, const ArrayView& voxels, std::uint64_t version,
               const Classification& classification, field::Sampling sampling);

private:
    struct Slice {
        field::Pyramid pyramid;
        std::pair<std::uint64_t, int> shown{};  // the voxels' version, and the slice's index
    };

    ColourScale colours_of(const Classification& classification);

    const Stream& stream_;
    std::array<Slice, 3> slices_;
    Array<Vec3> palette_;
    std::vector<Vec3> host_palette_;
    std::uint64_t palette_version_ = 0;
};

}  // namespace warpglass::volume
