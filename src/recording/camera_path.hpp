#pragma once

#include "engine/engine.hpp"

namespace warpglass {

// A smooth way through views. Each is the numbers of `camera`, and for a flat picture perhaps a magnification.
class CameraPath {
public:
    CameraPath() = default;
    // From "0,20;180,40;360,20". Throws InputError.
    explicit CameraPath(const std::string& text);
    std::string text() const;
    std::size_t size() const { return views_.size(); }

    // Adds the present view. Throws InputError if the scene has no camera, or one of another kind than before.
    void mark(const Engine& engine);
    // From 0 at the first view to 1 at the last. It starts and ends at rest, and needs two views.
    std::vector<double> view_at(double share) const;
    // Throws InputError if the views do not suit the scene's camera.
    void place_camera(Engine& engine, double share) const;

private:
    std::vector<std::vector<double>> views_;
};

}  // namespace warpglass
