// Along each map but turbo, lightness changes evenly, so it shows no false edges.
#include "kernels/values/colour_maps.hpp"

#include <array>

#include "core/srgb.hpp"

namespace warpglass {
namespace {

// Evenly spaced colours of the published maps: viridis and magma by van der Walt and Smith, and turbo by Mikhailov.
using Anchors = std::array<std::uint32_t, 33>;
constexpr Anchors viridis{0x440154, 0x470d60, 0x48186a, 0x482374, 0x472d7b, 0x453681, 0x424086, 0x3f4989, 0x3b528b,
                          0x375a8d, 0x33638d, 0x2f6a8e, 0x2c728e, 0x297a8e, 0x26818e, 0x23898e, 0x21908c, 0x1f988b,
                          0x1f9f88, 0x21a685, 0x28ae80, 0x31b57b, 0x3ebc74, 0x4cc26c, 0x5dc963, 0x6ece58, 0x82d34c,
                          0x96d83f, 0xabdc32, 0xc0df24, 0xd5e21a, 0xeae51a, 0xfde725};
constexpr Anchors magma{0x000004, 0x030311, 0x0a0822, 0x130d33, 0x1d1146, 0x28115a, 0x36106a, 0x430f76, 0x50127c,
                        0x5d177f, 0x691c81, 0x762181, 0x822681, 0x8f2a81, 0x9c2e7f, 0xa9327d, 0xb63779, 0xc33b75,
                        0xcf4170, 0xdb486a, 0xe65163, 0xee5c5e, 0xf5695c, 0xf9785d, 0xfb8761, 0xfd9668, 0xfea571,
                        0xfeb47b, 0xfec387, 0xfed194, 0xfde0a2, 0xfceeb0, 0xfcfdbf};
constexpr Anchors turbo{0x30123b, 0x392a73, 0x4040a1, 0x4456c7, 0x466be3, 0x467ff6, 0x4293ff, 0x37a7fa, 0x29bbec,
                        0x1dcdd8, 0x18dcc3, 0x1ee8b0, 0x31f299, 0x4cf97e, 0x6bfd64, 0x8aff4d, 0xa3fd3c, 0xb8f735,
                        0xcced34, 0xdee037, 0xedd03a, 0xf8c03a, 0xfdae35, 0xfe982c, 0xfb8022, 0xf56817, 0xec520f,
                        0xe04009, 0xd23105, 0xc02302, 0xac1701, 0x950d01, 0x7a0403};

Vec3 between_anchors(const Anchors& anchors, float place) {
    const auto anchor = [&](int index) {
        const auto channel = [rgb = anchors.at(index)](int shift) {
            return static_cast<float>(rgb >> shift & 255) / 255;
        };
        return Vec3{channel(16), channel(8), channel(0)};
    };
    const float position = place * (anchors.size() - 1);
    const int before = clamp(static_cast<int>(position), 0, static_cast<int>(anchors.size()) - 2);
    return mix(anchor(before), anchor(before + 1), position - static_cast<float>(before));
}

// Our own maps are paths through the Oklab colour space.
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
        case ColourMap::viridis: return between_anchors(viridis, place);
        case ColourMap::magma: return between_anchors(magma, place);
        case ColourMap::turbo: return between_anchors(turbo, place);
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
