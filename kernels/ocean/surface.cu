#include <algorithm>

#include "kernels/ocean/surface.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::ocean {
namespace {

// Waves that the last level is too fine for are far smaller than a pixel.
constexpr int levels = 5;

WARPGLASS_HD void add(float4& sum, float weight, float4 value) {
    sum = {sum.x + weight * value.x, sum.y + weight * value.y, sum.z + weight * value.z, 0};
}

// Mipmaps of the displacement, so that a vertex ignores the waves that its neighbours are too far apart to follow.
// Level 0 is the fields themselves.
struct Pyramid {
    Fields fields;
    float4* coarse;

    // The levels before it hold 1/4 + 1/16 + ... of a stack.
    WARPGLASS_HD float4* level_start(int level) const {
        const auto texels = static_cast<int>(fields.cascades.stack().area());
        return coarse + (texels - (texels >> (2 * level - 2))) / 3;
    }

    WARPGLASS_HD float4 at(int level, int x, int y) const {
        const int texel = y * (fields.cascades.side >> level) + x;
        if (level > 0) return level_start(level)[texel];
        const float2 shift = fields.shift[texel];
        return {shift.x, fields.height[texel], shift.y, 0};
    }

    // Bilinear. `place` is in patches, with texel centres where OpenGL has them.
    WARPGLASS_HD float4 sample(int cascade, int level, float2 place) const {
        const int side = fields.cascades.side >> level;
        const float x = (place.x - floorf(place.x) + 1) * static_cast<float>(side) - 0.5F;
        const float y = (place.y - floorf(place.y) + 1) * static_cast<float>(side) - 0.5F;
        const int left = static_cast<int>(x);
        const int top = static_cast<int>(y);
        float4 sum{};
        for (int row = top; row < top + 2; ++row) {
            for (int column = left; column < left + 2; ++column) {
                const float weight = (1 - fabsf(x - column)) * (1 - fabsf(y - row));
                add(sum, weight, at(level, column & (side - 1), cascade * side + (row & (side - 1))));
            }
        }
        return sum;
    }

    // Of all cascades together, as vertices `spacing` apart can show it.
    WARPGLASS_HD float4 displacement(float2 rest, float spacing) const {
        const Cascades& cascades = fields.cascades;
        float4 sum{};
        for (int cascade = 0; cascade < cascades.count; ++cascade) {
            const float per_metre = 1 / cascades.length(cascade);
            const float detail = log2f(std::max(spacing * per_metre * static_cast<float>(cascades.side), 1.0F));
            const int finer = static_cast<int>(detail);
            for (int level = finer; level < finer + 2 && level < levels; ++level) {
                const float4 value = sample(cascade, level, {rest.x * per_metre, rest.y * per_metre});
                add(sum, 1 - fabsf(detail - static_cast<float>(level)), value);
            }
        }
        return sum;
    }
};

struct Shrink {
    Pyramid pyramid;
    int level;

    WARPGLASS_HD void operator()(int x, int y) const {
        float4 mean{};
        for (int i = 0; i < 4; ++i) add(mean, 0.25F, pyramid.at(level - 1, 2 * x + i % 2, 2 * y + i / 2));
        pyramid.level_start(level)[y * (pyramid.fields.cascades.side >> level) + x] = mean;
    }
};

// The eye rides over high waves like a boat. Doing this on the device spares the host a wait for the heights.
struct FloatEye {
    Pyramid pyramid;
    Fan fan;
    float* eye_height;

    WARPGLASS_HD void operator()(std::size_t) const {
        // The water that is under the eye has been shifted there.
        const float4 shift = pyramid.displacement({fan.eye.x, fan.eye.z}, fan.freeboard);
        const float water = pyramid.displacement({fan.eye.x - shift.x, fan.eye.z - shift.z}, fan.freeboard).y;
        const float lift = water + fan.freeboard - fan.eye.y;
        // A smooth max(lift, 0).
        *eye_height = fan.eye.y + (lift + sqrtf(lift * lift + fan.freeboard * fan.freeboard / 2)) / 2;
    }
};

struct WriteVertex {
    Pyramid pyramid;
    Fan fan;
    const float* eye_height;
    BufferView<Vertex> vertices;

    WARPGLASS_HD void operator()(int column, int arc) const {
        constexpr float log_reach = 5.5F;  // the arcs reach out to 250 times the scale
        constexpr float horizon = 400;     // and the last one this many times farther
        const float growth = log_reach / static_cast<float>(fan.vertices.height - 1);
        const float beyond = fan.scale * expf(growth * arc) * (arc + 1 == fan.vertices.height ? horizon : 1);
        const float radius = fan.first_radius + beyond - fan.scale;
        const float turn = 2 * fan.half_angle / static_cast<float>(fan.vertices.width - 1);
        const float angle = fan.heading - fan.half_angle + turn * column;
        const float2 rest{fan.centre.x + radius * cosf(angle), fan.centre.y + radius * sinf(angle)};
        const float4 moved = pyramid.displacement(rest, (beyond * growth + radius * turn) / 2);
        const float3 from_eye{rest.x - fan.eye.x + moved.x, moved.y - *eye_height, rest.y - fan.eye.z + moved.z};
        vertices[arc * fan.vertices.width + column] = {from_eye, moved.y, rest};
    }
};

struct WriteSlope {
    Fields fields;
    ImageView<Half4> slopes;

    WARPGLASS_HD void operator()(int x, int y) const {
        const int texel = y * fields.cascades.side + x;
        const auto [along_x, along_z] = fields.slope[texel];
        slopes.store(x, y, to_half({along_x, along_z, along_x * along_x + along_z * along_z, fields.foam[texel]}));
    }
};

}  // namespace

Surface::Surface(const Stream& stream, const Cascades& cascades)
    : coarse_(stream, cascades.stack().area() / 3), eye_height_(stream, 1) {}

void Surface::write(const Stream& stream, const Fields& fields, const Fan& fan, BufferView<Vertex> vertices,
                    ImageView<Half4> slopes) {
    const Size stack = fields.cascades.stack();
    for_each(stream, stack, WriteSlope{fields, slopes});
    const Pyramid pyramid{fields, coarse_.data()};
    for (int level = 1; level < levels; ++level) {
        for_each(stream, Size{stack.width >> level, stack.height >> level}, Shrink{pyramid, level});
    }
    for_each(stream, 1, FloatEye{pyramid, fan, eye_height_.data()});
    for_each(stream, fan.vertices, WriteVertex{pyramid, fan, eye_height_.data(), vertices});
}

}  // namespace warpglass::ocean
