#pragma once

#include "scenes/view_scene.hpp"
#include "support/scene_test.hpp"
#include "support/test_array.hpp"

namespace warpglass {

// Runs a view alone, from its own default parameters.
template <ArrayKind kind, std::vector<Parameter> (*parameters)()>
class ViewTest : public SceneTest {
protected:
    void start_view(const std::vector<std::string>& assignments = {}, Size size = {160, 90},
                    bool is_interactive = false) {
        static const SceneInfo info{
            .name = "view",
            .title = {},
            .summary = {},
            .controls = {},
            .parameters = parameters(),
            .create = [](const SceneContext& context, const Settings& settings) -> std::unique_ptr<Scene> {
                return std::make_unique<ViewScene>(context, settings, kind);
            }};
        InteropOptions options = strict_options(stream().device());
        options.warn = [this](const std::string& text) { warnings.push_back(text); };
        engine = std::make_unique<Engine>(options, size);
        engine->is_interactive = is_interactive;
        engine->load(built_in(info, stream().device(), assignments));
    }

    View& view() { return static_cast<ViewScene&>(engine->scene()).view(); }

    // Shows the arrays, and gives the picture.
    std::vector<uchar4> draw(const LayerData& data) {
        view().show(data);
        return redraw();
    }
    std::vector<uchar4> redraw() {
        engine->frame(0);
        engine->finish();
        return engine->picture();
    }

    // Empty if the probe has no such line.
    std::string probe_at(glm::vec2 position, std::string_view key) {
        view().pointer({.position = position, .picture = engine->target().size()});
        for (int frame = 0; frame < 4; ++frame) redraw();
        for (const Stat& line : view().probe()) {
            if (line.key == key) return to_text(line.value);
        }
        return "";
    }

    // In levels of 255.
    static int difference(uchar4 a, uchar4 b) {
        return std::max({std::abs(a.x - b.x), std::abs(a.y - b.y), std::abs(a.z - b.z)});
    }
    static int difference(const std::vector<uchar4>& a, const std::vector<uchar4>& b) {
        int worst = 0;
        for (std::size_t i = 0; i < a.size(); ++i) worst = std::max(worst, difference(a[i], b.at(i)));
        return worst;
    }
    static std::ptrdiff_t count_of(const std::vector<uchar4>& pixels, uchar4 colour) {
        return std::ranges::count_if(pixels, [&](uchar4 pixel) { return difference(pixel, colour) <= 1; });
    }

    std::unique_ptr<Engine> engine;
};

}  // namespace warpglass
