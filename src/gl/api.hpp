// OpenGL 4.5 core. The vendor-neutral libOpenGL exports every function for GLX and EGL alike, so no loader is needed.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
