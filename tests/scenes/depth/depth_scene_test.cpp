#include <glm/geometric.hpp>

#include "kernels/depth/effect.hpp"
#include "support/scene_test.hpp"

namespace warpglass::depth {
namespace {

class DepthScene : public SceneTest {
protected:
    enum Output { colours, depths, effect, positions, normals };

    template <class T>
    static std::vector<T> read(Engine& engine, Output output) {
        const std::vector<std::byte> bytes = engine.scene().outputs()[output].resource->read_bytes();
        std::vector<T> values(bytes.size() / sizeof(T));
        std::memcpy(static_cast<void*>(values.data()), bytes.data(), bytes.size());
        return values;
    }

    // The red channel after the effect, along the middle row of a frame that is 64 pixels square.
    template <class Colour, class Depth>
    std::vector<int> middle_row(const EffectSettings& look, const Colour& colour_at, const Depth& depth_at) const {
        constexpr Size size{64, 64};
        std::vector<uchar4> colours;
        std::vector<float> depths;
        for (std::size_t at = 0; at < size.area(); ++at) {
            colours.push_back({colour_at(static_cast<int>(at % 64)), 0, 0, 255});
            depths.push_back(depth_at(static_cast<int>(at % 64)));
        }
        const Array<uchar4> on_device(stream(), std::span<const uchar4>(colours));
        const Array<float> depths_on_device(stream(), std::span<const float>(depths));
        Array<uchar4> result(stream(), size.area());
        const SensorView view{size, {{}, {}, {}, {}, 0.01F}, on_device.data(), depths_on_device.data()};
        Effect effect(stream(), size);
        effect.apply(stream(), view, look, {result.data(), size});
        std::vector<int> row;
        for (const uchar4 pixel : result.download(stream(), std::size_t{32} * 64, 64)) row.push_back(pixel.x);
        return row;
    }
};

ON_BOTH_BACKENDS(DepthScene);

TEST_P(DepthScene, PointsOnTheBallLieOnTheTrueSphere) {
    const auto engine = start("depth", {"scale=1", "columns=100", "samples=1"}, {400, 300});
    engine->frame(30);
    const auto points = read<glm::vec3>(*engine, positions);
    const auto directions = read<glm::vec3>(*engine, normals);
    int on_ball = 0;
    int true_normals = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const glm::vec3 outward = points[i] - glm::vec3(0, 3, 0);
        if (glm::length(outward) > 1.15F) continue;
        ++on_ball;
        EXPECT_NEAR(glm::length(outward), 1, 1e-3);
        true_normals += glm::dot(directions[i], outward) > 0.99F ? 1 : 0;
    }
    EXPECT_GT(on_ball, 400);
    EXPECT_GT(true_normals, 0.9 * on_ball);
}

TEST_P(DepthScene, TheHistogramAndAnIdleEffectMatchWhatOpenGlDrew) {
    const auto engine = start("depth", {"scale=1", "occlusion=0", "aperture=0"}, {61, 37});
    engine->frame(1);
    const auto drawn = read<uchar4>(*engine, colours);
    const auto processed = read<uchar4>(*engine, effect);
    std::vector<float> greens(Census::bins);
    for (std::size_t at = 0; at < drawn.size(); ++at) {
        ++greens[drawn[at].y / 4];
        ASSERT_EQ(processed[(36 - at / 61) * 61 + at % 61].y, drawn[at].y) << at;
    }
    engine->scene().histogram();
    engine->finish();
    EXPECT_EQ(engine->scene().histogram().series.at(1).counts, greens);
    const auto hits =
        std::ranges::count_if(read<float>(*engine, depths), [](float depth) { return depth < sky_depth; });
    EXPECT_DOUBLE_EQ(stat<double>(*engine, "coverage"), 100.0 * static_cast<double>(hits) / (61 * 37));
}

TEST_P(DepthScene, OcclusionSparesAPlaneAndDarkensACrease) {
    const auto grey = [](int) -> unsigned char { return 200; };
    const EffectSettings look{.occlusion = 1};
    EXPECT_EQ(middle_row(look, grey, [](int x) { return 10 / (1 + 0.005F * x); }), std::vector(64, 200));
    const auto crease = middle_row(look, grey, [](int x) { return 10 - 0.08F * std::abs(x - 32.0F); });
    EXPECT_LT(crease[32], 130);
    EXPECT_GT(crease[8], 195);
}

TEST_P(DepthScene, AnEdgeBlursAsAThinLensSays) {
    const auto edge = [](int x) -> unsigned char { return x < 32 ? 0 : 255; };
    const auto blurred_pixels = [&](float depth) {
        const auto row = middle_row({.aperture = 0.25F, .focus = 10, .samples = 128}, edge, [=](int) { return depth; });
        return std::ranges::count_if(row, [](int red) { return red != 0 && red != 255; });
    };
    // The circle of confusion is 2 * 16 * (1 - focus / depth) pixels across, and a pixel more each way hides
    // jaggedness.
    EXPECT_LE(blurred_pixels(10), 2);
    EXPECT_NEAR(blurred_pixels(20), 16 + 2, 2);
}

}  // namespace
}  // namespace warpglass::depth
