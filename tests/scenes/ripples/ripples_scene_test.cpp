#include <cmath>

#include "kernels/ripples/surface.hpp"
#include "support/scene_test.hpp"

namespace warpglass::ripples {
namespace {

class RipplesScene : public SceneTest {
protected:
    static double energy(Engine& engine) { return stat<double>(engine, "energy"); }
};

TEST_P(RipplesScene, AClickDisturbsStillWaterWhichThenFadesAtTheDampingRate) {
    const auto engine = start("ripples", {"resolution=128", "rain=0", "damping=1"});
    engine->frame(20);
    EXPECT_EQ(energy(*engine), 0);

    engine->scene().pointer({.position = {80, 45}, .picture = {160, 90}, .left = true, .pressed = true});
    const double disturbed = energy(*engine);
    ASSERT_GT(disturbed, 0);
    engine->frame(60 * engine->scene().steps_per_frame());
    EXPECT_NEAR(energy(*engine) / disturbed, std::exp(-2.0), 1e-3);
}

TEST_P(RipplesScene, RainKeepsThePoolAlive) {
    const auto engine = start("ripples", {"resolution=64", "damping=2"});
    const double first_drop = energy(*engine);
    engine->frame(1200);
    EXPECT_GT(energy(*engine), first_drop / 100);
}

// A bowl of water is a lens: its normals are known, and it spreads the light by a known factor.
TEST_P(RipplesScene, TheSurfaceOfABowlHasItsNormalsAndItsLight) {
    constexpr int side = 65;
    constexpr float curvature = 0.1F;
    constexpr float floor_depth = 4;
    const Layout layout{side};
    std::vector<float> bowl(layout.floats());
    const auto place = [](int cell) { return 2.0F * cell / (side - 1) - 1; };
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x)
            bowl[layout.index(x, y)] = curvature / 2 * (place(x) * place(x) + place(y) * place(y));
    }
    const Array<float> heights(stream(), bowl);
    Array<float3> positions(stream(), Size{side, side}.area());
    Array<float3> normals(stream(), positions.size());
    Array<unsigned char> caustics(stream(), positions.size());
    Surface surface(stream(), side);
    surface.write(stream(), {layout, heights.data()}, floor_depth, {positions.data(), positions.size()},
                  {normals.data(), normals.size()}, {caustics.data(), {side, side}});

    const int vertex = 16 * side + 48;  // x = 0.5, z = -0.5
    const float3 position = positions.download(stream())[vertex];
    const float3 normal = normals.download(stream())[vertex];
    EXPECT_FLOAT_EQ(position.x, 0.5F);
    EXPECT_FLOAT_EQ(position.y, curvature / 4);
    EXPECT_FLOAT_EQ(position.z, -0.5F);
    EXPECT_NEAR(normal.x / normal.y, -curvature / 2, 1e-5);
    EXPECT_NEAR(normal.z / normal.y, curvature / 2, 1e-5);

    const double light = std::pow(caustics.download(stream())[vertex] / 255.0, 2) * Surface::max_light;
    EXPECT_NEAR(light, std::pow(1 + curvature * floor_depth / 4, -2), 0.03);
}

ON_BOTH_BACKENDS(RipplesScene);

}  // namespace
}  // namespace warpglass::ripples
