// The normals and colours of a mesh's vertices.
#pragma once

#include "kernels/atomic_add.hpp"
#include "kernels/mesh/triangles.hpp"
#include "kernels/mesh/vertex.hpp"
#include "kernels/values/colouring.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass::mesh {

// The normals of the triangles around a vertex. They are summed as integers, so that the order of the atomics cannot
// change them, and two to a word.
class alignas(16) NormalSum {
public:
    // Adds its normal at each of its corners.
    WARPGLASS_HD static void add(const Triangle& triangle, NormalSum* sums) {
        const auto& [a, b, c] = triangle.corners;
        const Vec3 area = cross(b - a, c - a);
        const float squared = dot(area, area);
        if (!(squared > 1e-36F && is_finite(squared))) return;
        const Vec3 normal = area * (unit * inverse_root(squared));
        for (const std::uint32_t index : triangle.indices) {
            atomic_add(&sums[index].xy_, joined(normal.x, normal.y));
            atomic_add(&sums[index].z_and_count_, joined(normal.z, 1));
        }
    }

    // Triangles that meet at a sharp edge leave a short mean, which shrinks to nothing.
    WARPGLASS_HD Vec3 normal() const {
        const float2 xy = parted(xy_), z_and_count = parted(z_and_count_);
        const Vec3 mean = Vec3{xy.x, xy.y, z_and_count.x} * (1 / (unit * max(z_and_count.y, 1)));
        return normalize(mean) * smoothstep(0.82F, 0.92F, length(mean));
    }

private:
    static constexpr float unit = 16384;

    WARPGLASS_HD static std::uint64_t joined(float low, float high) {
        return static_cast<std::uint64_t>(static_cast<int>(low) + static_cast<int>(high) * (std::int64_t{1} << 32));
    }
    WARPGLASS_HD static float2 parted(std::uint64_t word) {
        const auto low = static_cast<std::int32_t>(word);
        return {static_cast<float>(low), static_cast<float>(static_cast<std::int32_t>((word - low) >> 32))};
    }

    std::uint64_t xy_, z_and_count_;
};

// Vertices that a kernel has written, or else what they are made from.
struct VertexSource {
    const MeshVertex* written = nullptr;
    Colouring colours{};
    NormalSum* normal_sums = nullptr;  // scratch for each vertex; without it, the triangles are flat
    bool is_lit = true;                // Otherwise the colours hold their light already.

    // Without its position.
    WARPGLASS_HD MeshVertex operator()(std::uint32_t index) const {
        if (written != nullptr) return written[index];
        MeshVertex vertex{};
        if (normal_sums != nullptr) vertex.normal = NormalSum(normal_sums[index]).normal();
        const float value = colours.by == Colouring::By::value ? colours.working(index) : NAN;
        if (is_finite(value)) {
            vertex.tone = colours.scale.tone(value);
        } else {
            vertex.colour = to_pixel(colours(index));
        }
        return vertex;
    }

    void clear_normals(const Stream& stream, const Triangles& triangles) const {
        if (normal_sums != nullptr) stream.clear(normal_sums, triangles.vertices.count() * sizeof(NormalSum));
    }
};

// Fills a vertex and an index buffer. A triangle that does not load gets no area.
void write_buffers(const Stream& stream, const Triangles& triangles, const VertexSource& source,
                   BufferView<MeshVertex> vertices, BufferView<uint3> faces);

}  // namespace warpglass::mesh
