#pragma once

#include "core/array_view.hpp"
#include "core/vec3.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::mesh {

// The built-in mesh: a fluted tube around a knot.
class Tube {
public:
    // Each ring has an eighth as many vertices as there are rings, and each vertex two faces. Throws OutOfMemory.
    Tube(const Stream& stream, int rings);

    // Writes the vertices. One turn of the phase brings them back.
    void move(std::uint64_t seed, float phase);

    // Rows of x, y, z and the tube's radius there.
    ArrayView vertices() const { return rows_of(vertices_, ElementType::float32, 4); }
    ArrayView faces() const { return rows_of(faces_, ElementType::uint32, 3); }

private:
    template <class Row>
    ArrayView rows_of(const Array<Row>& rows, ElementType type, int columns) const {
        return ArrayView::dense(rows.data(), type, {static_cast<std::int64_t>(rows.size()), columns},
                                stream_.device().index());
    }

    const Stream& stream_;
    Size grid_;
    Array<Vec4> vertices_;
    Array<uint3> faces_;
};

}  // namespace warpglass::mesh
