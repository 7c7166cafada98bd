#include "scenes/ripples/scene.hpp"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "compute/late_value.hpp"
#include "core/bounds.hpp"
#include "core/random.hpp"
#include "kernels/ripples/pool.hpp"
#include "scenes/ripples/kernel_cases.hpp"
#include "scenes/ripples/parameters.hpp"
#include "scenes/ripples/renderer.hpp"
#include "scenes/run_time.hpp"
#include "views/camera/orbit_controller.hpp"

namespace warpglass::ripples {
namespace {

constexpr float frames_per_second = 60;
constexpr int cells_per_frame_step = 256;  // a pool of this side takes one step a frame
constexpr float min_wavelength_cells = 6;
constexpr float drop_steepness = 0.3F;  // a drop's depth over its wavelength
constexpr float deepest_drop = 0.03F;   // metres; a coarse pool has very wide drops

class RipplesScene final : public Scene {
public:
    RipplesScene(const SceneContext& context, const Settings& settings)
        : stream_(context.stream),
          seed_(context.seed),
          pool_(stream_, settings[keys::resolution], context.progress),
          late_energy_(stream_.device()),
          renderer_(context, pool_.side()) {
        update(settings);
        if (rain_ > 0) drop_at({0, 0}, 1.3F, 1);
    }

    void update(const Settings& settings) override {
        rain_ = settings[keys::rain];
        wavelength_ = settings[keys::wavelength];
        floor_depth_ = settings[keys::depth];
        orbit_.update(settings);
        pool_.set_decay(static_cast<float>(std::exp(-settings[keys::damping] / steps_per_second())));
    }

    void resize(Size picture) override { renderer_.resize(picture); }

    void report(ParameterReport& report) const override { orbit_.report(report); }

    void pointer(const Pointer& pointer) override {
        constexpr Tools tools{.has_primary = true};
        orbit_.steer(pointer, tools);
        if (drag_of(pointer, tools) == Drag::primary_tool) touch(pointer);
    }

    int steps_per_frame() const override {
        return std::max((pool_.side() + cells_per_frame_step / 2) / cells_per_frame_step, 1);
    }

    // Rain falls at fixed multiples of a period, whatever the counts are.
    void step(int count) override {
        late_energy_.add_steps(count);
        orbit_.advance(count, steps_per_frame());
        while (count > 0) {
            const int into_period = static_cast<int>(steps_ % rain_period());
            if (into_period == 0) let_rain_fall(steps_ / rain_period());
            const int steps = std::min(count, rain_period() - into_period);
            pool_.advance(steps);
            steps_ += steps;
            count -= steps;
        }
    }

    std::span<const Use> outputs() override { return renderer_.outputs(); }
    void write(const Frame& frame) override { renderer_.write(stream_, frame, pool_.view(), floor_depth_); }
    void draw(const Canvas& canvas) override { renderer_.draw(canvas, orbit_.camera(), floor_depth_); }

    std::vector<Stat> stats() override { return stats_with(pool_.energy()); }

    std::vector<Stat> readout() override {
        if (late_energy_.idle()) late_energy_.request(stream_, pool_.measure_energy());
        const double energy = late_energy_.latest().value_or(0);
        return stats_with(energy, late_energy_.age());
    }

    void exchange_state(StateArchive& archive) override {
        archive.array("heights", pool_.now(), stream_);
        archive.array("heights_before", pool_.before(), stream_);
        // The slope of the water picks the pixel that its light falls on.
        for (const char* key : {"heights", "heights_before"})
            archive.require_each<float>(
                key, [](float height) { return are_bounded({height}, 1e9); }, "a height is out of range");
        archive.value("steps", steps_);
        orbit_.exchange_state(archive);
    }

private:
    // In steps: a whole pass, unless that would make the rain fall in visible bursts.
    int rain_period() const { return steps_per_frame() < 4 ? 4 : margin; }
    float steps_per_second() const { return frames_per_second * static_cast<float>(steps_per_frame()); }

    // `place` is from -1 to 1 each way. `size` and `strength` are 1 for an ordinary drop.
    void drop_at(glm::vec2 place, float size, float strength) {
        const float cells_per_metre = static_cast<float>(pool_.side() - 1) / 2;
        const float cells = std::max(size * wavelength_ * cells_per_metre, min_wavelength_cells);
        const glm::vec2 centre = (place + 1.0F) * cells_per_metre;
        pool_.disturb(
            {{centre.x, centre.y}, cells, strength * std::min(drop_steepness * cells / cells_per_metre, deepest_drop)});
    }

    void let_rain_fall(std::uint64_t period) {
        std::uint64_t drawn = 0;
        const auto random = [&] { return random_unit(random_bits(seed_, period), drawn++); };
        const int drops = static_cast<int>(rain_ * rain_period() / steps_per_second() + random());
        for (int i = 0; i < drops; ++i) {
            const float x = random();
            const float y = random();
            const float size = random();
            drop_at(0.9F * (2.0F * glm::vec2(x, y) - 1.0F), 0.7F + 0.7F * size, 1);
        }
    }

    // A press is a large drop, and a drag leaves small ones, evenly spaced at any frame rate.
    void touch(const Pointer& pointer) {
        const glm::vec3 eye = orbit_.camera().eye();
        const glm::vec3 ray = orbit_.camera().ray(pointer);
        if (ray.y >= 0) return;
        const glm::vec3 hit = eye - ray * (eye.y / ray.y);
        const glm::vec2 place{hit.x, hit.z};
        if (std::max(std::abs(place.x), std::abs(place.y)) > 1) return;
        if (!pointer.pressed && glm::distance(place, last_touch_) < wavelength_ / 2) return;
        drop_at(place, 1.3F, pointer.pressed ? 1.2F : 0.4F);
        last_touch_ = place;
    }

    static std::vector<Stat> stats_with(double energy, Stat::Age age = 0) {
        return {{"energy", "Energy", energy, "", age}};
    }

    const Stream& stream_;
    std::uint64_t seed_;
    Pool pool_;
    std::uint64_t steps_ = 0;
    LateValue<double> late_energy_;

    float rain_ = 0;
    float wavelength_ = 0;
    float floor_depth_ = 0;
    glm::vec2 last_touch_{};
    OrbitController orbit_{
        {.target = {0, -0.12F, 0}, .distance = 1.75F, .yaw = 0.5F, .pitch = 0.72F, .field_of_view = 0.7F},
        {.min_distance = 0.5F, .max_distance = 5, .min_pitch = 0.25F, .reach = 1, .min_height = -0.12F}};
    Renderer renderer_;
};

StartCost start_cost(const Settings& settings, const Document* /*document*/, Device device) {
    const int side = settings[keys::resolution];
    const double cells = static_cast<double>(side) * side;
    const std::size_t bytes = Pool::bytes_for(side, device.backend());
    return {seconds_to_clear(device, bytes) + seconds_on(device, 1e-9 * cells, 4e-12 * cells), bytes};
}

}  // namespace
}  // namespace warpglass::ripples

namespace warpglass {

SceneInfo ripples_scene() {
    return {.name = "ripples",
            .title = "Ripples",
            .summary = "Rain on a pool: the damped wave equation, with refraction and caustics.",
            .controls = "Click or drag to touch the water, Ctrl+drag to orbit, right-drag to pan, scroll to zoom.",
            .parameters = ripples::parameters(),
            .create = [](const SceneContext& context, const Settings& settings) -> std::unique_ptr<Scene> {
                return std::make_unique<ripples::RipplesScene>(context, settings);
            },
            .kernel_cases = ripples::kernel_cases,
            .start_cost = ripples::start_cost,
            .is_simulation = true};
}

}  // namespace warpglass
