#pragma once

#include <algorithm>
#include <memory>

#include "engine/auto_mode.hpp"
#include "opening/opening.hpp"
#include "scenes/registry.hpp"
#include "support/backend_test.hpp"
#include "support/gl_test.hpp"

namespace warpglass {

class SceneTest : public BackendTest {
protected:
    // An engine on this test's back end, with a scene as `--scene NAME --set ...` would start it.
    std::unique_ptr<Engine> start(std::string_view name, const std::vector<std::string>& assignments = {},
                                  Size picture = {160, 90}, std::uint64_t seed = default_seed) const {
        auto engine = std::make_unique<Engine>(strict_options(stream().device()), picture);
        engine->load(built_in(scene_named(all_scenes(), name), stream().device(), assignments, seed));
        return engine;
    }

    // The same for `warpglass FILE --set ...`. Without contents, the file is read from the disk.
    std::unique_ptr<Engine> open(const std::filesystem::path& file, std::optional<std::string> contents,
                                 const std::vector<std::string>& assignments = {}, Size picture = {160, 90}) {
        return open_as("", file, std::move(contents), assignments, picture);
    }

    // With `--scene NAME`, unless the name is empty.
    std::unique_ptr<Engine> open_as(std::string_view name, const std::filesystem::path& file,
                                    std::optional<std::string> contents,
                                    const std::vector<std::string>& assignments = {}, Size picture = {160, 90}) {
        InteropOptions options = strict_options(stream().device());
        options.warn = [this](const std::string& text) { warnings.push_back(text); };
        auto engine = std::make_unique<Engine>(options, picture);
        Progress progress;
        warpglass::open(all_scenes(),
                        {.path = file,
                         .contents = std::move(contents),
                         .scene = name.empty() ? nullptr : &scene_named(all_scenes(), name),
                         .assignments = assignments},
                        stream().device(), progress)
            .load_into(*engine);
        return engine;
    }

    static void assign(Engine& engine, const std::vector<std::string>& assignments) { engine.assign(assignments); }
    static void set(Engine& engine, const std::string& key, const std::string& value) {
        assign(engine, {key + "=" + value});
    }

    static std::uint64_t hash_after(Engine& engine, std::initializer_list<int> frames) {
        for (const int steps : frames) engine.frame(steps);
        return engine.output_hash();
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

    std::vector<std::string> warnings;  // from what open() started

private:
    CheckedContext context_;
};

}  // namespace warpglass
