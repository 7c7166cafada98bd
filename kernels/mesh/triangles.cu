#include "kernels/mesh/triangles.hpp"

#include "kernels/atomic_add.hpp"
#include "kernels/values/picking.hpp"
#include "warpglass/compute/generate.hpp"

namespace warpglass::mesh {
namespace {

// Normals are summed as integers, so that the order of the atomics cannot change them.
constexpr float normal_unit = 16384;

WARPGLASS_HD bool load_indices(const Triangles& triangles, std::size_t triangle, std::uint32_t (&indices)[3]) {
    const bool are_quads = triangles.faces.shape[1] == 4;
    const auto face = static_cast<std::int64_t>(are_quads ? triangle / 2 : triangle);
    const int skipped = are_quads ? static_cast<int>(triangle % 2) : 0;
    for (int corner = 0; corner < 3; ++corner) {
        if (!triangles.load_index(face, corner == 0 ? 0 : corner + skipped, indices[corner])) return false;
    }
    return true;
}

WARPGLASS_HD bool load_face(const Triangles& triangles, std::size_t face, std::uint32_t (&indices)[3],
                            Vec3 (&corners)[3]) {
    if (!load_indices(triangles, face, indices)) return false;
    for (int corner = 0; corner < 3; ++corner) {
        corners[corner] = triangles.vertices(indices[corner]);
        if (!is_finite(dot(corners[corner], corners[corner]))) return false;
    }
    return true;
}

struct NoteExtremeIndices {
    Triangles triangles;
    IndexFacts* facts;

    WARPGLASS_HD void operator()(std::size_t face) const {
        for (int corner = 0; corner < triangles.faces.shape[1]; ++corner) {
            const auto index = load_real<double>(triangles.faces.type, triangles.faces.at(face, corner));
            if (index == 0) atomic_max(&facts->has_zero, 1U);
            if (index == static_cast<double>(triangles.vertices.count())) atomic_max(&facts->has_count, 1U);
        }
    }
};

struct CountBadFace {
    Triangles triangles;
    std::uint64_t* count;

    WARPGLASS_HD void operator()(std::size_t face) const {
        std::uint32_t indices[3];
        if (!load_indices(triangles, face, indices)) atomic_add(count, std::uint64_t{1});
    }
};

struct CheckFace {
    Triangles triangles;
    uint4* normal_sums;

    WARPGLASS_HD uint3 operator()(std::size_t face) const {
        std::uint32_t indices[3];
        Vec3 corners[3];
        if (!load_face(triangles, face, indices, corners)) return {0, 0, 0};
        const Vec3 area = cross(corners[1] - corners[0], corners[2] - corners[0]);
        const float squared = dot(area, area);
        for (int corner = 0; normal_sums != nullptr && squared > 1e-36F && is_finite(squared) && corner < 3; ++corner) {
            const Vec3 normal = area * (normal_unit * inverse_root(squared));
            uint4& sum = normal_sums[indices[corner]];
            atomic_add(&sum.x, static_cast<unsigned>(static_cast<int>(normal.x)));
            atomic_add(&sum.y, static_cast<unsigned>(static_cast<int>(normal.y)));
            atomic_add(&sum.z, static_cast<unsigned>(static_cast<int>(normal.z)));
            atomic_add(&sum.w, 1U);
        }
        return {indices[0], indices[1], indices[2]};
    }
};

struct MakeVertex {
    PlacedPoints positions;
    Colouring colours;
    const uint4* normal_sums;

    WARPGLASS_HD MeshVertex operator()(std::size_t index) const {
        const auto row = static_cast<std::int64_t>(index);
        MeshVertex vertex{};
        if (const Vec3 position = positions(row); is_finite(dot(position, position))) vertex.position = position;
        if (normal_sums != nullptr && normal_sums[index].w > 0) {
            // Faces that meet at a sharp edge leave a short mean.
            const uint4 sum = normal_sums[index];
            const auto signed_sum = [](unsigned part) { return static_cast<float>(static_cast<int>(part)); };
            const Vec3 mean = Vec3{signed_sum(sum.x), signed_sum(sum.y), signed_sum(sum.z)} *
                              (1 / (normal_unit * static_cast<float>(sum.w)));
            vertex.normal = normalize(mean) * smoothstep(0.82F, 0.92F, length(mean));
        }
        const float value = colours.by == Colouring::By::value ? colours.working(row) : NAN;
        if (is_finite(value)) {
            vertex.tone = colours.scale.tone(value);
        } else {
            vertex.colour = to_pixel(colours(row));
        }
        return vertex;
    }
};

struct PickInFace {
    Triangles triangles;
    Ray ray;
    std::uint64_t* nearest;

    WARPGLASS_HD void operator()(std::size_t face) const {
        std::uint32_t indices[3];
        Vec3 corners[3];
        if (load_face(triangles, face, indices, corners)) pick_corner(ray, corners, indices, nearest);
    }
};

}  // namespace

void check_indices(const Stream& stream, const Triangles& triangles, Array<IndexFacts>& facts) {
    facts.clear(stream);
    for_each(stream, static_cast<std::size_t>(triangles.faces.shape[0]), NoteExtremeIndices{triangles, facts.data()});
    for_each(stream, static_cast<std::size_t>(triangles.count()), CountBadFace{triangles, &facts.data()->bad_faces});
}

void write_buffers(const Stream& stream, const Triangles& triangles, const Colouring& colours,
                   Array<uint4>* normal_sums, BufferView<MeshVertex> vertices, BufferView<uint3> faces) {
    if (normal_sums != nullptr) normal_sums->clear(stream);
    uint4* sums = normal_sums != nullptr ? normal_sums->data() : nullptr;
    generate(stream, faces, CheckFace{triangles, sums});
    generate(stream, vertices, MakeVertex{triangles.vertices, colours, sums});
}

void pick_vertex(const Stream& stream, const Triangles& triangles, Ray ray, std::uint64_t* nearest) {
    for_each(stream, static_cast<std::size_t>(triangles.count()), PickInFace{triangles, ray, nearest});
}

}  // namespace warpglass::mesh
