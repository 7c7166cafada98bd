// Particles are shared among their eight nearest voxels in integers, so that their order cannot change the sums, and
// then blurred along each axis. Bound by the atomic additions.
#include "kernels/atomic_add.hpp"
#include "kernels/fluid/volume.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::fluid {
namespace {

constexpr float deposit_unit = 1 << 16;

struct Deposit {
    Lattice voxels;
    const Particle* particles;
    std::uint64_t* deposits;  // foam in the high half

    WARPGLASS_HD void operator()(std::size_t i) const {
        const Particle particle = particles[i];
        const Vec3 at = particle.position + Vec3{0.5F, 0.5F, 0.5F};
        const Lattice above{static_cast<int>(at.x), static_cast<int>(at.y), static_cast<int>(at.z)};
        const Vec3 share = at - above.extent();
        for (int corner = 0; corner < 8; ++corner) {
            const int x = corner & 1, y = corner >> 1 & 1, z = corner >> 2;
            const float amount =
                deposit_unit * (x ? 1 - share.x : share.x) * (y ? 1 - share.y : share.y) * (z ? 1 - share.z : share.z);
            const int voxel = voxels.index(clamp(above.x - x, 0, voxels.x - 1), clamp(above.y - y, 0, voxels.y - 1),
                                           clamp(above.z - z, 0, voxels.z - 1));
            const std::uint64_t foam = static_cast<std::uint32_t>(amount * particle.foam);
            atomic_add(deposits + voxel, foam << 32 | static_cast<std::uint32_t>(amount));
        }
    }
};

struct Unpack {
    const std::uint64_t* deposits;
    int shift;
    float* values;

    WARPGLASS_HD void operator()(std::size_t i) const {
        values[i] = static_cast<float>(static_cast<std::uint32_t>(deposits[i] >> shift)) / deposit_unit;
    }
};

// The lines of a lattice along one axis.
struct Axis {
    int stride, length;

    WARPGLASS_HD int place_of(std::size_t i) const { return static_cast<int>(i) / stride % length; }
};

// The edges repeat, so that water meets the glass squarely.
struct Blur {
    Axis axis;
    const float* from;
    float* to;

    WARPGLASS_HD void operator()(std::size_t i) const {
        const int place = axis.place_of(i);
        const auto at = [&](int k) { return (from + i)[(clamp(place + k, 0, axis.length - 1) - place) * axis.stride]; };
        to[i] = 0.34F * at(0) + 0.245F * (at(-1) + at(1)) + 0.085F * (at(-2) + at(2));
    }
};

constexpr int max_clearance = 8;

// Samples within a block blend its voxels with those around them.
struct FindSurface {
    Lattice voxels;
    const float* fullness;
    unsigned char* clearance;

    WARPGLASS_HD void operator()(std::size_t i) const {
        const int3 block = voxels.halved().cell(static_cast<int>(i));
        int wet = 0;
        for (int z = -1; z < 3; ++z) {
            for (int y = -1; y < 3; ++y) {
                const float* row = fullness + voxels.index(0, clamp(2 * block.y + y, 0, voxels.y - 1),
                                                           clamp(2 * block.z + z, 0, voxels.z - 1));
                for (int x = -1; x < 3; ++x) {
                    wet += row[clamp(2 * block.x + x, 0, voxels.x - 1)] > DensityGrid::surface_level;
                }
            }
        }
        clearance[i] = wet == 0 || wet == 64 ? max_clearance : 0;
    }
};

// After all three axes, this is the Chebyshev distance.
struct SpreadClearance {
    Axis axis;
    const unsigned char* from;
    unsigned char* to;

    WARPGLASS_HD void operator()(std::size_t i) const {
        const int place = axis.place_of(i);
        int nearest = from[i];
        for (int k = 1; k < nearest; ++k) {
            if (place >= k) nearest = clamp((from + i)[-k * axis.stride], k, nearest);
            if (place + k < axis.length) nearest = clamp((from + i)[k * axis.stride], k, nearest);
        }
        to[i] = static_cast<unsigned char>(nearest);
    }
};

// The values start in `scratch` and end in `result`.
template <class Pass, class T>
void along_each_axis(const Stream& stream, Lattice lattice, T* scratch, T* result) {
    for_each(stream, lattice.count(), Pass{{1, lattice.x}, scratch, result});
    for_each(stream, lattice.count(), Pass{{lattice.x, lattice.y}, result, scratch});
    for_each(stream, lattice.count(), Pass{{lattice.x * lattice.y, lattice.z}, scratch, result});
}

}  // namespace

Volume::Volume(const Stream& stream, const Tank& tank)
    : stream_(stream),
      voxels_(tank.size),
      deposits_(stream, voxels_.count()),
      fullness_(stream, voxels_.count()),
      foam_(stream, voxels_.count()),
      scratch_(stream, voxels_.count()),
      clearance_(stream, voxels_.halved().count()),
      clearance_scratch_(stream, clearance_.size()) {}

DensityGrid Volume::build(const Particle* particles, int count) {
    deposits_.clear(stream_);
    for_each(stream_, count, Deposit{voxels_, particles, deposits_.data()});
    for (const int shift : {0, 32}) {
        for_each(stream_, deposits_.size(), Unpack{deposits_.data(), shift, scratch_.data()});
        along_each_axis<Blur>(stream_, voxels_, scratch_.data(), shift == 0 ? fullness_.data() : foam_.data());
    }
    for_each(stream_, clearance_.size(), FindSurface{voxels_, fullness_.data(), clearance_scratch_.data()});
    along_each_axis<SpreadClearance>(stream_, voxels_.halved(), clearance_scratch_.data(), clearance_.data());
    return {voxels_, fullness_.data(), foam_.data(), clearance_.data()};
}

}  // namespace warpglass::fluid
