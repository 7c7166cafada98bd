#pragma once

namespace warpglass {

// Loads OpenGL's functions for the current context. Throws Error if it lacks those of version 4.5.
void load_opengl();

}  // namespace warpglass
