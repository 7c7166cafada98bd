#include "scenes/fluid/scene.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/trigonometric.hpp>

#include "compute/late_value.hpp"
#include "core/bounds.hpp"
#include "kernels/fluid/solver.hpp"
#include "scenes/fluid/kernel_cases.hpp"
#include "scenes/fluid/parameters.hpp"
#include "scenes/fluid/renderer.hpp"
#include "scenes/fluid/saved_water.hpp"
#include "scenes/run_time.hpp"
#include "views/camera/orbit_controller.hpp"

namespace warpglass::fluid {
namespace {

// Tilted about z and then about x, by these radians, with its lowest corner on the floor.
Pose pose_of(const Tank& tank, glm::vec2 tilt) {
    const glm::vec2 sine = glm::sin(tilt);
    const glm::vec2 cosine = glm::cos(tilt);
    Pose pose{.x = {cosine.x, sine.x * cosine.y, sine.x * sine.y},
              .y = {-sine.x, cosine.x * cosine.y, cosine.x * sine.y},
              .z = {0, -sine.y, cosine.y},
              .corner = {},
              .width = tank.width()};
    pose.corner = Vec3{0, std::abs(pose.x.y) + std::abs(pose.z.y) / 2, 0} - pose.x - pose.z * 0.5F;
    return pose;
}

// What the mouse is doing to the tank. It lets go after a frame's steps unless it is heard from again.
struct Stirrer {
    Paddle paddle;
    Vec3 sweep{};  // how far the paddle lags the pointer; it makes that up over about a frame's steps
    glm::vec2 lean{};
    int stirring_steps = 0;
    int leaning_steps = 0;

    bool is_sound(int steps_per_frame) const {
        for (const Vec3 v : {paddle.axis.origin, paddle.axis.direction, paddle.velocity, sweep}) {
            if (!are_bounded({v.x, v.y, v.z}, 1e8)) return false;
        }
        return is_within(paddle.radius, 0, 1e4) && are_bounded({lean.x, lean.y}, 1) &&
               is_within(stirring_steps, 0, steps_per_frame) && is_within(leaning_steps, 0, steps_per_frame);
    }
};

class FluidScene final : public Scene {
public:
    FluidScene(const SceneContext& context, const Settings& settings)
        : stream_(context.stream),
          solver_(stream_, Tank(settings[keys::particles]), settings[keys::preset], context.seed, context.progress),
          late_compression_(stream_.device()),
          renderer_(context, solver_.tank(), settings[keys::detail]) {
        update(settings);
    }

    void update(const Settings& settings) override {
        renderer_.set_detail(settings[keys::detail]);
        style_ = settings[keys::view];
        samples_ = settings[keys::samples];
        gravity_ = settings[keys::gravity];
        set_tilt_ = glm::radians(settings[keys::tilt]);
        forces_.viscosity = settings[keys::viscosity];
        forces_.vorticity = settings[keys::vorticity];
        forces_.cohesion = settings[keys::cohesion];
        forces_.iterations = settings[keys::iterations];
        orbit_.update(settings);
    }

    void resize(Size picture) override { renderer_.resize(picture); }

    void report(ParameterReport& report) const override { orbit_.report(report); }

    void pointer(const Pointer& pointer) override {
        constexpr Tools tools{.has_primary = true, .has_alternate = true};
        orbit_.steer(pointer, tools);
        if (drag_of(pointer, tools) == Drag::primary_tool) stir(pointer);
        if (drag_of(pointer, tools) == Drag::alternate_tool) lean(pointer);
    }

    int steps_per_frame() const override { return solver_.tank().steps_per_frame(); }

    void step(int count) override {
        late_compression_.add_steps(count);
        orbit_.advance(count, steps_per_frame());
        for (int i = 0; i < count; ++i) {
            if (stirrer_.stirring_steps == 0) {
                stirrer_.paddle = {};
                stirrer_.sweep = {};
            }
            const Vec3 catching_up = stirrer_.sweep * (1 / static_cast<float>(steps_per_frame()));
            stirrer_.paddle.velocity = no_longer_than(1, catching_up);
            stirrer_.sweep = stirrer_.sweep - catching_up;
            if (stirrer_.leaning_steps == 0) stirrer_.lean = {};
            stirrer_.stirring_steps = std::max(stirrer_.stirring_steps - 1, 0);
            stirrer_.leaning_steps = std::max(stirrer_.leaning_steps - 1, 0);
            tilt_ = glm::mix(tilt_, stirrer_.lean, 0.15F / static_cast<float>(steps_per_frame()));
            forces_.gravity = pose().turn_to_tank({0, -gravity_, 0});
            forces_.paddle = stirrer_.paddle;
            solver_.step(forces_);
        }
    }

    std::span<const Use> outputs() override { return renderer_.outputs(); }
    void write(const Frame& frame) override {
        renderer_.write(frame, solver_.particles().data(), solver_.count(), camera(), pose(), style_, samples_);
    }
    void draw(const Canvas& canvas) override { renderer_.draw(canvas, solver_.count(), camera(), style_); }

    std::vector<Stat> stats() override { return stats_with(solver_.mean_compression()); }

    std::vector<Stat> readout() override {
        if (late_compression_.idle()) late_compression_.request(stream_, solver_.measure_compression());
        const float compression = late_compression_.latest().value_or(Solver::Compression{}).mean();
        return stats_with(compression, late_compression_.age());
    }

    void exchange_state(StateArchive& archive) override {
        exchange_water(archive, solver_, stream_);
        archive.value("hand", stirrer_);
        archive.require(stirrer_.is_sound(steps_per_frame()), "hand", "a value is out of range");
        archive.value("tilt", tilt_);
        archive.require(are_bounded({tilt_.x, tilt_.y}, 1), "tilt", "it is too steep");
        orbit_.exchange_state(archive);
    }

private:
    Pose pose() const { return pose_of(solver_.tank(), tilt_ + glm::vec2(set_tilt_, 0)); }

    // It rises with the tank.
    OrbitCamera camera() const {
        const Pose now = pose();
        OrbitCamera raised = orbit_.camera();
        raised.target.y += (now.corner + now.x + now.z * 0.5F).y;
        return raised;
    }

    // The paddle lies along the pointer's ray, so it finds the water at any depth.
    void stir(const Pointer& pointer) {
        Pointer before = pointer;
        before.position -= pointer.motion;
        const Pose now = pose();
        const Vec3 swept =
            to_vec3(orbit_.camera().ray(pointer) - orbit_.camera().ray(before)) * orbit_.camera().distance;
        stirrer_.sweep = stirrer_.sweep + now.turn_to_tank(swept) * now.width;
        stirrer_.paddle = {.axis = now.to_tank({to_vec3(camera().eye()), to_vec3(orbit_.camera().ray(pointer))}),
                           .velocity = {},
                           .radius = 0.2F * now.width};
        stirrer_.stirring_steps = steps_per_frame();
    }

    // The tank's top follows the drag, whichever way the camera faces.
    void lean(const Pointer& pointer) {
        constexpr float steepest = 0.35F;
        const glm::vec2 drag = pointer.motion / static_cast<float>(pointer.picture.height);
        const float sine = std::sin(orbit_.camera().yaw);
        const float cosine = std::cos(orbit_.camera().yaw);
        const glm::vec2 turn{-drag.x * cosine - drag.y * sine, drag.y * cosine - drag.x * sine};
        stirrer_.lean = glm::clamp(stirrer_.lean + turn, -steepest, steepest);
        stirrer_.leaning_steps = steps_per_frame();
    }

    std::vector<Stat> stats_with(float compression, Stat::Age age = 0) const {
        return {{"particles", "Particles", std::int64_t{solver_.count()}},
                {"density_error", "Mean compression", double{compression}, "", age}};
    }

    const Stream& stream_;
    Solver solver_;
    LateValue<Solver::Compression> late_compression_;
    Forces forces_;
    float gravity_ = 0;
    float set_tilt_ = 0;
    Style style_ = Style::surface;
    int samples_ = 1;

    Stirrer stirrer_;
    glm::vec2 tilt_{};  // follows the stirrer's lean
    OrbitController orbit_{
        {.target = {0, 0.41F, 0}, .distance = 3.2F, .yaw = 0.52F, .pitch = 0.36F, .field_of_view = 0.6F},
        {.min_distance = 1.4F, .max_distance = 7, .min_pitch = 0.02F, .reach = 1.5F, .min_height = 0.05F}};
    Renderer renderer_;
};

StartCost start_cost(const Settings& settings, const Document* /*document*/, Device device) {
    const int particles = settings[keys::particles];
    const std::size_t bytes = particles * Solver::bytes_per_particle;
    return {seconds_to_clear(device, bytes) + seconds_on(device, 3e-6 * particles, 2e-9 * particles) + 3e-8 * particles,
            bytes};
}

}  // namespace
}  // namespace warpglass::fluid

namespace warpglass {

SceneInfo fluid_scene() {
    return {
        .name = "fluid",
        .title = "Fluid",
        .summary = "A dam break in a glass tank: position-based fluids, with refraction, caustics and spray.",
        .controls = "Drag to stir, Shift+drag to tilt the tank, Ctrl+drag to orbit, right-drag to pan, scroll to zoom.",
        .parameters = fluid::parameters(),
        .create = [](const SceneContext& context, const Settings& settings) -> std::unique_ptr<Scene> {
            return std::make_unique<fluid::FluidScene>(context, settings);
        },
        .kernel_cases = fluid::kernel_cases,
        .start_cost = fluid::start_cost,
        .is_simulation = true};
}

}  // namespace warpglass
