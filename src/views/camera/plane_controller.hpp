#pragma once

#include "views/camera/camera_controller.hpp"
#include "views/rect.hpp"

namespace warpglass {

// Looks straight down on a plane whose y runs down. Plain data, so a StateArchive takes it whole.
struct PlaneCamera {
    static constexpr double min_magnification = 1.0 / 16;
    static constexpr double max_magnification = 65536;

    glm::dvec2 centre{0.5};    // as a share of the content
    double magnification = 1;  // 1 fits the content to the viewport
};

namespace keys {
inline constexpr Key<double> magnification{"zoom"};
}  // namespace keys

// `zoom`, as a PlaneCamera's magnification.
Parameter magnification_parameter();

// Pans and zooms over a rectangle of content, such as an image's pixels, in a viewport of the picture.
class PlaneController final : public CameraController {
public:
    struct Layout {
        glm::dvec2 content{1};  // its size, in the units that places are given in
        Rect viewport{0, 0, 1, 1};
        bool fills = false;  // To fit is to leave no border, rather than to show it all.
        double max_zoom = 128;
        bool poses_in_shares = false;  // `camera` counts shares of the content, not its units.
        double min_magnification = PlaneCamera::min_magnification;  // that scrolling reaches
        glm::dvec2 pose_origin{0};                                  // what `camera` calls the content's corner
        glm::dvec2 pose_unit{1};                                    // and one of its units
        bool is_endless = false;                                    // The camera may leave the content.
    };

    void set_layout(const Layout& layout);
    const Layout& layout() const { return layout_; }
    const PlaneCamera& camera() const { return camera_; }
    // Throws InputError for a camera that steering cannot lead to.
    void restore(const PlaneCamera& saved);
    // Clamps both. The zoom is in the picture's pixels to a unit of the content.
    void look_at(glm::dvec2 place, double zoom);

    // Takes `zoom` as a magnification, when it has changed. Returns true if it did.
    bool update_magnification(const Settings& settings);

    double fitting_zoom() const;
    double zoom() const { return fitting_zoom() * camera_.magnification; }
    glm::dvec2 middle() const { return camera_.centre * layout_.content; }
    // Between positions in the picture and places in the content. The content's corner lies on a whole pixel, so that
    // a zoom of 1 is sharp.
    glm::dvec2 place_at(glm::dvec2 position) const { return (position - origin()) / zoom(); }
    glm::dvec2 position_of(glm::dvec2 place) const { return place * zoom() + origin(); }
    // The part of the viewport that the content covers.
    Rect covered() const;

private:
    glm::dvec2 origin() const;
    glm::dvec2 allowed(glm::dvec2 centre) const;
    void shift(glm::dvec2 motion);
    void pan(const Pointer& pointer) override { shift(pointer.motion); }
    void zoom(const Pointer& pointer) override;
    void place(const CameraPose& pose) override;
    std::vector<double> pose_numbers() const override;

    Layout layout_;
    PlaneCamera camera_;
    double magnification_setting_ = 1;
};

}  // namespace warpglass
