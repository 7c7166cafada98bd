#include "bench/workloads.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "core/stopwatch.hpp"
#include "engine/auto_mode.hpp"
#include "engine/test_pattern.hpp"

namespace warpglass::bench {
namespace {

// Its engine is strict, so a mode that would fall back throws instead of being timed under the wrong name.
class FrameWorkload final : public Workload {
public:
    using Check = std::function<std::string(Engine&)>;

    FrameWorkload(std::shared_ptr<Engine> engine, Mode mode, Check check)
        : engine_(std::move(engine)), mode_(mode), check_(std::move(check)) {}

    std::string check() override {
        engine_->interop().set_mode(mode_);
        return check_(*engine_);
    }
    void activate() override {
        if (engine_->interop().mode() == mode_) return;
        engine_->interop().set_mode(mode_);
        engine_->frame(0);  // pays for the first touch of the new buffers
        finish();
    }
    void run() override { engine_->frame(); }
    void finish() override { engine_->finish(); }
    bool paces_itself() const override { return true; }

    std::optional<StageTimes> time_stages() override {
        engine_->time_stages(true);
        const Stopwatch clock;
        run();
        finish();
        const double frame_ms = clock.milliseconds();
        std::optional<StageTimes> times = engine_->take_stage_times();
        engine_->time_stages(false);
        // The CPU's stages run one after another, so the rest is OpenGL's. On llvmpipe its timers miss most of that.
        if (times && engine_->backend() == Backend::cpu)
            (*times)[Stage::draw] +=
                std::max(0.0, frame_ms - std::reduce(times->milliseconds.begin(), times->milliseconds.end()));
        return times;
    }

private:
    std::shared_ptr<Engine> engine_;
    Mode mode_;
    Check check_;
};

class KernelWorkload final : public Workload {
public:
    KernelWorkload(Device device, const KernelCase& kernel)
        : scope_(device), stream_(device), run_(kernel.start(stream_)) {}

    std::string check() override { return run_->check(); }
    void run() override { run_->run(); }
    void finish() override { stream_.synchronize(); }

private:
    DeviceScope scope_;
    Stream stream_;
    std::unique_ptr<KernelRun> run_;
};

// Leaves zeros in the outputs, so that a mode that delivers nothing cannot pass on what the last one wrote.
void wipe_outputs(Engine& engine) {
    for (const Use& output : engine.scene().outputs()) {
        if (output.access == Access::write) output.resource->clear();
    }
}

}  // namespace

std::vector<Variant> scene_variants(Device device, std::span<const Mode> modes,
                                    const std::function<SceneSetup()>& setup, Size picture,
                                    std::shared_ptr<const SceneState> state) {
    struct Shared {
        std::shared_ptr<const SceneState> state;
        std::weak_ptr<Engine> engine{};  // weak, so that the scene goes with its last workload
        std::optional<std::uint64_t> hash{};
    };
    const auto shared = std::make_shared<Shared>(Shared{std::move(state)});
    const auto check = [shared](Engine& engine) {
        // A range that arrives late settles first.
        for (int frame = 0; frame < 3; ++frame) {
            engine.frame(0);
            engine.finish();
        }
        wipe_outputs(engine);
        engine.frame(0);
        const std::uint64_t hash = engine.output_hash();
        if (hash != shared->hash.value_or(hash)) throw Error("its outputs differ from those of the other modes");
        shared->hash = hash;
        return std::string("outputs equal in every mode");
    };
    std::vector<Variant> variants;
    for (const Mode mode : modes) {
        variants.push_back({std::string(name_of(mode)), [=] {
                                std::shared_ptr<Engine> engine = shared->engine.lock();
                                if (!engine) {
                                    shared->engine = engine =
                                        std::make_shared<Engine>(strict_options(device, mode), picture);
                                    engine->is_interactive = true;
                                    engine->load(setup(), shared->state.get());
                                }
                                return std::make_unique<FrameWorkload>(engine, mode, check);
                            }});
    }
    return variants;
}

Variant transport_variant(Device device, Mode mode, Payload payload) {
    const auto check = [payload](Engine& engine) {
        engine.frame(1);
        return check_test_pattern(payload, 1, engine.scene().outputs().front().resource->read_bytes());
    };
    return {std::string(name_of(mode)), [=] {
                auto engine = std::make_shared<Engine>(strict_options(device, mode), bench_picture);
                engine->load(test_card(payload));
                return std::make_unique<FrameWorkload>(std::move(engine), mode, check);
            }};
}

Variant kernel_variant(Device device, const KernelCase& kernel) {
    return {"none", [=] { return std::make_unique<KernelWorkload>(device, kernel); }};
}

std::string check_test_pattern(Payload payload, unsigned stamp, std::span<const std::byte> seen) {
    const std::byte* next = seen.data();
    const auto next_is = [&](const auto& expected) {
        const auto bytes = std::as_bytes(std::span(&expected, 1));
        return std::memcmp(std::exchange(next, next + bytes.size()), bytes.data(), bytes.size()) == 0;
    };
    for (int y = 0; y < payload.size.height; ++y) {
        for (int x = 0; x < payload.size.width; ++x) {
            if (payload.is_image ? next_is(test_pixel(x, y, stamp)) : next_is(test_vertex(x, stamp))) continue;
            throw Error("OpenGL holds a wrong value at " + std::to_string(x) + ", " + std::to_string(y));
        }
    }
    return "every byte read back through OpenGL";
}

}  // namespace warpglass::bench
