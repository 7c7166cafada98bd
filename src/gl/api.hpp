// OpenGL 4.5 core. The app loads it through GLEW. The library links the vendor-neutral libOpenGL instead, so that it
// goes with whichever loader its caller uses. A header that both include must therefore not call OpenGL inline.
#pragma once

#ifdef WARPGLASS_GLEW
#define GLEW_NO_GLU
#include <GL/glew.h>
#else
#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#endif
