// Rectangles of a render target, counted from its top left corner.
#pragma once

#include <array>

#include "core/vec3.hpp"
#include "gl/render_target.hpp"
#include "views/rect.hpp"

namespace warpglass {

inline void clear_area(const gl::RenderTarget& target, Rect area, Vec3 colour) {
    const std::array rgba{colour.x, colour.y, colour.z, 1.0F};
    glEnable(GL_SCISSOR_TEST);
    glScissor(static_cast<int>(area.left), target.size().height - static_cast<int>(area.bottom), area.pixels().width,
              area.pixels().height);
    target.bind();
    glClearBufferfv(GL_COLOR, 0, rgba.data());
    glDisable(GL_SCISSOR_TEST);
}

// The source has the area's size. Any samples of it are resolved.
inline void copy_into_area(const gl::RenderTarget& source, const gl::RenderTarget& target, Rect area) {
    const auto [width, height] = source.size();
    const int left = static_cast<int>(area.left), bottom = target.size().height - static_cast<int>(area.bottom);
    gl::reset_draw_state();
    glBlitNamedFramebuffer(source.framebuffer(), target.framebuffer(), 0, 0, width, height, left, bottom, left + width,
                           bottom + height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

}  // namespace warpglass
