#include "kernels/mesh/tube.hpp"

#include "core/random.hpp"
#include "kernels/knot.hpp"
#include "warpglass/compute/generate.hpp"

namespace warpglass::mesh {
namespace {

struct TubeFace {
    Size grid;

    WARPGLASS_HD uint3 operator()(std::size_t face) const {
        const int x = static_cast<int>(face / 2) % grid.width, y = static_cast<int>(face / 2) / grid.width;
        const auto corner = [&](int across, int along) {
            return static_cast<unsigned>((y + along) % grid.height * grid.width + (x + across) % grid.width);
        };
        return face % 2 == 0 ? uint3{corner(0, 0), corner(1, 0), corner(0, 1)}
                             : uint3{corner(1, 0), corner(1, 1), corner(0, 1)};
    }
};

struct TubeVertex {
    Size grid;
    std::uint64_t seed;
    float phase;

    WARPGLASS_HD Vec4 operator()(std::size_t index) const {
        constexpr float turn = 6.2831853F;
        const int column = static_cast<int>(index) % grid.width, row = static_cast<int>(index) / grid.width;
        const float around = turn * static_cast<float>(column) / static_cast<float>(grid.width);
        const float along = turn * static_cast<float>(row) / static_cast<float>(grid.height);
        const float swell = std::sin(5 * along - 12 * phase + turn * random_unit(seed, 0));
        const float radius = (0.55F + 0.13F * swell) * (1 + 0.1F * std::cos(6 * around - 24 * along + 10 * phase));
        return {KnotFrame(along).around(around, radius), radius};
    }
};

}  // namespace

Tube::Tube(const Stream& stream, int rings)
    : stream_(stream),
      grid_{max(rings / 8, 3), rings},
      vertices_(stream, grid_.area()),
      faces_(stream, 2 * grid_.area()) {
    generate(stream, BufferView<uint3>(faces_.data(), faces_.size()), TubeFace{grid_});
}

void Tube::move(std::uint64_t seed, float phase) {
    generate(stream_, BufferView<Vec4>(vertices_.data(), vertices_.size()), TubeVertex{grid_, seed, phase});
}

}  // namespace warpglass::mesh
