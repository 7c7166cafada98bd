#include "scenes/depth/scene.hpp"

#include <cmath>
#include <glm/matrix.hpp>

#include "compute/late_value.hpp"
#include "core/bounds.hpp"
#include "kernels/depth/effect.hpp"
#include "scenes/depth/cloud_renderer.hpp"
#include "scenes/depth/parameters.hpp"
#include "scenes/depth/stage.hpp"
#include "scenes/depth/transport_cases.hpp"
#include "views/camera/orbit_controller.hpp"

namespace warpglass::depth {
namespace {

// All that has the size of the frame that OpenGL draws.
struct Pipeline {
    Pipeline(const SceneContext& context, Size size)
        : plate(size),
          colours(Image<uchar4>::adopt(context.interop, plate.target.colour())),
          depths(Image<float>::adopt(context.interop, plate.depth.name())),
          sensor(context.stream, size),
          effect(context.stream, size),
          picture(context.interop, size),
          cloud(context.interop, Sensor::cloud_size(size)) {}

    Plate plate;
    Image<uchar4> colours;
    Image<float> depths;
    Sensor sensor;
    Effect effect;
    Image<uchar4> picture;
    CloudBuffers cloud;
    std::array<Use, 6> uses{read_only(colours), read_only(depths), picture,
                            cloud.positions,    cloud.normals,     cloud.colours};
};

Lens lens_of(const OrbitCamera& camera, Size size) {
    const auto plain = [](glm::vec3 v) { return Vec3{v.x, v.y, v.z}; };
    const glm::mat3 axes = glm::transpose(glm::mat3(camera.view()));
    return {plain(camera.eye()), plain(axes[0]), plain(axes[1]), plain(-axes[2]),
            2 * std::tan(camera.opened_for(size).field_of_view / 2) / static_cast<float>(size.height)};
}

class DepthScene final : public Scene {
public:
    DepthScene(const SceneContext& context, const Settings& settings)
        : context_(context), late_census_(context.stream.device()) {
        update(settings);
    }

    void update(const Settings& settings) override {
        fit(context_.picture, settings[keys::scale]);
        shows_cloud_ = settings[keys::view] == MainView::cloud;
        columns_ = settings[keys::columns];
        effect_settings_ = {.occlusion = settings[keys::occlusion],
                            .aperture = static_cast<float>(settings[keys::aperture] / 100),
                            .samples = settings[keys::samples]};
        steered().update(settings);
    }

    void resize(Size picture) override { fit(picture, scale_); }

    void report(ParameterReport& report) const override { (shows_cloud_ ? viewer_ : sensor_orbit_).report(report); }
    void pointer(const Pointer& pointer) override { steered().steer(pointer); }

    void step(int count) override {
        late_census_.add_steps(count);
        steps_ += count;
        steered().advance(count);
    }

    void draw_inputs() override {
        stage_.draw(pipeline_->plate, sensor_orbit_.camera(), static_cast<double>(steps_) / 60, columns_,
                    static_cast<int>(context_.seed));
    }

    std::span<const Use> outputs() override { return pipeline_->uses; }

    void write(const Frame& frame) override {
        auto& [plate, colours, depths, sensor, effect, picture, cloud, uses] = *pipeline_;
        sensor.capture(context_.stream, lens_of(sensor_orbit_.camera(), colours.size()), frame[colours], frame[depths]);
        effect_settings_.focus = sensor_orbit_.camera().distance - 1;
        effect.apply(context_.stream, sensor.view(), effect_settings_, frame[picture]);
        sensor.write_cloud(context_.stream, {frame[cloud.positions], frame[cloud.normals], frame[cloud.colours]});
    }

    void draw(const Canvas& canvas) override {
        const Size whole = canvas.target.size();
        if (shows_cloud_) {
            cloud_renderer_.draw(pipeline_->cloud, viewer_.camera(), whole, static_cast<float>(2 / scale_), 1);
        } else {
            canvas.painter.draw(pipeline_->picture, canvas.filter);
        }

        const Size inset{divide_up(whole.width, 4), divide_up(whole.height, 4)};
        const int margin = whole.height / 60;
        glViewport(whole.width - inset.width - margin, margin, inset.width, inset.height);
        glScissor(whole.width - inset.width - margin, margin, inset.width, inset.height);
        glEnable(GL_SCISSOR_TEST);
        if (shows_cloud_) {
            canvas.painter.draw(pipeline_->picture, Filter::linear);
        } else {
            cloud_renderer_.draw(pipeline_->cloud, viewer_.camera(), inset, static_cast<float>(1 / scale_), 3);
        }
        glDisable(GL_SCISSOR_TEST);
    }

    std::vector<Stat> stats() override {
        Census census{};
        context_.stream.copy(&census, pipeline_->sensor.count(context_.stream), sizeof census);
        context_.stream.synchronize();
        return stats_with(census);
    }

    std::vector<Stat> readout() override {
        const Census census = late_census();
        return stats_with(census, late_census_.age());
    }

    Histogram histogram() override {
        constexpr std::array<std::array<float, 3>, 3> inks{{{1, 0.3F, 0.3F}, {0.3F, 0.9F, 0.4F}, {0.35F, 0.5F, 1}}};
        const Census census = late_census();
        Histogram result{.series = {}, .high = 255};
        for (int channel = 0; channel < 3; ++channel) {
            result.series.push_back(
                {inks.at(channel), {std::begin(census.counts[channel]), std::end(census.counts[channel])}});
        }
        return result;
    }

    void exchange_state(StateArchive& archive) override {
        archive.value("steps", steps_);
        archive.require(is_within(static_cast<double>(steps_), 0, 1e18), "steps", "it is out of range");
        sensor_orbit_.exchange_state(archive);
        viewer_.exchange_state(archive, "viewer");
    }

private:
    // The mouse and the parameters move the camera of the main view.
    OrbitController& steered() { return shows_cloud_ ? viewer_ : sensor_orbit_; }

    void fit(Size picture, double scale) {
        const auto scaled = [&](int side) { return static_cast<int>(std::ceil(side * scale)); };
        const Size size{scaled(picture.width), scaled(picture.height)};
        if (!pipeline_ || pipeline_->picture.size() != size) pipeline_ = std::make_unique<Pipeline>(context_, size);
        context_.picture = picture;
        scale_ = scale;
    }

    Census late_census() {
        if (late_census_.idle()) late_census_.request(context_.stream, pipeline_->sensor.count(context_.stream));
        return late_census_.latest().value_or(Census{});
    }

    std::vector<Stat> stats_with(const Census& census, Stat::Age age = 0) const {
        const Size size = pipeline_->picture.size();
        return {{"width", "Width", std::int64_t{size.width}},
                {"height", "Height", std::int64_t{size.height}},
                {"coverage", "Coverage", 100.0 * census.hits() / static_cast<double>(size.area()), "%", age},
                {"points", "Points", static_cast<std::int64_t>(pipeline_->cloud.positions.size())}};
    }

    SceneContext context_;
    double scale_ = 1;
    bool shows_cloud_ = false;
    int columns_ = 0;
    EffectSettings effect_settings_;

    std::int64_t steps_ = 0;
    // It stays above the columns.
    OrbitController sensor_orbit_{
        {.target = {0, 2.4F, 0}, .distance = 11.5F, .yaw = 0.15F, .pitch = 0.4F, .field_of_view = 0.7F},
        {.min_distance = 4, .max_distance = 40, .min_pitch = 0.1F, .reach = 10, .min_height = 2.4F}};
    OrbitController viewer_{{.target = {0, 1.4F, 0}, .distance = 13, .yaw = 0.7F, .pitch = 0.5F, .field_of_view = 0.7F},
                            {.min_distance = 4, .max_distance = 40, .reach = 1e6F}};

    Stage stage_;
    CloudRenderer cloud_renderer_;
    std::unique_ptr<Pipeline> pipeline_;
    LateValue<Census> late_census_;
};

}  // namespace
}  // namespace warpglass::depth

namespace warpglass {

SceneInfo depth_scene() {
    return {.name = "depth",
            .title = "Depth",
            .summary = "OpenGL draws, and CUDA reads the colour and depth back for an effect and a point cloud.",
            .controls = "Drag to orbit, right-drag to pan, scroll to zoom.",
            .parameters = depth::parameters(),
            .create = [](const SceneContext& context, const Settings& settings) -> std::unique_ptr<Scene> {
                return std::make_unique<depth::DepthScene>(context, settings);
            },
            .transport_cases = depth::transport_cases};
}

}  // namespace warpglass
