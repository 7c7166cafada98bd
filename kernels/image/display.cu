#include "kernels/image/display.hpp"

#include "kernels/for_each_reporting.hpp"
#include "kernels/image/colour_maps.hpp"
#include "warpglass/compute/generate.hpp"

namespace warpglass::image {
namespace {

struct Shading {
    Comparison view;
    Sampler2D<float4> colour_maps;

    // Colour and alpha from 0 to 1.
    WARPGLASS_HD Vec4 operator()(bool after, Sampling sampling, float detail, float x, float y) const {
        const Look& look = after ? view.after_look : view.before_look;
        const Vec4 value = sample(after ? view.after : view.before, sampling, detail, x, y);
        Vec4 shown{highlighted(look, value.xyz, coloured(look, value.xyz)), clamp(value.w / look.opaque, 0.0F, 1.0F)};
        if (view.mask.count == 0) return shown;
        const Vec4 label = sample(view.mask, Sampling::nearest, detail, x, y);
        return blend(shown, {label.xyz * (1.0F / 255), 1}, label.w / 255 * look.mask_opacity);
    }

private:
    // Exact for grey.
    WARPGLASS_HD static float luma(Vec3 value) {
        return value.y + 0.2126F * (value.x - value.y) + 0.0722F * (value.z - value.y);
    }

    WARPGLASS_HD static float tone(const Look& look, float value) {
        const float place = clamp(look.window.place(value), 0.0F, 1.0F);
        return look.gamma == 1 ? place : std::pow(place, 1 / look.gamma);
    }

    WARPGLASS_HD Vec3 coloured(const Look& look, Vec3 value) const {
        if (look.colour_map == ColourMap::none) return {tone(look, value.x), tone(look, value.y), tone(look, value.z)};
        const float4 mapped = colour_maps(tone(look, luma(value)), static_cast<float>(look.colour_map) + 0.5F);
        return {mapped.x, mapped.y, mapped.z};
    }

    WARPGLASS_HD static Vec3 highlighted(const Look& look, Vec3 value, Vec3 colour) {
        if (look.highlight == Highlight::threshold && luma(value) >= look.threshold)
            return mix(colour, Vec3{0.1F, 1, 0.45F}, look.mask_opacity);
        if (look.highlight != Highlight::clipped) return colour;
        const Vec3 place{look.window.place(value.x), look.window.place(value.y), look.window.place(value.z)};
        if (max(max(place.x, place.y), place.z) >= 1) return mix(colour, Vec3{1, 0, 0.1F}, look.mask_opacity);
        if (min(min(place.x, place.y), place.z) <= 0) return mix(colour, Vec3{0, 0.4F, 1}, look.mask_opacity);
        return colour;
    }
};

struct PaintScreen {
    Shading shade;
    float detail;
    float pixel;  // of the screen, in the image's
    float middle_row;

    WARPGLASS_HD uchar4 operator()(int column, int row) const {
        const Comparison& view = shade.view;
        const float screen_x = static_cast<float>(column) + 0.5F;
        const float screen_y = static_cast<float>(row) + 0.5F;
        const float x = view.corner.x + screen_x * pixel;
        const float y = view.corner.y + screen_y * pixel;
        const Size size = view.before.level[0].size;
        Vec3 colour{0.055F, 0.06F, 0.075F};
        if (x >= 0 && y >= 0 && x < static_cast<float>(size.width) && y < static_cast<float>(size.height)) {
            const Vec4 shown = shade(!view.divided || screen_x >= view.divider, view.sampling, detail, x, y);
            const float check = ((column ^ row) & 8) == 0 ? 0.3F : 0.4F;
            colour = mix(shown.xyz, Vec3{check, check, check}, 1 - shown.w);
        }
        if (view.divided)
            colour = with_divider(colour, std::abs(screen_x - view.divider), std::abs(screen_y - middle_row));
        return {to_byte(colour.x * 255), to_byte(colour.y * 255), to_byte(colour.z * 255), 255};
    }

    // A line with a round grip and two arrows, from the distances to their edges.
    WARPGLASS_HD static Vec3 with_divider(Vec3 colour, float across, float down) {
        constexpr float grip = 17, shadow = 7;
        if (across > grip + shadow) return colour;
        const float outside = min(across - 1, std::sqrt(across * across + down * down) - grip);
        const float outside_arrow = max(4 - across, (across + down - 11) * 0.707F);
        colour = mix(colour * (0.75F + 0.25F * smoothstep(-shadow, shadow, outside)), Vec3{1, 1, 1},
                     clamp(0.5F - outside, 0.0F, 1.0F));
        return mix(colour, Vec3{0.15F, 0.16F, 0.22F}, clamp(0.5F - outside_arrow, 0.0F, 1.0F));
    }
};

struct DevelopPixel {
    Shading shade;
    PackedPixels file;

    WARPGLASS_HD void operator()(int x, int y) const {
        const float white = file.packing.sample_bytes == 1 ? 255 : 65535;
        const Vec4 shown = shade(true, Sampling::nearest, 0, static_cast<float>(x), static_cast<float>(y));
        file.store(x, y, {shown.xyz * white, shown.w * white});
    }
};

}  // namespace

Display::Display(const Stream& stream) : stream_(stream), colour_maps_(make_colour_maps(stream)) {}

void Display::paint(const Comparison& comparison, ImageView<uchar4> screen) const {
    PaintScreen painter{{comparison, colour_maps_.sampler()},
                        -std::log2(comparison.zoom),
                        1 / comparison.zoom,
                        static_cast<float>(screen.height()) / 2};
    // Where the two grids coincide, every sampling gives the pixel itself.
    const auto [left, top] = comparison.corner;
    if (comparison.zoom == 1 && left == std::floor(left) && top == std::floor(top))
        painter.shade.view.sampling = Sampling::nearest;
    generate(stream_, screen, painter);
}

std::vector<std::byte> Display::develop(const Comparison& comparison, Packing packing, Progress& progress) const {
    const Size size = comparison.after.level[0].size;
    Array<std::byte> file(stream_, packing.bytes(size));
    for_each(stream_, size, DevelopPixel{{comparison, colour_maps_.sampler()}, {file.data(), size.width, packing}},
             progress);
    return file.download(stream_);
}

}  // namespace warpglass::image
