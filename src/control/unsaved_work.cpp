#include "control/unsaved_work.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scenes/arrays/scene.hpp"

namespace warpglass {
namespace {

constexpr double long_run_ms = 60'000;

bool is_untouched_demo(Engine& engine) {
    const SceneSetup& setup = engine.setup();
    if (engine.scene().edits() > 0 || (setup.document && (!setup.info->takes_code() || !setup.document->path.empty())))
        return false;
    // A preset, with all that it implies, is a demo too.
    Settings demo = default_setup(*setup.info, setup.document, engine.backend()).settings;
    for (const Parameter& parameter : setup.settings.parameters()) {
        if (parameter.kind == Parameter::Kind::choice)
            demo.set(parameter.key, to_text(setup.settings.value(parameter.key)));
    }
    return setup.settings.changes_from(demo).empty();
}

// The rings that led up to it may exist nowhere else.
std::uint64_t bad_values_of(const Engine& engine) {
    return engine.arrays() != nullptr && engine.arrays()->program() != nullptr ? engine.arrays()->history().bad_values()
                                                                               : 0;
}

// Those of the scene and of all its arrays, end to end.
std::string drawn_transfers(const Engine& engine) {
    std::string all = drawn_transfer(engine.setup().settings);
    if (engine.arrays() == nullptr) return all;
    for (const ShownArray* array : engine.arrays()->shown_arrays()) all += drawn_transfer(array->settings());
    return all;
}

}  // namespace

std::string drawn_transfer(const Settings& settings) {
    for (const Parameter& parameter : settings.parameters()) {
        if (parameter.kind != Parameter::Kind::transfer) continue;
        std::string text = to_text(settings.value(parameter.key));
        if (std::ranges::count(parameter.choices, text, &Choice::name) == 0) return text;
    }
    return {};
}

void UnsavedWork::restart(Engine& engine, std::string inherited) {
    saved_edits_ = engine.scene().edits();
    saved_transfer_ = drawn_transfers(engine);
    saved_bad_values_ = bad_values_of(engine);
    run_ms_ = 0;
    inherited_ = std::move(inherited);
}

std::string UnsavedWork::describe(Engine& engine) const {
    if (engine.scene().edits() != saved_edits_) return "your edits";
    const std::string transfer = drawn_transfers(engine);
    if (!transfer.empty() && transfer != saved_transfer_) return "your transfer function";
    if (bad_values_of(engine) > saved_bad_values_) return "the steps up to the first bad value";
    if (run_ms_ >= long_run_ms && engine.setup().info->is_simulation && !is_untouched_demo(engine))
        return fmt::format("a run of {:.0f} min", run_ms_ / 60'000);
    return inherited_;
}

}  // namespace warpglass
