#include "scenes/ocean/sky.hpp"

#include <bit>
#include <cmath>
#include <glm/common.hpp>
#include <glm/exponential.hpp>

#include "scenes/ocean/noise.hpp"

namespace warpglass::ocean {

Sky::Sky(int cloud_steps)
    : billows_(make_billows()), painter_("ocean/paint_sky.frag", "#define STEPS " + std::to_string(cloud_steps)) {}

void Sky::resize(int side) {
    if (side == side_) return;
    texture_ =
        gl::make_texture({side, side}, GL_RGBA16F, static_cast<int>(std::bit_width(static_cast<unsigned>(side))));
    glNamedFramebufferTexture(framebuffer_.name(), GL_COLOR_ATTACHMENT0, texture(), 0);
    side_ = side;
    painted_.reset();
}

void Sky::paint(const Weather& weather) {
    if (painted_ == weather) return;
    painted_ = weather;
    set_daylight(painter_, weather);
    painter_.set("clouds", weather.clouds);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
    glViewport(0, 0, side_, side_);
    glBindTextureUnit(0, billows_.name());
    // In strips, so that no draw lasts long enough to wake a driver's watchdog.
    constexpr int strip = 256;
    glEnable(GL_SCISSOR_TEST);
    for (int row = 0; row < side_; row += strip) {
        glScissor(0, row, side_, strip);
        painter_.draw();
        glFlush();
    }
    glDisable(GL_SCISSOR_TEST);
    glBindTextureUnit(0, 0);
    glGenerateTextureMipmap(texture());
}

// The colours are chosen by eye, and are already exposed: 1 is a bright tone at any time of day.
void set_daylight(const Shader& shader, const Weather& weather) {
    const float rise = std::sin(weather.sun_height);
    const float level = std::cos(weather.sun_height);
    const float day = 1 - std::exp(-5 * rise);
    const float overcast = glm::smoothstep(0.55F, 0.95F, weather.clouds);
    const float air_mass = 1 / (rise + 0.06F);
    const glm::vec3 beam = glm::exp(-air_mass * glm::vec3(0.012F, 0.125F, 0.32F));
    const glm::vec3 zenith = glm::mix(glm::vec3(0.01F, 0.09F, 0.19F), glm::vec3(0.012F, 0.16F, 0.46F), day);
    const glm::vec3 horizon = glm::mix(glm::vec3(0.24F, 0.27F, 0.3F), glm::vec3(0.26F, 0.62F, 0.9F), day);
    shader.set("sun",
               glm::vec3(level * std::cos(weather.sun_direction), rise, level * std::sin(weather.sun_direction)));
    shader.set("sunlight", beam);
    shader.set("sunshine", 1 - overcast);
    shader.set("zenith", glm::mix(zenith, glm::vec3(0.16F, 0.22F, 0.28F) * (0.4F + day), overcast));
    shader.set("horizon", glm::mix(horizon, glm::vec3(0.36F, 0.44F, 0.48F) * (0.4F + day), overcast));
}

}  // namespace warpglass::ocean
