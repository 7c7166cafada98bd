#include "scenes/ocean/scene.hpp"

#include "compute/late_value.hpp"
#include "scenes/ocean/kernel_cases.hpp"
#include "scenes/ocean/parameters.hpp"
#include "scenes/ocean/renderer.hpp"
#include "scenes/run_time.hpp"

namespace warpglass::ocean {
namespace {

class OceanScene final : public Scene {
public:
    OceanScene(const SceneContext& context, const Settings& settings)
        : stream_(context.stream),
          waves_(stream_, std::stoi(settings[keys::resolution]), settings[keys::cascades], sea_state_of(settings),
                 context.seed, context.progress),
          late_height_(stream_.device()),
          renderer_(context, waves_.cascades(), Quality::named(settings[keys::quality])) {
        update(settings);
    }

    void update(const Settings& settings) override {
        const SeaState sea = sea_state_of(settings);
        if (sea != waves_.sea()) waves_.set_sea(sea);
        waves_.set_foam_life(settings[keys::foam_life]);
        appearance_ = {.weather = weather_of(settings),
                       .significant_height = Spectrum(sea).significant_height(),
                       .foam = settings[keys::foam],
                       .wireframe = settings[keys::wireframe]};
        flight_.update(settings);
    }

    void resize(Size picture) override { renderer_.resize(picture); }
    void report(ParameterReport& report) const override { flight_.report(report); }
    void pointer(const Pointer& pointer) override { flight_.steer(pointer); }

    void step(int count) override {
        late_height_.add_steps(count);
        waves_.advance(count);
        flight_.advance(count);
    }

    std::span<const Use> outputs() override { return renderer_.outputs(); }
    void write(const Frame& frame) override {
        renderer_.write(stream_, frame, waves_.fields(), flight_.camera(), appearance_);
    }
    void draw(const Canvas& canvas) override {
        renderer_.draw(canvas, waves_.cascades(), flight_.camera(), appearance_);
    }

    std::vector<Stat> stats() override { return stats_with(waves_.significant_height()); }

    std::vector<Stat> readout() override {
        if (late_height_.idle()) late_height_.request(stream_, waves_.measure_significant_height());
        const float height = late_height_.latest().value_or(0);
        return stats_with(height, late_height_.age());
    }

    void exchange_state(StateArchive& archive) override {
        std::uint32_t clock = waves_.clock();
        archive.value("clock", clock);
        archive.array("foam", waves_.foam(), stream_);
        archive.require_each<float>(
            "foam", [](float foam) { return std::isfinite(foam); }, "a value is not finite");
        flight_.exchange_state(archive);
        if (archive.is_loading()) waves_.set_clock(clock, archive.progress());
    }

private:
    std::vector<Stat> stats_with(double significant_height, Stat::Age age = 0) const {
        return {{"significant_wave_height", "Significant height", significant_height, "m", age},
                {"peak_wavelength", "Peak wavelength", double{Spectrum(waves_.sea()).peak_wavelength()}, "m"}};
    }

    const Stream& stream_;
    Waves waves_;
    LateValue<float> late_height_;
    Appearance appearance_;
    FlightController flight_;
    Renderer renderer_;
};

StartCost start_cost(const Settings& settings, const Document* /*document*/, Device device) {
    const std::size_t side = std::stoi(settings[keys::resolution]);
    const std::size_t texels = side * side * settings[keys::cascades];
    const std::size_t bytes = Waves::bytes_for(texels);
    const auto work = static_cast<double>(texels);
    return {seconds_to_clear(device, bytes) + seconds_on(device, 2.5e-7 * work, 3e-10 * work), bytes};
}

}  // namespace
}  // namespace warpglass::ocean

namespace warpglass {

SceneInfo ocean_scene() {
    return {.name = "ocean",
            .title = "Ocean",
            .summary = "Wind waves out to the horizon: a measured spectrum, brought to life by FFTs.",
            .controls = "Drag to look around, right-drag to travel, scroll to sink or climb.",
            .parameters = ocean::parameters(),
            .create = [](const SceneContext& context, const Settings& settings) -> std::unique_ptr<Scene> {
                return std::make_unique<ocean::OceanScene>(context, settings);
            },
            .kernel_cases = ocean::kernel_cases,
            .start_cost = ocean::start_cost};
}

}  // namespace warpglass
