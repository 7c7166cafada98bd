#pragma once

#include "engine/test_card.hpp"
#include "support/test_kernels.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass {

// A scene that fails on request: "illegal" throws CUDA's error for a bad address, and "huge" fits no machine.
class FaultyScene final : public Scene {
public:
    FaultyScene(const SceneContext& context, const Settings& settings)
        : stream_(context.stream),
          image_(context.interop, {64, 64}),
          state_(stream_, settings.toggle("huge") ? std::size_t{1} << 46 : 1),
          breaks_(settings.toggle("illegal")) {}

    static const SceneInfo& info() {
        const auto toggle = [](const char* key, Parameter::Change change) {
            return Parameter{.key = key,
                             .label = key,
                             .kind = Parameter::Kind::toggle,
                             .initial = "false",
                             .change = change,
                             .help = ""};
        };
        static const SceneInfo scene{
            "faulty",
            "Faulty",
            "",
            "",
            {toggle("illegal", Parameter::Change::live), toggle("huge", Parameter::Change::restarts)},
            [](const SceneContext& context, const Settings& settings) -> std::unique_ptr<Scene> {
                return std::make_unique<FaultyScene>(context, settings);
            }};
        return scene;
    }

    void update(const Settings& settings) override { breaks_ = settings.toggle("illegal"); }
    void step(int count) override { steps_ += count; }
    std::span<const Use> outputs() override { return {&use_, 1}; }
    void write(const Frame& frame) override {
        run_stamping(stream_, frame[image_], {static_cast<unsigned>(steps_)});
        // Not a real fault, which can stall the whole GPU in any mode (docs/troubleshooting.md).
        if (breaks_) throw CudaError(700, "an illegal memory access was encountered (CUDA error 700)");
    }
    void draw(const Canvas& canvas) override { canvas.painter.draw(image_, canvas.filter); }
    std::vector<Stat> stats() override { return {{"steps", "Steps", steps_}}; }
    std::vector<Stat> readout() override { return stats(); }
    void exchange_state(StateArchive& archive) override { archive.value("steps", steps_); }

private:
    const Stream& stream_;
    Image<uchar4> image_;
    Use use_{image_};
    Array<char> state_;
    bool breaks_;
    std::int64_t steps_ = 0;
};

}  // namespace warpglass
