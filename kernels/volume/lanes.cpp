// The vector extensions crash nvcc 12.0 and 12.2, so they stay out of the headers that kernels include.
#include "kernels/volume/lanes.hpp"

#include <cstring>

namespace warpglass::volume {

void sample_in_lanes(const Level* levels, Lattice size, const Ray& ray, const float (&distances)[batch_steps],
                     float* samples) {
    using Floats = float __attribute__((vector_size(16)));
    using Ints = int __attribute__((vector_size(16)));
    const auto to_floats = [](Ints v) { return __builtin_convertvector(v, Floats); };

    const Floats along{distances[0], distances[1], distances[2], distances[3]};
    Ints first{};
    // Adds an axis to the index of the first corner, and gives the share of the second.
    const auto locate = [&](float origin, float direction, int count, int stride) {
        const Floats last = Floats{} + static_cast<float>(count - 1);
        Floats position = along * direction + (origin - 0.5F);
        position = position > 0 ? position : Floats{};
        position = position < last ? position : last;
        Ints below = __builtin_convertvector(position, Ints);
        below += below == (count > 1 ? count - 1 : 1);  // true is -1
        first += below * stride;
        return position - to_floats(below);
    };
    const Floats x = locate(ray.origin.x, ray.direction.x, size.x, 1);
    const Floats y = locate(ray.origin.y, ray.direction.y, size.y, size.x);
    const Floats z = locate(ray.origin.z, ray.direction.z, size.z, size.x * size.y);

    const auto row = [&](int offset) {
        const auto pair = [&](int lane) {
            int both = 0;
            std::memcpy(&both, levels + first[lane] + offset, sizeof both);
            return both;
        };
        const Ints pairs{pair(0), pair(1), pair(2), pair(3)};
        const Floats left = to_floats(pairs & 0xffff);
        return left + (to_floats(pairs >> 16 & 0xffff) - left) * x;
    };
    const auto plane = [&](int offset) {
        const Floats upper = row(offset);
        return upper + (row(offset + (size.y > 1 ? size.x : 0)) - upper) * y;
    };
    const Floats front = plane(0);
    const Floats blended = (front + (plane(size.z > 1 ? size.x * size.y : 0) - front) * z) * (1.0F / top_level);
    std::memcpy(samples, &blended, sizeof blended);
}

}  // namespace warpglass::volume
