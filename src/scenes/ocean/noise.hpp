#pragma once

#include "gl/object.hpp"

namespace warpglass::ocean {

// Textures of cellular noise that repeat: a cube of billows for clouds, and a mipmapped square of lace for foam.
gl::Texture make_billows();
gl::Texture make_lace();

}  // namespace warpglass::ocean
