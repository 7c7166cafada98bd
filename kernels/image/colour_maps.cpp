// Each map is a path through the Oklab colour space on which lightness changes evenly, so it shows no false edges.
#include "kernels/image/colour_maps.hpp"
#include "core/srgb.hpp"

namespace warpglass::image {
namespace {

Vec3 from_oklch(float lightness, float chroma, float hue_degrees) {
    const float a = chroma * std::cos(hue_degrees * 0.01745329F);
    const float b = chroma * std::sin(hue_degrees * 0.01745329F);
    const Vec3 roots{lightness + 0.39634F * a + 0.21580F * b, lightness - 0.10556F * a - 0.06385F * b,
                     lightness - 0.08948F * a - 1.29149F * b};
    const auto channel = [cones = roots * roots * roots](Vec3 weights) {
        return encode_srgb(clamp(dot(cones, weights), 0.0F, 1.0F));
    };
    return {channel({4.07674F, -3.30771F, 0.23097F}), channel({-1.26844F, 2.60976F, -0.34132F}),
            channel({-0.00420F, -0.70342F, 1.70761F})};
}

Vec3 map_colour(ColourMap map, float t) {
    const float from_middle = std::abs(2 * t - 1);
    switch (map) {
        case ColourMap::ember:
            return from_oklch(mix(0.1F, 0.98F, t), 0.19F - 0.15F * from_middle * from_middle, mix(275.0F, 470.0F, t));
        case ColourMap::lagoon:
            return from_oklch(mix(0.27F, 0.93F, t), mix(0.09F, 0.18F, t * t * t), mix(305.0F, 105.0F, t));
        case ColourMap::diverging:
            return from_oklch(0.97F - 0.5F * from_middle, 0.17F * from_middle, t < 0.5F ? 260 : 25);
        default: return {t, t, t};
    }
}

}  // namespace

Texture2D<float4> make_colour_maps(const Stream& stream) {
    constexpr int steps = 256;
    constexpr int maps = static_cast<int>(ColourMap::diverging) + 1;
    std::vector<float4> texels(Size{steps, maps}.area());
    for (int i = 0; i < steps * maps; ++i) {
        const Vec3 colour = map_colour(static_cast<ColourMap>(i / steps), static_cast<float>(i % steps) / (steps - 1));
        texels[i] = {colour.x, colour.y, colour.z, 1};
    }
    constexpr float half_step = 0.5F / (steps - 1);
    return {stream, {steps, maps}, texels, {.domain = {TextureDescription::Domain{-half_step, 1 + half_step}}}};
}

uchar4 label_colour(std::uint32_t label) {
    if (label == 0) return {0, 0, 0, 0};
    constexpr std::uint32_t golden_turn = 0x9e3779b9;
    const Vec3 colour = from_oklch(0.75F, 0.19F, static_cast<float>(label * golden_turn) * 0x1p-32F * 360) * 255;
    return {to_byte(colour.x), to_byte(colour.y), to_byte(colour.z), 255};
}

}  // namespace warpglass::image
