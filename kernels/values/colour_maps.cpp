#include "kernels/values/colour_maps.hpp"

#include <span>

#include "core/srgb.hpp"
#include "kernels/values/published_maps.hpp"

namespace warpglass {
namespace {

Vec3 between_anchors(std::span<const std::uint32_t> anchors, float place) {
    const auto anchor = [&](int index) {
        const auto channel = [rgb = anchors[index]](int shift) { return static_cast<float>(rgb >> shift & 255) / 255; };
        return Vec3{channel(16), channel(8), channel(0)};
    };
    const float position = place * static_cast<float>(anchors.size() - 1);
    const int before = clamp(static_cast<int>(position), 0, static_cast<int>(anchors.size()) - 2);
    return mix(anchor(before), anchor(before + 1), position - static_cast<float>(before));
}

// Our own maps are paths through the Oklab colour space. Their lightness changes evenly, so they show no false edges.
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

}  // namespace

Vec3 map_colour(ColourMap map, float place) {
    const float from_middle = std::abs(2 * place - 1);
    switch (map) {
        case ColourMap::automatic:
        case ColourMap::viridis: return between_anchors(published::viridis, place);
        case ColourMap::magma: return between_anchors(published::magma, place);
        case ColourMap::turbo: return between_anchors(published::turbo, place);
        case ColourMap::plasma: return between_anchors(published::plasma, place);
        case ColourMap::inferno: return between_anchors(published::inferno, place);
        case ColourMap::cividis: return between_anchors(published::cividis, place);
        case ColourMap::twilight: return between_anchors(published::twilight, place);
        case ColourMap::coolwarm: return between_anchors(published::coolwarm, place);
        case ColourMap::red_blue: return between_anchors(published::red_blue, place);
        case ColourMap::red_yellow_blue: return between_anchors(published::red_yellow_blue, place);
        case ColourMap::spectral: return between_anchors(published::spectral, place);
        case ColourMap::seismic: return between_anchors(published::seismic, place);
        case ColourMap::blue_white_red: return between_anchors(published::blue_white_red, place);
        case ColourMap::blues: return between_anchors(published::blues, place);
        case ColourMap::greens: return between_anchors(published::greens, place);
        case ColourMap::reds: return between_anchors(published::reds, place);
        case ColourMap::hot: return between_anchors(published::hot, place);
        case ColourMap::bone: return between_anchors(published::bone, place);
        case ColourMap::jet: return between_anchors(published::jet, place);
        case ColourMap::hsv: return between_anchors(published::hsv, place);
        case ColourMap::cyclic:
            return from_oklch(0.7F + 0.12F * std::cos(6.2831853F * (place - 0.7F)), 0.135F, mix(205.0F, 565.0F, place));
        case ColourMap::ember:
            return from_oklch(mix(0.1F, 0.98F, place), 0.19F - 0.15F * from_middle * from_middle,
                              mix(275.0F, 470.0F, place));
        case ColourMap::lagoon:
            return from_oklch(mix(0.27F, 0.93F, place), mix(0.09F, 0.18F, place * place * place),
                              mix(305.0F, 105.0F, place));
        case ColourMap::diverging:
            return from_oklch(0.97F - 0.5F * from_middle, 0.17F * from_middle, place < 0.5F ? 260 : 25);
        default: return {place, place, place};
    }
}

Texture2D<float4> make_colour_maps(const Stream& stream) {
    constexpr int steps = 256;
    constexpr int maps = static_cast<int>(ColourMap::none) + 1;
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

}  // namespace warpglass
