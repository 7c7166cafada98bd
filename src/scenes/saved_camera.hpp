#pragma once

#include "core/bounds.hpp"
#include "state/state_archive.hpp"
#include "views/orbit_camera.hpp"

namespace warpglass {

// Kernels turn a camera's rays into indices, so a loaded one must give a finite view. `reach` bounds its target and its
// distance, and 1 / reach is its least distance.
inline void exchange_camera(StateArchive& archive, const std::string& key, OrbitCamera& camera, double reach) {
    archive.value(key, camera);
    archive.require(are_bounded({camera.target.x, camera.target.y, camera.target.z}, reach) &&
                        is_within(camera.distance, 1 / reach, reach) && std::isfinite(camera.yaw) &&
                        are_bounded({camera.pitch}, 1.57) && is_within(camera.field_of_view, 0.01, 3),
                    key, "a place or an angle is out of range");
}

}  // namespace warpglass
