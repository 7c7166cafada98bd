#pragma once

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "views/pointer.hpp"

namespace warpglass::image {

// Looks straight down on an image. Plain data, so a StateArchive takes it whole.
struct Camera {
    static constexpr double min_magnification = 1.0 / 16;
    static constexpr double max_magnification = 65536;

    glm::dvec2 centre{0.5};    // as a share of the image
    double magnification = 1;  // 1 fits the image to the picture

    bool is_sound() const {
        return centre.x >= 0 && centre.x <= 1 && centre.y >= 0 && centre.y <= 1 && magnification >= min_magnification &&
               magnification <= max_magnification;
    }
};

// A camera with the sizes that it joins.
struct Framing {
    Camera& camera;
    glm::dvec2 image;
    glm::dvec2 picture;
    bool fills = false;  // To fit is to leave no border, rather than to show it all.

    double fitting_zoom() const {
        const glm::dvec2 ratio = picture / image;
        return fills ? std::max(ratio.x, ratio.y) : std::min(ratio.x, ratio.y);
    }
    // The picture's pixels to one of the image's.
    double zoom() const { return fitting_zoom() * camera.magnification; }
    // The corner lies on a whole pixel of the picture, so that a zoom of 1 is sharp.
    glm::dvec2 pixel_at(glm::dvec2 position) const {
        return (position + glm::round(camera.centre * image * zoom() - picture / 2.0)) / zoom();
    }

    void pan(glm::dvec2 motion) const {
        camera.centre = glm::clamp(camera.centre - motion / (zoom() * image), 0.0, 1.0);
    }

    // Keeps the point under the pointer where it is.
    void zoom_at(glm::dvec2 position, float notches) const {
        constexpr double max_zoom = 128;
        const double closest = std::clamp(max_zoom / fitting_zoom(), 1.0, Camera::max_magnification);
        const double before = zoom();
        camera.magnification =
            std::clamp(camera.magnification * std::exp2(notches / 4), Camera::min_magnification, closest);
        pan((position - picture / 2.0) * (1 - zoom() / before));
    }
};

}  // namespace warpglass::image
