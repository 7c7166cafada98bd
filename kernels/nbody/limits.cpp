#include "kernels/nbody/limits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/input_error.hpp"
#include "warpglass/compute/memory.hpp"

namespace warpglass::nbody {

std::size_t tree_crossover(Backend backend, Precision precision, int float_to_double_ratio) {
    // Both were measured on the colliding galaxies: on two EPYC cores, and on an H200, whose ratio is 2.
    if (backend == Backend::cpu) return 2500;
    constexpr double on_hopper = 40000;
    // The tree sums in float, and its time hardly grows at these sizes. That of direct sums grows as the square.
    const double slowdown = precision == Precision::float64 ? std::max(float_to_double_ratio, 2) / 2.0 : 1;
    return static_cast<std::size_t>(on_hopper / std::sqrt(slowdown));
}

Method resolve(Method method, std::size_t bodies, std::size_t crossover) {
    if (method != Method::automatic) return method;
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

std::size_t simulation_bytes(std::size_t bodies, Precision precision) {
    constexpr std::size_t tree_bytes = 112;
    constexpr std::size_t numbers = 13;
    return bodies * (tree_bytes + numbers * (precision == Precision::float32 ? 4 : 8));
}

std::size_t model_bytes(std::size_t bodies) {
    return bodies * (sizeof(Body) + sizeof(Appearance) + sizeof(Point<double>));
}

void require_room(Device device, std::size_t bodies, Precision precision) {
    const std::size_t on_device = simulation_bytes(bodies, precision);
    require_memory(Device(), model_bytes(bodies) + (device.is_cuda() ? 0 : on_device));
    require_memory(device, on_device);
}

void require_in_range(std::span<const Body> bodies, Progress& progress) {
    const auto fits = [](double value) { return std::abs(value) <= max_magnitude; };
    for (std::size_t index = 0; index < bodies.size(); ++index) {
        if (index % 65536 == 0) progress.report(index, bodies.size());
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
