#pragma once

#include <optional>

#include "gl/object.hpp"
#include "views/shader.hpp"

namespace warpglass::ocean {

struct Weather {
    float sun_height = 0;     // radians above the horizon
    float sun_direction = 0;  // radians from +x towards +z
    float clouds = 0;         // from 0 to 1

    bool operator==(const Weather&) const = default;
};

// The light from every direction above the horizon, as a mipmapped disc. It is painted only when something changes.
class Sky {
public:
    explicit Sky(int cloud_steps);

    void resize(int side);
    // May bind another framebuffer.
    void paint(const Weather& weather);

    int side() const { return side_; }
    GLuint texture() const { return texture_.name(); }

private:
    int side_ = 0;
    std::optional<Weather> painted_;
    gl::Texture texture_;
    gl::Texture billows_;
    gl::Framebuffer framebuffer_ = gl::make_framebuffer();
    ScreenPass painter_;
};

// Sets the uniforms of daylight.glsl.
void set_daylight(const Shader& shader, const Weather& weather);

}  // namespace warpglass::ocean
