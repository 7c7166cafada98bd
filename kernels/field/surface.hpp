// A field as a height map.
#pragma once

#include "kernels/field/shading.hpp"
#include "kernels/mesh/vertex.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass::field {

// A grid of vertices over the field. Columns run along x and rows along z, around the origin, and y is up.
struct HeightMap {
    Shading shade;
    Mask mask;
    Size size;      // of the field
    Size vertices;  // two or more each way
    float relief;   // the height of the window, where the field's longer side is 2

    // In the field's pixels.
    WARPGLASS_HD float2 place_of(int column, int row) const {
        const auto along = [](int index, int count, int side) {
            return 0.5F + static_cast<float>(index) * static_cast<float>(side - 1) / static_cast<float>(count - 1);
        };
        return {along(column, vertices.width, size.width), along(row, vertices.height, size.height)};
    }
};

// There are two faces for each cell.
void write_mesh(const Stream& stream, const HeightMap& map, BufferView<MeshVertex> vertices, BufferView<uint3> faces);
// Offers the vertex under a ray to a PickQuery.
void pick_vertex(const Stream& stream, const HeightMap& map, Ray ray, std::uint64_t* nearest);

}  // namespace warpglass::field
