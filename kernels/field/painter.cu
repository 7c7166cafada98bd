#include "kernels/field/painter.hpp"

#include "kernels/for_each_queued.hpp"
#include "kernels/for_each_reporting.hpp"

namespace warpglass::field {
namespace {

struct PaintScreen {
    FlatPicture view;
    Backdrop backdrop;
    float middle_row;

    WARPGLASS_HD uchar4 operator()(int column, int row) const {
        Vec3 colour = backdrop(column, row);
        if (!view.map.is_in_view(column, row)) return to_pixel(colour);
        const float screen_x = static_cast<float>(column) + 0.5F;
        const float screen_y = static_cast<float>(row) + 0.5F;
        if (const SampleMap::Place place = view.map(screen_x, screen_y); place.cell >= 0) {
            const Shading& shade = !view.is_divided || screen_x >= view.divider ? view.after : view.before;
            const float x = place.x, y = row_in_field(place, shade.values);
            Vec4 sampled = shade.values(x, y);
            if (is_finite_colour(sampled.xyz) || !is_empty(x, y, sampled)) {
                const Vec4 shown = view.mask.over(shade(sampled), x, y);
                const float check = ((column ^ row) & 8) == 0 ? 0.3F : 0.4F;
                const Vec3 behind = backdrop.pixels != nullptr ? colour : Vec3{check, check, check};
                colour = mix(shown.xyz, behind, 1 - shown.w * view.opacity);
            }
        }
        if (view.is_divided)
            colour = with_divider(colour, std::abs(screen_x - view.divider), std::abs(screen_y - middle_row));
        return to_pixel(colour);
    }

    // It keeps away from a cell's top and bottom by as much as the sampler blends.
    WARPGLASS_HD float row_in_field(SampleMap::Place place, const LevelSampler& values) const {
        if (view.map.cells == 1) return place.y;
        const auto height = static_cast<float>(view.map.size.height);
        const float margin = min(values.is_reduced ? 1 / values.scale : 0.5F, height / 2);
        return static_cast<float>(place.cell) * height + clamp(place.y, margin, height - margin);
    }

    // A mean beside a gap is not finite either, so the element itself decides, and stands in for the mean.
    WARPGLASS_HD bool is_empty(float x, float y, Vec4& sampled) const {
        if (view.with_gaps.size().width == 0) return false;
        if (view.with_gaps.is_gap_at(static_cast<int>(x), static_cast<int>(y))) return true;
        if (view.is_otherwise_finite) sampled = view.with_gaps.nearest(static_cast<int>(x), static_cast<int>(y));
        return false;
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
    generate(stream, screen, PaintScreen{picture, screen.backdrop, static_cast<float>(screen.size.height) / 2});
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
