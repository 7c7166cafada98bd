#include "kernels/volume/boundary.hpp"

#include "warpglass/compute/for_each.hpp"

namespace warpglass::volume {
namespace {

struct SampleFace {
    Scalars voxels;
    BoundaryValues* values;

    WARPGLASS_HD void operator()(std::size_t index) const {
        constexpr int across = BoundaryValues::across;
        const auto sample = static_cast<int>(index);
        const int face = sample / (across * across), axis = face / 2;
        const std::int64_t* shape = voxels.array.shape;
        std::int64_t at[3];
        at[axis] = face % 2 * (shape[axis] - 1);
        at[(axis + 1) % 3] = (shape[(axis + 1) % 3] - 1) * (sample % across) / (across - 1);
        at[(axis + 2) % 3] = (shape[(axis + 2) % 3] - 1) * (sample / across % across) / (across - 1);
        values->of[index] = voxels.load<double>(voxels.array.at(at[0], at[1], at[2]));
    }
};

}  // namespace

void BoundaryQuery::request(const Scalars& voxels) {
    if (!is_idle()) return;
    for_each(stream_, BoundaryValues::count, SampleFace{voxels, on_device_.data()});
    send();
}

}  // namespace warpglass::volume
