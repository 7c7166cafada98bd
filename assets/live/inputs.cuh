// What passes between Warpglass and a live kernel. Both the app and NVRTC compile this file, so it includes nothing.
#pragma once

namespace warpglass::live {

// What a kernel is told. Pixels count from the top left corner.
struct Inputs {
    float time;  // seconds, at sixty frames to each
    int number;  // of the frame
    int step;
    int age;  // steps since the code or a parameter last changed
    int width, height;
    float pointer_x, pointer_y;
    int pressed;  // the left button is down
    unsigned seed;
};

enum class Output { image, points, mesh };

struct Extent {
    int width, height;
};

struct Shape {
    Output output;
    Extent extent;  // an image's follows the picture
};

struct PackedVertex {
    float x, y, z;
    unsigned colour;
};

// Pixels are behind the surface if there is one.
struct Destination {
    void* data;
    unsigned long long surface;
};

}  // namespace warpglass::live
