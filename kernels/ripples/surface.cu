#include "kernels/ripples/surface.hpp"

#include <algorithm>
#include <cmath>

#include "core/rounding.hpp"
#include "kernels/atomic_add.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::ripples {
namespace {

// Light is summed in fixed point, so that the order of the additions cannot change the picture.
constexpr float light_unit = 1024;

// To first order, a ray that comes straight down leans uphill by this share of the slope.
constexpr float bending = 1 - 1 / 1.333F;

// Writes a vertex, and throws its ray of sunlight on the floor.
struct WriteVertex {
    HeightField field;
    Layout mesh;
    float floor_depth;
    BufferView<float3> positions, normals;
    unsigned* light;

    WARPGLASS_HD void throw_light(float x, float y) const {
        const float left = floorf(x);
        const float top = floorf(y);
        for (int dy = 0; dy < 2; ++dy) {
            for (int dx = 0; dx < 2; ++dx) {
                const float share = (dx == 0 ? 1 - (x - left) : x - left) * (dy == 0 ? 1 - (y - top) : y - top);
                const int pixel =
                    mesh.mirrored(static_cast<int>(top) + dy) * mesh.side + mesh.mirrored(static_cast<int>(left) + dx);
                atomic_add(light + pixel, rounded<unsigned>(share * light_unit));
            }
        }
    }

    // A pool that is finer than the mesh has its vertices between cells.
    WARPGLASS_HD float height_at(float x, float y) const {
        const int left = static_cast<int>(floorf(x));
        const int top = static_cast<int>(floorf(y));
        const float across = x - static_cast<float>(left);
        const float down = y - static_cast<float>(top);
        return (1 - down) * ((1 - across) * field.at(left, top) + across * field.at(left + 1, top)) +
               down * ((1 - across) * field.at(left, top + 1) + across * field.at(left + 1, top + 1));
    }

    WARPGLASS_HD void operator()(int column, int row) const {
        const auto last = static_cast<float>(field.layout.side - 1);
        const float cells_per_vertex = last / static_cast<float>(mesh.side - 1);
        const float x = static_cast<float>(column) * cells_per_vertex;
        const float y = static_cast<float>(row) * cells_per_vertex;
        const float spacing = 2 / last;
        const float slope_x = (height_at(x + 1, y) - height_at(x - 1, y)) / (2 * spacing);
        const float slope_y = (height_at(x, y + 1) - height_at(x, y - 1)) / (2 * spacing);
        const float upright = 1 / sqrtf(1 + slope_x * slope_x + slope_y * slope_y);

        const int vertex = row * mesh.side + column;
        constexpr float highest = 0.06F;  // undamped rain piles up without end, and would leave the pool
        positions[vertex] = {x * spacing - 1, fminf(fmaxf(height_at(x, y), -highest), highest), y * spacing - 1};
        normals[vertex] = {-slope_x * upright, upright, -slope_y * upright};

        const float pixels_per_slope = bending * floor_depth * upright * static_cast<float>(mesh.side) / 2;
        throw_light(static_cast<float>(column) + slope_x * pixels_per_slope,
                    static_cast<float>(row) + slope_y * pixels_per_slope);
    }
};

// A small blur stands for the sun's width, and hides the gaps between rays.
struct WriteCaustic {
    Layout mesh;
    const unsigned* light;
    ImageView<unsigned char> caustics;

    WARPGLASS_HD void operator()(int x, int y) const {
        float sum = 0;
        for (int dy = -1; dy <= 1; ++dy) {
            for (int dx = -1; dx <= 1; ++dx) {
                const float weight = (dx == 0 ? 0.5F : 0.25F) * (dy == 0 ? 0.5F : 0.25F);
                sum += weight * static_cast<float>(light[mesh.mirrored(y + dy) * mesh.side + mesh.mirrored(x + dx)]);
            }
        }
        const float share = std::min(sum / (light_unit * Surface::max_light), 1.0F);
        caustics.store(x, y, rounded<unsigned char>(255 * sqrtf(share)));
    }
};

}  // namespace

Surface::Surface(const Stream& stream, int side) : side_(side), light_(stream, Size{side, side}.area()) {}

void Surface::write(const Stream& stream, const HeightField& field, float floor_depth, BufferView<float3> positions,
                    BufferView<float3> normals, ImageView<unsigned char> caustics) {
    const Layout mesh{side_};
    light_.clear(stream);
    for_each(stream, Size{side_, side_}, WriteVertex{field, mesh, floor_depth, positions, normals, light_.data()});
    for_each(stream, Size{side_, side_}, WriteCaustic{mesh, light_.data(), caustics});
}

}  // namespace warpglass::ripples
