#include "engine/engine.hpp"

#include "core/random.hpp"
#include "platform/log.hpp"

#if WARPGLASS_HAS_CUDA
#include <nvtx3/nvToolsExt.h>
#endif

namespace warpglass {
namespace {

gl::RenderTarget make_target(Size picture) {
    return {picture, GL_RGBA8, gl::RenderTarget::Depth::attached};
}

}  // namespace

SceneSetup default_setup(const SceneInfo& scene, std::shared_ptr<Document> document, Backend backend) {
    const bool own = document && document->parameters;
    return {&scene, Settings(own ? *document->parameters : scene.parameters, backend), default_seed,
            std::move(document)};
}

// Marks a stage for the timer, and as an NVTX range for profilers.
class Engine::StageScope {
public:
    StageScope(Engine& engine, Stage stage) {
        if (engine.timer_) engine.timer_->mark(stage);
#if WARPGLASS_HAS_CUDA
        nvtxRangePushA(name_of(stage));
#endif
    }
#if WARPGLASS_HAS_CUDA
    ~StageScope() {
        nvtxRangePop();
    }
#endif
    StageScope(const StageScope&) = delete;
    StageScope& operator=(const StageScope&) = delete;
};

Engine::Engine(const InteropOptions& options, Size picture)
    : warn_(options.warn ? options.warn : log_line), interop_(options), target_(make_target(picture)) {}

void Engine::load(const SceneSetup& setup, const SceneState* state, Progress& progress) {
    std::unique_ptr<Scene> scene = setup.info->create(
        {{interop_, stream_, setup.seed, target_.size(), is_interactive, warn_}, setup.document, progress},
        setup.settings);
    if (state != nullptr) {
        StateArchive archive = StateArchive::loading(*state, progress);
        scene->exchange_state(archive);
    }
    finish();
    scene_ = std::move(scene);
    setup_ = setup;
}

SceneState Engine::save_state(Progress& progress) {
    SceneState state;
    StateArchive archive = StateArchive::saving(state, progress);
    scene_->exchange_state(archive);
    return state;
}

void Engine::configure(const Settings& settings) {
    if (settings.restarts_from(setup().settings) != nullptr)
        return load({setup().info, settings, setup().seed, setup().document});
    scene_->update(settings);
    setup_.value().settings = settings;
}

ParameterReport Engine::report() const {
    ParameterReport report;
    scene_->report(report);
    return report;
}

void Engine::adopt_reported(const std::string& key) {
    const ParameterReport reported = report();
    Settings settings = setup().settings;
    std::vector<std::string> adopted = settings.parameter(key).keeps;
    adopted.push_back(key);
    for (const std::string& each : adopted) {
        if (const std::optional<Value> value = reported[each].value) settings.adopt(each, *value);
    }
    if (!settings.changes_from(setup().settings).empty()) configure(settings);
}

void Engine::resize(Size picture) {
    if (picture == target_.size()) return;
    gl::RenderTarget target = make_target(picture);
    if (scene_) scene_->resize(picture);
    target_ = std::move(target);
}

void Engine::frame(int steps) {
    gl::Fence& fence = in_flight_.at(frames_++ % in_flight_.size());
    fence.wait();

    std::optional<StageScope> stage(std::in_place, *this, Stage::step);
    if (steps > 0) scene_->step(steps);
    gl::reset_draw_state();
    scene_->draw_inputs();

    stage.emplace(*this, Stage::map);
    Frame mapped = interop_.map(stream_.handle(), scene_->outputs());

    stage.emplace(*this, Stage::write);
    scene_->write(mapped);

    stage.emplace(*this, Stage::transfer);
    mapped.unmap();

    stage.emplace(*this, Stage::draw);
    target_.bind();
    gl::reset_draw_state();
    overlay_.begin(target_.size());
    scene_->draw({target_, painter_, filter, overlay_});
    gl::reset_draw_state();
    overlay_.end();

    stage.emplace(*this, Stage::swap);
    fence.insert();
}

void Engine::finish() {
    stream_.synchronize();
    glFinish();
}

std::uint64_t Engine::output_hash() {
    std::uint64_t hash = 0;
    for (const Use& output : scene_->outputs()) {
        const std::vector<std::byte> bytes = output.resource->read_bytes();
        hash =
            mix_bits(hash) ^ std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    }
    return hash;
}

void Engine::time_stages(bool enabled, int period) {
    if (!enabled) return timer_.reset();
    timer_.emplace(stream_, period);
}

}  // namespace warpglass
