// Only visible triangles are shaded, and each once in a pixel. Limit: the latency of loading their vertices.
#include "kernels/mesh/shading.hpp"

#include "kernels/mesh/coverage.hpp"
#include "kernels/values/picking.hpp"
#include "warpglass/compute/generate.hpp"

namespace warpglass::mesh {
namespace {

// How much of each corner there is at a place in the picture, in perspective.
WARPGLASS_HD Vec3 weights_at(const points::Projection& projection, const Triangle& triangle, float x, float y) {
    const auto from_place = [&](int corner) {
        const Vec3 clip = to_clip(projection, triangle.corners[corner]);
        return Vec3{clip.x - x * clip.z, clip.y - y * clip.z, 0};
    };
    const Vec3 a = from_place(0), b = from_place(1), c = from_place(2);
    Vec3 areas{cross(b, c).z, cross(c, a).z, cross(a, b).z};
    if (areas.x + areas.y + areas.z < 0) areas = -areas;
    // Snapping can leave a covered place just outside.
    areas = {max(areas.x, 1e-30F), max(areas.y, 1e-30F), max(areas.z, 1e-30F)};
    return areas * (1 / (areas.x + areas.y + areas.z));
}

// The lights of shaders/common/lighting.glsl.
WARPGLASS_HD Vec3 lit(Vec3 colour, Vec3 normal, Vec3 to_eye) {
    const Vec3 key = normalize({-0.45F, 0.65F, 0.62F}), fill = normalize({0.8F, -0.35F, 0.2F});
    const auto squared = [](float value) { return value * value; };
    const float facing = max(dot(normal, to_eye), 0);
    const float diffuse = 0.14F + 0.68F * max(dot(normal, key), 0) + 0.28F * facing + 0.12F * max(dot(normal, fill), 0);
    const float eighth_power = squared(squared(squared(max(dot(normal, normalize(key + to_eye)), 0))));
    const float highlight = 0.16F * squared(squared(eighth_power)) * squared(eighth_power) * eighth_power;
    const float white = highlight + 0.04F * squared(squared(max(1 - facing, 0)));
    const auto channel = [&](float own) { return min(std::sqrt(own * own * diffuse + white), 1); };
    return {channel(colour.x), channel(colour.y), channel(colour.z)};
}

struct ShadePixel {
    Visibility visibility;
    VertexSource source;
    EyeSpace eye;

    WARPGLASS_HD Vec3 turned(Vec3 v) const { return {dot(eye.x.xyz, v), dot(eye.y.xyz, v), dot(eye.z.xyz, v)}; }

    // As shaders/mesh/mesh.frag does it.
    WARPGLASS_HD Vec3 colour_at(std::uint32_t number, float x, float y) const {
        Triangle triangle;
        if (!visibility.triangles.load(number, triangle)) return {};
        const Vec3 areas = weights_at(visibility.projection, triangle, x, y);
        const float weights[]{areas.x, areas.y, areas.z};
        Vec3 place, normal, own_colour;
        float tone = 0, mapped_share = 0;
        for (int corner = 0; corner < 3; ++corner) {
            const MeshVertex vertex = source(triangle.indices[corner]);
            place += triangle.corners[corner] * weights[corner];
            normal += vertex.normal * weights[corner];
            tone += vertex.tone * weights[corner];
            own_colour += from_pixel(vertex.colour) * weights[corner];
            if (vertex.colour.w == 0) mapped_share += weights[corner];
        }
        const Vec3 colour =
            mapped_share > 0 ? own_colour + source.colours.scale.at_tone(tone) * mapped_share : own_colour;
        if (!source.is_lit) return colour;

        const Vec3 to_eye = -normalize(turned(place) + Vec3{eye.x.w, eye.y.w, eye.z.w});
        const auto& [a, b, c] = triangle.corners;
        Vec3 face = turned(cross(normalize(b - a), normalize(c - a)));
        face = dot(face, face) > 1e-12F ? normalize(dot(face, to_eye) < 0 ? -face : face) : to_eye;
        normal = turned(normal);
        normal = (dot(normal, face) < 0 ? -normal : normal) + face * max(1 - 1.2F * length(normal), 0);
        return lit(colour, normalize(normal), to_eye);
    }

    WARPGLASS_HD float2 operator()(int x, int y) const {
        std::uint32_t numbers[samples];
        unsigned covered = 0;
        float nearest = 0, farthest = INFINITY;
        for (int sample = 0; sample < samples; ++sample) {
            const std::uint64_t key = visibility.key(x, y * samples + sample);
            numbers[sample] = triangle_in(key);
            if (key == 0) continue;
            covered |= 8U >> sample;  // OpenGL counts from the bottom.
            nearest = max(nearest, nearness_in(key));
            farthest = min(farthest, nearness_in(key));
        }
        if (covered == 0) return {0, 0};

        Vec3 sum;
        float total = 0;
        for (unsigned left = covered; left != 0;) {
            // The next triangle is shaded at the mean of its samples, which lies inside it.
            const std::uint32_t number = left > 7   ? numbers[0]
                                         : left > 3 ? numbers[1]
                                         : left > 1 ? numbers[2]
                                                    : numbers[3];
            Vec3 places;
            for (int sample = 0; sample < samples; ++sample) {
                if (numbers[sample] != number) continue;
                places += Vec3{static_cast<float>(sample_x(sample)), static_cast<float>(sample_y(sample)), 1};
                left &= ~(8U >> sample);
            }
            const float scale = 1 / (places.z * subpixels);
            sum +=
                colour_at(number, static_cast<float>(x) + places.x * scale, static_cast<float>(y) + places.y * scale) *
                places.z;
            total += places.z;
        }
        const uchar4 colour = to_pixel(sum * (1 / total));
        // The surface stands back by its slope, so that lines along it pass the depth test.
        const float front = 1 / nearest, depth = front + min(2 * (1 / farthest - front), 8 * eye.pixel_angle * front);
        return {static_cast<float>(colour.x | colour.y << 8 | colour.z << 16),
                bits_as<float>((bits_as<std::uint32_t>(depth) & ~15U) | covered)};
    }
};

struct PickInPixel {
    Visibility visibility;
    int2 pixel;
    std::uint64_t* nearest;

    WARPGLASS_HD void operator()(std::size_t sample) const {
        const int row = pixel.y * samples + static_cast<int>(sample);
        const std::uint64_t key = visibility.key(pixel.x, row);
        Triangle triangle;
        if (key == 0 || !visibility.triangles.load(triangle_in(key), triangle)) return;
        const Vec3 weights = weights_at(visibility.projection, triangle, static_cast<float>(pixel.x) + 0.5F,
                                        static_cast<float>(pixel.y) + 0.5F);
        atomic_max(nearest, depth_key(1 / nearness_in(key), index_of_heaviest(weights, triangle.indices)));
    }
};

}  // namespace

void shade(const Stream& stream, const Visibility& visibility, const VertexSource& source, const EyeSpace& eye,
           ImageView<float2> image) {
    generate(stream, image, ShadePixel{visibility, source, eye});
}

void pick_vertex(const Stream& stream, const Visibility& visibility, int2 pixel, std::uint64_t* nearest) {
    const Size picture = visibility.picture;
    for_each(stream, samples,
             PickInPixel{
                 visibility, {clamp(pixel.x, 0, picture.width - 1), clamp(pixel.y, 0, picture.height - 1)}, nearest});
}

}  // namespace warpglass::mesh
