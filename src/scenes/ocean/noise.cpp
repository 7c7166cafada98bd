#include "scenes/ocean/noise.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <numeric>
#include <vector>

#include "core/random.hpp"
#include "gl/pixel_transfer.hpp"

namespace warpglass::ocean {
namespace {

constexpr int billows_side = 64;
constexpr int lace_side = 512;

// For each texel, the distance in cells to the nearest of some points, of which each cell has one.
std::vector<float> distances(int side, int depth, int cells) {
    const int layers = depth == 1 ? 1 : cells;
    const int reach = side / cells;
    const int reach_in_depth = depth == 1 ? 0 : reach;
    std::vector<float> nearest(Size{side, side}.area() * depth, 1);
    for (int cell = 0; cell < cells * cells * layers; ++cell) {
        const auto within = [&](int axis, int index) {
            return index * reach + static_cast<int>(random_unit(cells, 3 * cell + axis) * static_cast<float>(reach));
        };
        const glm::ivec3 point{within(0, cell % cells), within(1, cell / cells % cells),
                               within(2, cell / cells / cells)};
        for (int z = -reach_in_depth; z <= reach_in_depth; ++z) {
            for (int y = -reach; y <= reach; ++y) {
                float* row = &nearest[(((point.z + z) & (depth - 1)) * side + ((point.y + y) & (side - 1))) * side];
                for (int x = -reach; x <= reach; ++x) {
                    float& min = row[(point.x + x) & (side - 1)];
                    min = std::min(min, glm::length(glm::vec3(x, y, z)) / static_cast<float>(reach));
                }
            }
        }
    }
    return nearest;
}

// Octaves from `cells` across down to cells of four texels, with a mean of 1/2.
std::vector<float> cellular_noise(int side, int depth, int cells, float persistence) {
    std::vector<float> sum(Size{side, side}.area() * depth);
    for (float weight = 1; cells <= side / 4; cells *= 2) {
        const std::vector<float> octave = distances(side, depth, cells);
        const double mean = std::accumulate(octave.begin(), octave.end(), 0.0) / static_cast<double>(octave.size());
        for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += weight * (octave[i] - static_cast<float>(mean));
        weight *= persistence;
    }
    for (float& value : sum) value = 0.5F + 0.6F * value;
    return sum;
}

}  // namespace

gl::Texture make_billows() {
    static const std::vector<float> texels = cellular_noise(billows_side, billows_side, 4, 0.5F);
    GLuint name = 0;
    glCreateTextures(GL_TEXTURE_3D, 1, &name);
    glTextureStorage3D(name, 1, GL_R16, billows_side, billows_side, billows_side);
    glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    const gl::PixelTransfer transfer(gl::PixelTransfer::Direction::to_texture);
    glTextureSubImage3D(name, 0, 0, 0, 0, billows_side, billows_side, billows_side, GL_RED, GL_FLOAT, texels.data());
    return gl::Texture(name);
}

gl::Texture make_lace() {
    static const std::vector<float> texels = cellular_noise(lace_side, 1, 8, 0.92F);
    constexpr int levels = 10;
    gl::Texture lace = gl::make_texture({lace_side, lace_side}, GL_R8, levels);
    const gl::PixelTransfer transfer(gl::PixelTransfer::Direction::to_texture);
    glTextureSubImage2D(lace.name(), 0, 0, 0, lace_side, lace_side, GL_RED, GL_FLOAT, texels.data());
    glGenerateTextureMipmap(lace.name());
    return lace;
}

}  // namespace warpglass::ocean
