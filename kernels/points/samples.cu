#include "kernels/points/samples.hpp"

#include "core/random.hpp"
#include "kernels/knot.hpp"
#include "warpglass/compute/generate.hpp"

namespace warpglass::points {
namespace {

struct StrandPoint {
    std::uint64_t seed;
    float phase;

    WARPGLASS_HD Vec4 operator()(std::size_t index) const {
        constexpr float turn = 6.2831853F;
        constexpr int strands = 9;
        const auto random = [&](int which) { return random_unit(seed, 4 * index + which); };
        const float along = turn * random(0) + phase;
        const float strand = turn * static_cast<float>(index % strands) / strands;
        // A wave runs along the strands, and they fray at its crests.
        const float wave = 0.5F + 0.5F * std::sin(4 * along - 12 * phase + 0.5F * std::sin(strand));
        const float stray = random(1), height = 2 * random(2) - 1, azimuth = turn * random(3),
                    level = std::sqrt(1 - height * height);
        const float spread = 0.1F + 0.45F * wave * wave * wave * std::pow(stray, 24.0F);
        const Vec3 offset = Vec3{level * std::cos(azimuth), level * std::sin(azimuth), height} * spread;
        return {KnotFrame(along).around(strand + 6 * along + 4 * phase, 0.42F + 0.24F * wave) + offset, wave};
    }
};

struct CubePoint {
    WARPGLASS_HD Vec3 operator()(std::size_t index) const {
        return Vec3{random_unit(1, index), random_unit(2, index), random_unit(3, index)} - Vec3{0.5F, 0.5F, 0.5F};
    }
};

}  // namespace

void fill_strands(const Stream& stream, Array<Vec4>& points, std::uint64_t seed, float phase) {
    generate(stream, BufferView<Vec4>(points.data(), points.size()), StrandPoint{seed, phase});
}

void fill_cube(const Stream& stream, Array<Vec3>& points) {
    generate(stream, BufferView<Vec3>(points.data(), points.size()), CubePoint{});
}

}  // namespace warpglass::points
