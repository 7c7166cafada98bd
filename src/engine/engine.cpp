#include "engine/engine.hpp"

#include <fmt/format.h>

#include "core/random.hpp"
#include "platform/log.hpp"
#include "scenes/arrays/array_export.hpp"
#include "scenes/arrays/scene.hpp"
#include "scenes/file_parameters.hpp"
#include "state/respelling.hpp"
#include "views/camera/plane_controller.hpp"
#include "views/legend/pdf_page.hpp"

#if WARPGLASS_HAS_CUDA
#include <nvtx3/nvToolsExt.h>
#endif

namespace warpglass {
namespace {

gl::RenderTarget make_target(Size picture) {
    return {picture, GL_RGBA8, gl::RenderTarget::Depth::attached};
}

}  // namespace

Size parse_picture_size(const std::string& text, const std::string& name) {
    const Parameter side{.key = "each side of " + name,
                         .label = {},
                         .kind = Parameter::Kind::integer,
                         .initial = {},
                         .min = 1,
                         .max = largest_picture_side,
                         .help = {}};
    const std::size_t cross = text.find_first_of("xX");
    if (cross == std::string::npos)
        throw InputError(fmt::format("{} cannot be '{}': it must be WxH, as in 1920x1080", name, text));
    const auto parse = [&](const std::string& part) {
        return static_cast<int>(std::get<std::int64_t>(side.parse(part)));
    };
    return {parse(text.substr(0, cross)), parse(text.substr(cross + 1))};
}

bool SceneSetup::assign(std::span<const std::string> assignments, bool are_optional) {
    // Optional settings are remembered ones, so they are in our own spelling already.
    const std::vector<std::string> all = are_optional
                                             ? std::vector(assignments.begin(), assignments.end())
                                             : respelt(assignments, info == &array_scene() ? nullptr : &settings);
    std::vector<std::string> own;
    for (const std::string& assignment : all) {
        ArraySetting setting = info == &array_scene() ? ArraySetting::parse(assignment) : ArraySetting();
        setting.is_optional = are_optional;
        if (info != &array_scene() || (!setting.name && settings.has(setting.key))) {
            own.push_back(assignment);
        } else if (!is_read_with_the_file(setting.key)) {
            array_settings.push_back(std::move(setting));
        }
    }
    are_optional ? settings.assign_valid(own) : settings.assign(own);
    return !own.empty();
}

SceneSetup default_setup(const SceneInfo& scene, std::shared_ptr<Document> document, Backend backend) {
    const bool own = document && document->parameters;
    return {&scene, Settings(own ? *document->parameters : scene.parameters, backend), default_seed,
            std::move(document)};
}

std::vector<std::string> user_changes(const SceneSetup& setup, const Settings& settings, Backend backend) {
    Settings initial = default_setup(*setup.info, setup.document, backend).settings;
    if (setup.document) initial.assign(setup.document->assignments);
    return settings.changes_from(initial);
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
    start(setup, state, progress);
    steps_ = 0;
    timeline_.restart();
}

void Engine::replace_document(const std::shared_ptr<Document>& next) {
    const Document& last = *setup().document;
    next->continue_from(last);
    if (scene_->take_document(next, setup().settings)) {
        next->parameters = last.parameters;
        next->assignments = last.assignments;
        setup_.value().document = next;
        return;
    }
    Settings seen = setup().settings;
    const ParameterReport reported = report();
    for (const char* key : {keys::camera.name, keys::magnification.name}) {
        if (const std::optional<Value> value = reported[key].value; value && seen.has(key)) seen.adopt(key, *value);
    }
    SceneSetup anew = default_setup(*setup().info, next, backend());
    anew.seed = setup().seed;
    anew.settings.assign(next->assignments);
    anew.settings.assign_valid(user_changes(setup(), seen, backend()));
    const std::optional<SceneState> state = anew.info->takes_code() ? std::optional(save_state()) : std::nullopt;
    start(anew, state ? &*state : nullptr, unwatched());
}

void Engine::start(const SceneSetup& setup, const SceneState* state, Progress& progress) {
    Timeline::require_frame(setup.document.get(), setup.settings);
    std::unique_ptr<Scene> scene =
        setup.info->create({{interop_, stream_, setup.seed, target_.size(), is_interactive, warn_},
                            setup.document,
                            progress,
                            state,
                            setup.array_settings},
                           setup.settings);
    if (state != nullptr) {
        StateArchive archive = StateArchive::loading(*state, progress);
        scene->exchange_state(archive);
    }
    finish();
    scene_ = std::move(scene);
    setup_ = setup;
}

SceneSetup Engine::current_setup() const {
    SceneSetup current = setup();
    if (arrays() != nullptr) current.array_settings = arrays()->chosen();
    return current;
}

std::string Engine::scene_name() const {
    return arrays() != nullptr ? arrays()->name() : setup().info->name;
}

std::vector<ExportFormat> Engine::exports() const {
    if (arrays() == nullptr) return setup().info->exports;
    // Any array that is yet to come can be saved as a plot's can.
    return export_formats(arrays()->selected() != nullptr ? arrays()->selected()->kind() : ArrayKind::plot);
}

const Settings& Engine::view_settings() const {
    return arrays() != nullptr && arrays()->selected() != nullptr ? arrays()->selected()->settings() : setup().settings;
}

void Engine::assign(std::span<const std::string> assignments) {
    SceneSetup changed{setup().info, setup().settings, setup().seed};
    const bool has_own = changed.assign(assignments);
    if (!changed.array_settings.empty()) arrays()->assign(changed.array_settings);
    if (has_own) configure(changed.settings);
}

SceneState Engine::save_state(Progress& progress) {
    SceneState state;
    StateArchive archive = StateArchive::saving(state, progress);
    scene_->exchange_state(archive);
    return state;
}

void Engine::configure(const Settings& settings) {
    if (settings.restarts_from(setup().settings) != nullptr)
        return load({setup().info, settings, setup().seed, setup().document, current_setup().array_settings});
    Timeline::require_frame(setup().document.get(), settings);
    scene_->update(settings);
    setup_.value().settings = settings;
}

ParameterReport Engine::report() const {
    ParameterReport report;
    scene_->report(report);
    if (setup().info->reader && setup().info->reader->takes_datasets)
        report_file_parameters(setup().document.get(), Timeline::position_in(*this).has_value(), arrays() != nullptr,
                               report);
    return report;
}

void Engine::adopt_reported(const std::string& key) {
    const ParameterReport reported = report();
    Settings settings = setup().settings;
    std::vector<std::string> adopted = settings.parameter(key).keeps;
    adopted.push_back(key);
    for (const std::string& each : adopted) {
        const std::optional<Value> value = reported[each].value;
        if (value && settings.parameter(each).change != Parameter::Change::rereads) settings.adopt(each, *value);
    }
    if (!settings.changes_from(setup().settings).empty()) configure(settings);
}

void Engine::resize(Size picture) {
    if (picture == target_.size()) return;
    gl::RenderTarget target = make_target(picture);
    if (scene_) scene_->resize(picture);
    target_ = std::move(target);
}

void Engine::step(int count) {
    timeline_.advance(*this, count);
    if (count > 0 && !(setup().info->is_simulation && Timeline::is_playing(*this))) scene_->step(count);
    steps_ += count;
}

void Engine::frame(int steps) {
    gl::Fence& fence = in_flight_.at(frames_++ % in_flight_.size());
    fence.wait();

    std::optional<StageScope> stage(std::in_place, *this, Stage::step);
    step(steps);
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
    overlay_.begin(target_.size(), std::exchange(is_drawing_vectors_, false));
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

std::string Engine::picture_as_pdf() {
    is_drawing_vectors_ = true;
    frame(0);
    std::string pdf =
        encode_pdf(target_.size(), picture(), overlay_, 96.0 * (arrays() != nullptr ? arrays()->style().scale : 1));
    frame(0);
    return pdf;
}

void Engine::draw_settled() {
    constexpr int max_frames = 6;
    for (int count = 1; count <= max_frames; ++count) {
        frame(0);
        finish();
        if (!is_interactive || (count > 1 && scene_->is_still())) return;
    }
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
