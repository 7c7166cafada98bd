#pragma once

#include "kernels/values/queries.hpp"

namespace warpglass::volume {

// Values from an even lattice on each face of a volume.
struct BoundaryValues {
    static constexpr int across = 8, count = 6 * across * across;

    double of[count];
};

class BoundaryQuery : public Query<BoundaryValues> {
public:
    using Query::Query;

    void request(const Scalars& voxels);
};

}  // namespace warpglass::volume
