#pragma once

#include "kernels/volume/march.hpp"
#include "kernels/volume/studio.hpp"

namespace warpglass::volume {

// Each texel holds how much arrives of the lamp's light (x), of that light after scattering (y), and of the sky's (z).
struct LightView {
    StudioLighting studio;
    Sampler3D<uchar4> in_volume;
    Sampler2D<uchar4> on_floor;
    float cell;        // the side of a texel
    float thin_layer;  // A layer that covers less of its pixel than this grows before it is shaded.

    // The light that leaves a place for the eye. `firmness` goes from 0 in fog to 1 on a surface.
    WARPGLASS_HD Vec3 shade(Vec3 place, Vec3 normal, float firmness, Vec3 colour, Vec3 to_eye) const {
        // A little way out, or a surface would lie in its own shadow.
        const Vec3 out = place + normal * (cell * firmness);
        const float4 arriving = in_volume(out.x, out.y, out.z);
        const float facing = mix(0.5F, max(dot(normal, studio.to_lamp), 0), firmness);
        float gleam = max(dot(normal, normalize(studio.to_lamp + to_eye)), 0);
        for (int squaring = 0; squaring < 6; ++squaring) gleam *= gleam;
        const float from_sky = StudioLighting::sky_strength(normal * (0.5F * firmness)) * 1.1F * arriving.z;
        const float from_eye = 0.06F * mix(0.5F, std::abs(dot(normal, to_eye)), firmness);

        const Vec3 scattered = colour * Vec3{1, 0.5F, 0.48F} * (0.22F * arriving.y + 0.06F);
        const float direct = 0.85F * facing * arriving.x + from_eye * (0.3F + arriving.z);
        const Vec3 diffuse =
            StudioLighting::lamp() * (scattered + Vec3{direct, direct, direct}) + StudioLighting::sky() * from_sky;
        return colour * diffuse + StudioLighting::lamp() * (0.16F * gleam * firmness * arriving.x);
    }

    WARPGLASS_HD Vec3 shade_floor(Vec3 place) const {
        const Vec3 colour = StudioLighting::floor_colour(place);
        if (colour.z == 0) return {};
        const float4 arriving = on_floor(place.x, place.y);
        return colour *
               (StudioLighting::lamp() * (studio.to_lamp.z * arriving.x) + StudioLighting::sky() * (1.2F * arriving.z));
    }
};

// Fast shadows are traced through a coarse copy of the medium, and suit data that change in every frame.
enum class Shadows { fast, traced };

// Shadows and ambient occlusion on a coarse grid. They do not depend on the eye, so a steady frame only reads them.
class Lighting {
public:
    // It starts dark.
    Lighting(const Stream& stream, const GridView& grid, Shadows shadows);

    void illuminate(const MediumView& medium, const StudioLighting& studio);
    const LightView& view() const { return view_; }

private:
    const Stream& stream_;
    Shadows shadows_;
    int resolution_;
    Lattice cells_;
    int floor_side_;
    Array<uchar4> floor_texels_;
    Texture3D<float> extinction_;  // only for fast shadows
    Texture3D<uchar4> in_volume_;
    Texture2D<uchar4> on_floor_;
    LightView view_{};
};

}  // namespace warpglass::volume
