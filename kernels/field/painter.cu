#include "kernels/field/painter.hpp"

#include "kernels/for_each_queued.hpp"
#include "kernels/for_each_reporting.hpp"

namespace warpglass::field {
namespace {

struct PaintScreen {
    FlatPicture view;
    float middle_row;

    WARPGLASS_HD uchar4 operator()(int column, int row) const {
        Vec3 colour = background_colour();
        if (column < view.viewport.x || row < view.viewport.y || column >= view.viewport.z || row >= view.viewport.w)
            return to_pixel(colour);
        const float screen_x = static_cast<float>(column) + 0.5F;
        const float screen_y = static_cast<float>(row) + 0.5F;
        const float x = view.corner.x + screen_x * view.pixel.x;
        const float y = view.corner.y + screen_y * view.pixel.y;
        if (x >= 0 && y >= 0 && x < static_cast<float>(view.size.width) && y < static_cast<float>(view.size.height)) {
            const Shading& shade = !view.is_divided || screen_x >= view.divider ? view.after : view.before;
            const Vec4 shown = view.mask.over(shade(shade.values(x, y)), x, y);
            const float check = ((column ^ row) & 8) == 0 ? 0.3F : 0.4F;
            colour = mix(shown.xyz, Vec3{check, check, check}, 1 - shown.w);
        }
        if (view.is_divided)
            colour = with_divider(colour, std::abs(screen_x - view.divider), std::abs(screen_y - middle_row));
        return to_pixel(colour);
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

struct PackColour {
    Shading shade;
    Mask mask;
    PackedPixels file;

    WARPGLASS_HD void operator()(int x, int y) const {
        const float white = file.packing.sample_bytes == 1 ? 255 : 65535;
        const Vec4 shown = mask.over(shade(shade.values.fine.load(x, y)), static_cast<float>(x), static_cast<float>(y));
        file.store(x, y, {shown.xyz * white, shown.w * white});
    }
};

template <class To>
struct CopyPixel {
    Plane from;
    To to;

    WARPGLASS_HD void operator()(int x, int y) const { to.store(x, y, from.load(x, y)); }
};

}  // namespace

void paint(const Stream& stream, const FlatPicture& picture, const ScreenPart& screen) {
    generate(stream, screen, PaintScreen{picture, static_cast<float>(screen.size.height) / 2});
}

std::vector<std::byte> pack_colours(const Stream& stream, const Shading& shading, const Mask& mask, Packing packing,
                                    Progress& progress) {
    const Size size = shading.values.fine.size();
    Array<std::byte> file(stream, packing.bytes(size));
    for_each(stream, size, PackColour{shading, mask, {file.data(), size.width, packing}}, progress);
    return file.download(stream);
}

void copy_plane(const Stream& stream, const Plane& from, const image::Pixels& to) {
    for_each(stream, from.size(), CopyPixel<image::Pixels>{from, to});
}

}  // namespace warpglass::field
