#include "kernels/nbody/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/input_error.hpp"
#include "warpglass/compute/memory.hpp"

namespace warpglass::nbody {

Method resolve(Method method, Backend backend, std::size_t bodies) {
    if (method != Method::automatic) return method;
    // Where the two take the same time on the colliding galaxies, on an H200 and on two EPYC cores.
    const std::size_t crossover = backend == Backend::cuda ? 40000 : 2500;
    return bodies < crossover ? Method::direct : Method::tree;
}

void require_count(Backend backend, std::size_t bodies, Method method) {
    if (bodies == 0 || bodies > max_bodies) {
        throw InputError(fmt::format("there are {} bodies, but there must be 1 to {}", bodies, max_bodies));
    }
    // Past these, one step takes from many seconds to hours.
    const std::size_t max_direct = backend == Backend::cuda ? 1 << 23 : 1 << 19;
    if (method == Method::direct && bodies > max_direct) {
        throw InputError(
            fmt::format("the direct solver takes at most {} bodies on the {} back end, not {}: use solver=tree",
                        max_direct, name_of(backend), bodies));
    }
}

void require_room(Device device, std::size_t bodies, Precision precision) {
    constexpr std::size_t tree_bytes = 132;
    constexpr std::size_t numbers = 13;
    require_memory(Device(), bodies * (sizeof(Body) + sizeof(Appearance) + sizeof(Point<double>)));
    require_memory(device, bodies * (tree_bytes + numbers * (precision == Precision::float32 ? 4 : 8)));
}

void require_in_range(std::span<const Body> bodies) {
    const auto fits = [](double value) { return std::abs(value) <= max_magnitude; };
    for (std::size_t index = 0; index < bodies.size(); ++index) {
        const Body& body = bodies[index];
        if (!(body.mass >= 0 && body.mass <= max_mass)) {
            throw InputError(
                fmt::format("body {} has mass {:g}: it must be 0 to {:g}", index + 1, body.mass, max_mass));
        }
        if (!std::ranges::all_of(body.position, fits) || !std::ranges::all_of(body.velocity, fits)) {
            throw InputError(fmt::format("body {} has a position or velocity that is not a number from -{:g} to {:g}",
                                         index + 1, max_magnitude, max_magnitude));
        }
    }
}

}  // namespace warpglass::nbody
