#include "kernels/mesh/triangles.hpp"

#include "kernels/atomic_add.hpp"
#include "kernels/values/picking.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::mesh {
namespace {

// A thread takes several triangles, to keep enough loads in flight for the speed of memory.
struct CheckIndices {
    static constexpr std::uint32_t at_once = 4;

    Triangles triangles;
    std::uint32_t threads;
    IndexFacts* facts;

    WARPGLASS_HD void operator()(std::size_t thread) const {
        const auto count = static_cast<std::uint32_t>(triangles.count());
        const auto vertices = static_cast<std::uint32_t>(triangles.vertices.count());
        const auto triangle = [&](std::uint32_t turn) { return static_cast<std::uint32_t>(thread) + turn * threads; };
        std::uint32_t numbers[at_once][3];
        for (std::uint32_t turn = 0; turn < at_once; ++turn)
            triangles.load_numbers(min(triangle(turn), count - 1), numbers[turn]);
        for (std::uint32_t turn = 0; turn < at_once; ++turn) {
            const auto [a, b, c] = numbers[turn];
            const std::uint32_t least = min(min(a, b), c), greatest = max(max(a, b), c);
            if ((least > 0 && greatest < vertices) || triangle(turn) >= count) continue;
            if (least == 0) atomic_max(&facts->has_zero, 1U);
            if (a == vertices || b == vertices || c == vertices) atomic_max(&facts->has_count, 1U);
            if (greatest >= vertices) atomic_add(&facts->bad_triangles_from[0], 1U);
            if (least == 0 || greatest > vertices) atomic_add(&facts->bad_triangles_from[1], 1U);
        }
    }
};

struct PickInTriangle {
    Triangles triangles;
    Ray ray;
    std::uint64_t* nearest;

    WARPGLASS_HD void operator()(std::size_t number) const {
        if (Triangle triangle; triangles.load(static_cast<std::uint32_t>(number), triangle))
            pick_corner(ray, triangle.corners, triangle.indices, nearest);
    }
};

}  // namespace

void check_indices(const Stream& stream, const Triangles& triangles, Array<IndexFacts>& facts) {
    facts.clear(stream);
    const std::uint32_t threads = divide_up(static_cast<std::uint32_t>(triangles.count()), CheckIndices::at_once);
    for_each(stream, threads, CheckIndices{triangles, threads, facts.data()});
}

void pick_vertex(const Stream& stream, const Triangles& triangles, Ray ray, std::uint64_t* nearest) {
    for_each(stream, static_cast<std::size_t>(triangles.count()), PickInTriangle{triangles, ray, nearest});
}

}  // namespace warpglass::mesh
