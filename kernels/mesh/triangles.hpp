#pragma once

#include "kernels/values/placed_points.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::mesh {

inline constexpr std::int64_t max_vertices = 1 << 30, max_triangles = 1 << 28;

// What a mesh's indices hold, on the device.
struct IndexFacts {
    unsigned has_zero, has_count;    // any that is 0, and any that is the number of vertices
    unsigned bad_triangles_from[2];  // with an index that names no vertex, if they count from 0 and if from 1

    WARPGLASS_HD unsigned first_index() const { return has_zero == 0 && has_count != 0 ? 1 : 0; }
    unsigned bad_triangles() const { return bad_triangles_from[first_index()]; }
};

struct Triangle {
    std::uint32_t indices[3];
    Vec3 corners[3];
};

// The caller's vertices, and rows of three or four indices that nobody has checked. A quad is two triangles.
struct Triangles {
    PlacedPoints vertices;
    ArrayView faces;
    const IndexFacts* facts = nullptr;  // Without them, the indices count from 0.

    WARPGLASS_HD std::int64_t count() const { return faces.shape[0] * (faces.shape[1] - 2); }

    // Some numbers of a face as they are stored. One that could be no index is more than max_vertices.
    template <int count>
    WARPGLASS_HD void load_numbers(std::int64_t face, const int (&columns)[count],
                                   std::uint32_t (&numbers)[count]) const {
        // The type is tested once, so that the loads overlap.
        if (faces.type == ElementType::int32 || faces.type == ElementType::uint32) {
            for (int i = 0; i < count; ++i) numbers[i] = stored_at<std::uint32_t>(faces.at(face, columns[i]));
        } else if (faces.type == ElementType::int64) {
            for (int i = 0; i < count; ++i)
                numbers[i] =
                    static_cast<std::uint32_t>(min(stored_at<std::uint64_t>(faces.at(face, columns[i])), UINT32_MAX));
        } else {
            for (int i = 0; i < count; ++i) numbers[i] = any_number(faces.type, faces.at(face, columns[i]));
        }
    }

    WARPGLASS_HD void load_numbers(std::uint32_t triangle, std::uint32_t (&numbers)[3]) const {
        const int are_quads = faces.shape[1] == 4 ? 1 : 0, skipped = static_cast<int>(triangle) & are_quads;
        load_numbers(triangle >> are_quads, {0, 1 + skipped, 2 + skipped}, numbers);
    }

    // Turns numbers into indices. False if one of them names no vertex.
    template <int count>
    WARPGLASS_HD bool to_indices(std::uint32_t (&numbers)[count]) const {
        const unsigned first = facts != nullptr ? facts->first_index() : 0;
        std::uint32_t greatest = 0;
        for (std::uint32_t& number : numbers) greatest = max(greatest, number -= first);
        return greatest < vertices.count();
    }

    // False if an index names no vertex, or a corner is not finite.
    WARPGLASS_HD bool load(std::uint32_t number, Triangle& triangle) const {
        load_numbers(number, triangle.indices);
        if (!to_indices(triangle.indices)) return false;
        vertices.load(triangle.indices, triangle.corners);
        const auto& [a, b, c] = triangle.corners;
        return is_finite(dot(a, a) + dot(b, b) + dot(c, c));
    }

private:
    WARPGLASS_OUT_OF_LINE static std::uint32_t any_number(ElementType type, const std::byte* element) {
        const auto number = load_real<double>(type, element);
        return number >= 0 && number <= max_vertices && number == std::floor(number)
                   ? static_cast<std::uint32_t>(number)
                   : UINT32_MAX;
    }
};

// Fills the facts, which the triangles point to. Call it before the rest, whenever the indices change.
void check_indices(const Stream& stream, const Triangles& triangles, Array<IndexFacts>& facts);

// Offers the vertex under a ray to a PickQuery.
void pick_vertex(const Stream& stream, const Triangles& triangles, Ray ray, std::uint64_t* nearest);

}  // namespace warpglass::mesh
