// Rectangles of a render target, counted from its top left corner.
#pragma once

#include <array>

#include "core/vec3.hpp"
#include "gl/render_target.hpp"
#include "views/rect.hpp"

namespace warpglass {

// Draws and clears go to this area alone, until the target is bound and the draw state reset.
inline void bind_area(const gl::RenderTarget& target, Rect area) {
    const int left = static_cast<int>(area.left), bottom = target.size().height - static_cast<int>(area.bottom);
    target.bind();
    glViewport(left, bottom, area.pixels().width, area.pixels().height);
    glScissor(left, bottom, area.pixels().width, area.pixels().height);
    glEnable(GL_SCISSOR_TEST);
}

// Clears what is left of an area around an inner one. A server's card takes as long to clear a pixel as to draw it.
inline void clear_around(const gl::RenderTarget& target, Rect area, Rect inner, Vec3 colour) {
    const std::array rgba{colour.x, colour.y, colour.z, 1.0F};
    for (const Rect side :
         {Rect{area.left, area.top, area.right, inner.top}, Rect{area.left, inner.bottom, area.right, area.bottom},
          Rect{area.left, inner.top, inner.left, inner.bottom},
          Rect{inner.right, inner.top, area.right, inner.bottom}}) {
        if (side.width() <= 0 || side.height() <= 0) continue;
        bind_area(target, side);
        glClearBufferfv(GL_COLOR, 0, rgba.data());
    }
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
