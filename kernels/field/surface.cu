#include "kernels/field/surface.hpp"

#include "kernels/values/picking.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::field {
namespace {

// Values past the window lie flat at its ends, and those that are not finite at the bottom.
WARPGLASS_OUT_OF_LINE inline Vec3 position_of(const HeightMap& map, int column, int row) {
    column = clamp(column, 0, map.vertices.width - 1);
    row = clamp(row, 0, map.vertices.height - 1);
    const float2 place = map.place_of(column, row);
    const float level = map.shade.level(map.shade.values(place.x, place.y).xyz);
    const float height = is_finite(level) ? clamp(map.shade.colours.scale.place(level), 0.0F, 1.0F) : 0;
    const auto across = [longer = static_cast<float>(max(map.size.width, map.size.height))](int index, int count,
                                                                                            int side) {
        return (2 * static_cast<float>(index) / static_cast<float>(count - 1) - 1) * static_cast<float>(side) / longer;
    };
    return {across(column, map.vertices.width, map.size.width), (height - 0.5F) * map.relief,
            across(row, map.vertices.height, map.size.height)};
}

struct WriteVertex {
    HeightMap map;
    MeshVertex* vertices;
    uint3* faces;

    WARPGLASS_HD void operator()(int column, int row) const {
        const Vec3 along_x = position_of(map, column + 1, row) - position_of(map, column - 1, row);
        const Vec3 along_z = position_of(map, column, row + 1) - position_of(map, column, row - 1);
        const float2 place = map.place_of(column, row);
        const Vec4 shown = map.mask.over(map.shade(map.shade.values(place.x, place.y)), place.x, place.y);
        vertices[row * map.vertices.width + column] = {position_of(map, column, row), 0,
                                                       normalize(cross(normalize(along_z), normalize(along_x))),
                                                       to_pixel(shown.xyz)};
        if (column + 1 == map.vertices.width || row + 1 == map.vertices.height) return;
        const auto width = static_cast<unsigned>(map.vertices.width), own = row * width + column;
        uint3* pair = faces + std::size_t{2} * (own - row);
        pair[0] = {own, own + width, own + 1};
        pair[1] = {own + 1, own + width, own + width + 1};
    }
};

struct PickInCell {
    HeightMap map;
    Ray ray;
    std::uint64_t* nearest;

    WARPGLASS_HD void operator()(int column, int row) const {
        Vec3 corners[4];
        std::uint32_t indices[4];
        for (int i = 0; i < 4; ++i) {
            corners[i] = position_of(map, column + i % 2, row + i / 2);
            indices[i] = (row + i / 2) * map.vertices.width + column + i % 2;
        }
        pick_corner(ray, {corners[0], corners[2], corners[1]}, {indices[0], indices[2], indices[1]}, nearest);
        pick_corner(ray, {corners[1], corners[2], corners[3]}, {indices[1], indices[2], indices[3]}, nearest);
    }
};

}  // namespace

void write_mesh(const Stream& stream, const HeightMap& map, BufferView<MeshVertex> vertices, BufferView<uint3> faces) {
    for_each(stream, map.vertices, WriteVertex{map, vertices.data(), faces.data()});
}

void pick_vertex(const Stream& stream, const HeightMap& map, Ray ray, std::uint64_t* nearest) {
    for_each(stream, Size{map.vertices.width - 1, map.vertices.height - 1}, PickInCell{map, ray, nearest});
}

}  // namespace warpglass::field
