// Between a program's poses, which are in its own units, and the viewer's cameras.
#pragma once

#include "show/protocol.hpp"
#include "spaces/viewpoint.hpp"

namespace warpglass {

// Of a world.
protocol::Pose pose_of(const Viewpoint& viewpoint);
// As `camera` takes it.
std::string camera_text(const protocol::Pose& pose, UpAxis up);

// Orbits a scene that only the program knows.
class ProgramCamera {
public:
    explicit ProgramCamera(const protocol::Pose& pose);

    void steer(const Pointer& pointer) { has_moved_ |= orbit_.steer(pointer); }
    protocol::Pose pose() const;

private:
    protocol::Pose first_;  // Its target is the orbit's origin, and its distance the unit.
    OrbitController orbit_;
    bool has_moved_ = false;
};

}  // namespace warpglass
