#include "engine/blank_scene.hpp"

namespace warpglass {
namespace {

class BlankScene final : public Scene {
public:
    int steps_per_frame() const override { return 0; }
    bool is_still() const override { return true; }
    std::span<const Use> outputs() override { return {}; }
    void write(const Frame& /*frame*/) override {}

    void draw(const Canvas& /*canvas*/) override {
        constexpr std::array night{0.02F, 0.025F, 0.035F, 1.0F};
        glClearBufferfv(GL_COLOR, 0, night.data());
    }
};

}  // namespace

SceneSetup blank_scene() {
    static const SceneInfo info{.name = "none",
                                .title = "None",
                                .summary = {},
                                .controls = "Drop a file here, or pick a scene.",
                                .parameters = {},
                                .create = [](const SceneContext&, const Settings&) -> std::unique_ptr<Scene> {
                                    return std::make_unique<BlankScene>();
                                }};
    return default_setup(info, nullptr, Backend::cpu);
}

}  // namespace warpglass
