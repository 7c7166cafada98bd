#include "scenes/image/frame_cases.hpp"

#include <cmath>

#include "core/random.hpp"
#include "layers/field/field_layer.hpp"
#include "scenes/arrays/frame_cases.hpp"
#include "scenes/view_scene.hpp"

namespace warpglass::image {
namespace {

constexpr Size field_size{3840, 2160};

// Crossing waves with some noise, each array a little later than the last.
std::unique_ptr<Scene> create_cycling_field(const SceneContext& context, const Settings& settings) {
    const int count = context.stream.is_cuda() ? 8 : 2;
    std::vector<Array<float>> arrays;
    std::vector<float> values(field_size.area());
    for (int time = 0; time < count; ++time) {
#pragma omp parallel for
        for (int y = 0; y < field_size.height; ++y) {
            for (int x = 0; x < field_size.width; ++x) {
                const std::size_t index = Size{field_size.width, y}.area() + x;
                const float across = static_cast<float>(x) / 150, down = static_cast<float>(y) / 110;
                values[index] = std::sin(across + std::cos(down) + 0.8F * static_cast<float>(time)) +
                                0.1F * random_unit(time, index);
            }
        }
        arrays.emplace_back(context.stream, std::span<const float>(values));
    }
    return std::make_unique<CyclingScene>(context, settings, ArrayKind::image, std::move(arrays),
                                          ArrayShape{field_size.height, field_size.width, 1});
}

}  // namespace

std::span<const SceneInfo> frame_cases(Device /*device*/) {
    const SceneInfo field{.name = "field-3840x2160",
                          .title = {},
                          .summary = {},
                          .controls = {},
                          .parameters = field_parameters(),
                          .create = create_cycling_field};
    static const std::vector<SceneInfo> cases = [&] {
        std::vector<SceneInfo> all = tile_cases();
        all.insert(all.begin(), field);
        return all;
    }();
    return cases;
}

}  // namespace warpglass::image
