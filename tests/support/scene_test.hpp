#pragma once

#include <algorithm>
#include <memory>

#include "engine/auto_mode.hpp"
#include "scenes/registry.hpp"
#include "support/backend_test.hpp"
#include "support/gl_test.hpp"

namespace warpglass {

class SceneTest : public BackendTest {
protected:
    // An engine on this test's back end, with a scene as `--scene NAME --set ...` would start it.
    std::unique_ptr<Engine> start(std::string_view name, const std::vector<std::string>& assignments = {},
                                  Size picture = {160, 90}, std::uint64_t seed = default_seed) const {
        const SceneInfo& info = scene_named(all_scenes(), name);
        Settings settings(info.parameters, GetParam());
        settings.assign(assignments);
        auto engine = std::make_unique<Engine>(strict_options(stream().device()), picture);
        engine->load({&info, settings, seed});
        return engine;
    }

    template <class T>
    static T stat(Engine& engine, std::string_view key) {
        for (const Stat& entry : engine.scene().stats()) {
            if (entry.key == key) return std::get<T>(entry.value);
        }
        throw UsageError("the scene has no stat " + std::string(key));
    }

    // Top row first.
    static std::vector<uchar4> picture(Engine& engine) { return engine.picture(); }

private:
    CheckedContext context_;
};

}  // namespace warpglass
