#pragma once

#include <thread>

#include "scenes/scene.hpp"

namespace warpglass {

// A click adds a mark. With "endless" it starts until it is cancelled, and "cost" is the seconds that it claims to
// need.
class EditableScene final : public Scene {
public:
    EditableScene(const SceneContext& context, const Settings& settings) : image_(context.interop, {8, 8}) {
        constexpr int ten_seconds = 10000;
        for (int round = 0; std::get<bool>(settings.value("endless")) && round < ten_seconds; ++round) {
            context.progress.report(round, ten_seconds);
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    }

    static const SceneInfo& info() {
        using enum Parameter::Kind;
        constexpr auto restarts = Parameter::Change::restarts;
        static const SceneInfo scene{
            .name = "editable",
            .title = "Editable",
            .summary = "",
            .controls = "Click to mark.",
            .parameters =
                {{.key = "gain", .label = "Gain", .initial = "1", .min = 0, .max = 100, .help = ""},
                 {.key = "cost", .label = "Cost", .initial = "0", .min = 0, .max = 100, .change = restarts, .help = ""},
                 {.key = "endless",
                  .label = "Endless",
                  .kind = toggle,
                  .initial = "false",
                  .change = restarts,
                  .help = ""},
                 {.key = "transfer",
                  .label = "Transfer",
                  .kind = transfer,
                  .initial = "grey",
                  .choices = {{"grey"}, {"ice"}},
                  .help = ""}},
            .create = [](const SceneContext& context, const Settings& settings) -> std::unique_ptr<Scene> {
                return std::make_unique<EditableScene>(context, settings);
            },
            .start_cost =
                [](const Settings& settings, const Document*, Device) {
                    return StartCost{std::get<double>(settings.value("cost")), 1000};
                },
            .is_simulation = true};
        return scene;
    }

    void pointer(const Pointer& pointer) override { marks += pointer.pressed ? 1 : 0; }
    std::uint64_t edits() const override { return marks; }
    int steps_per_frame() const override { return 1; }
    void step(int count) override { steps += count; }
    std::span<const Use> outputs() override { return {&use_, 1}; }
    void write(const Frame& /*frame*/) override {}
    void draw(const Canvas& /*canvas*/) override {}
    void exchange_state(StateArchive& archive) override {
        archive.value("marks", marks);
        archive.value("steps", steps);
    }

    int marks = 0;
    int steps = 0;

private:
    Image<uchar4> image_;
    Use use_{image_};
};

}  // namespace warpglass
