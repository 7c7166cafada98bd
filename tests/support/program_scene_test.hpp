#pragma once

#include <unistd.h>

#include <future>

#include "opening/watching.hpp"
#include "recording/screenshots.hpp"
#include "support/scene_test.hpp"
#include "support/test_array.hpp"
#include "support/test_program.hpp"

namespace warpglass {

// A program in this process, and an engine that watches it.
class ProgramSceneTest : public SceneTest {
protected:
    void TearDown() override { engine.reset(); }

    void attach(const std::vector<std::string>& assignments = {"legend=false"}, bool is_interactive = false) {
        InteropOptions options = strict_options(stream().device());
        options.warn = [this](const std::string& text) { warnings.push_back(text); };
        engine = std::make_unique<Engine>(options, Size{400, 150});
        engine->is_interactive = is_interactive;
        open_program(getpid(), assignments, GetParam()).load_into(*engine);
    }
    ArrayScene& scene() { return *engine->arrays(); }

    // Returns once it is in the picture.
    void show(const char* name, const std::vector<double>& values, const ArrayShape& shape,
              std::vector<warpglass_parameter> parameters = {}) {
        const TestArray array(stream(), values, shape);
        warpglass_options options{};
        options.parameters = parameters.data();
        options.parameter_count = parameters.size();
        program.show_always(name, shown(array.view(), stream().handle()), options);
        await_change();
    }
    void await_change() {
        ASSERT_TRUE(eventually([&] { return scene().poll(); }));
        engine->frame(0);
    }
    std::string screenshot(const std::filesystem::path& path) {
        auto failure = std::async(std::launch::async, [&] {
            return program.client->screenshot(path, {40, 30, nullptr, nullptr, 0});
        });
        eventually([&] {
            scene().poll();
            ProgramScreenshots().serve(*engine);
            return failure.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        });
        return failure.get();
    }
    void show_flat(const char* name, double value, const char* group = "") {
        show(name, std::vector<double>(64, value), {8, 8},
             {{"colour_map", "grey"}, {"low", "0"}, {"high", "1"}, {"group", group}});
    }

    int red_at(int x) {
        engine->frame(0);
        return picture(*engine)[75 * 400 + x].x;
    }
    void drag(glm::vec2 from, glm::vec2 to) {
        const Size size = engine->target().size();
        scene().pointer({.position = from, .picture = size, .left = true, .pressed = true});
        scene().pointer({.position = to, .motion = to - from, .picture = size, .left = true});
        scene().pointer({.position = to, .picture = size});
    }

    TestProgram program;
    std::unique_ptr<Engine> engine;
};

}  // namespace warpglass
