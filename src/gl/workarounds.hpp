// Each driver fault that we steer round, with where it was seen.
#pragma once

#include "gl/context.hpp"
#include "gl/fence.hpp"

namespace warpglass::gl {

// NVIDIA 580: glNamedBufferSubData can overtake a glClearNamedBufferData that is still queued, which then wipes the
// new data. Call this after clearing a buffer.
inline void keep_clear_ahead_of_uploads() {
    Fence cleared;
    cleared.insert();
    cleared.wait();
}

// Mesa 22: a compatibility context refuses to name a texture's target. Its depth and samples tell most kinds apart.
inline bool is_2d_texture(GLuint texture) {
    const bool core = (integer(GL_CONTEXT_PROFILE_MASK) & GL_CONTEXT_CORE_PROFILE_BIT) != 0;
    if (core || context_info().version.find("Mesa") == std::string::npos) {
        GLint target = 0;
        glGetTextureParameteriv(texture, GL_TEXTURE_TARGET, &target);
        return target == GL_TEXTURE_2D;
    }
    GLint depth = 0;
    GLint samples = 0;
    glGetTextureLevelParameteriv(texture, 0, GL_TEXTURE_DEPTH, &depth);
    glGetTextureLevelParameteriv(texture, 0, GL_TEXTURE_SAMPLES, &samples);
    return depth <= 1 && samples == 0;
}

}  // namespace warpglass::gl
