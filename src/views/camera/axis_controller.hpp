#pragma once

#include "kernels/values/scalars.hpp"
#include "state/state_archive.hpp"
#include "views/camera/camera_controller.hpp"
#include "views/rect.hpp"

namespace warpglass {

// Pans and zooms along one axis, which runs across an area of the picture. `camera` gives its two ends.
class AxisController final : public CameraController {
public:
    // `whole` is all that there is to see. `grain` is the least width to zoom to, and what `camera` is rounded to.
    void set_layout(Interval whole, Rect area, double grain = 1);
    Rect area() const { return area_; }
    // It lies within the whole, and follows it until the user zooms in.
    Interval shown() const;
    double value_at(float x) const { return shown().low + shown().width() * (x - area_.left) / area_.width(); }

    void exchange_state(StateArchive& archive);

private:
    void pan(const Pointer& pointer) override;
    void zoom(const Pointer& pointer) override;
    void place(const CameraPose& pose) override;
    std::vector<double> pose_numbers() const override;

    Interval whole_;
    double grain_ = 1;
    Rect area_{0, 0, 1, 1};
    Interval chosen_{0, 0};  // with no width for the whole
};

}  // namespace warpglass
