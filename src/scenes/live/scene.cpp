#include "scenes/live/scene.hpp"

#include <glm/common.hpp>

#include "assets/live/inputs.cuh"
#include "core/bounds.hpp"
#include "kernels/nvrtc/module.hpp"
#include "scenes/live/program.hpp"
#include "scenes/live/vertex_renderer.hpp"
#include "state/parameter_lists.hpp"
#include "views/camera/orbit_controller.hpp"

namespace warpglass::live {
namespace {

// A parameter's value as the kernel declares it.
template <class T>
void set_variable(const Stream& stream, std::span<std::byte> variable, T value) {
    if (variable.size() == sizeof value) stream.copy(variable.data(), &value, sizeof value);
}

class LiveScene final : public Scene {
public:
    LiveScene(const SceneContext& context, const Settings& settings)
        : stream_(context.stream),
          program_(std::static_pointer_cast<const Program>(context.document)),
          module_(
              nvrtc::Module::load(stream_, !program_->compiled.empty()
                                               ? program_->compiled
                                               : build(program_->source, stream_.device().info().compute_capability))),
          shape_(read<Shape>("warpglass_shape", {})),
          step_extent_(read<Extent>("warpglass_step_extent", {})),
          steps_per_frame_(read<int>("warpglass_steps_per_frame", 1)),
          state_(module_->variable("warpglass_state")),
          picture_(context.picture),
          seed_(static_cast<unsigned>(context.seed ^ context.seed >> 32)) {
        if (shape_.output == Output::image) {
            output_.emplace(image_.emplace(context.interop, picture_));
        } else {
            output_.emplace(vertices_.emplace(context.interop, grid().area()));
            renderer_.emplace(shape_);
        }
        update(settings);
    }

    void update(const Settings& settings) override {
        std::vector<std::string> values;
        for (const Parameter& parameter : settings.parameters()) {
            const std::string& key = parameter.key;
            if (parameter.section == Parameter::Section::camera) continue;
            values.push_back(key + "=" + to_text(settings.value(key)));
            const std::span<std::byte> variable = module_->variable(key);
            if (parameter.kind == Parameter::Kind::real)
                set_variable(stream_, variable, static_cast<float>(settings.real(key)));
            if (parameter.kind == Parameter::Kind::integer) set_variable(stream_, variable, settings.integer(key));
            if (parameter.kind == Parameter::Kind::toggle) set_variable(stream_, variable, settings.toggle(key));
        }
        if (std::exchange(values_, values) != values) clock_.age = 0;
        orbit_.update(settings);
    }

    void report(ParameterReport& report) const override {
        for (const Parameter& parameter : *program_->parameters) {
            if (parameter.kind == Parameter::Kind::pose) orbit_.report(report);
            report.hide(parameter.key, image_ && parameter.section == Parameter::Section::camera);
        }
    }

    void resize(Size picture) override {
        if (image_) image_->resize(picture);
        picture_ = picture;
    }

    void pointer(const Pointer& pointer) override {
        touch_ = {pointer.position / glm::vec2(picture_.width, picture_.height), pointer.left ? 1 : 0};
        if (vertices_) orbit_.steer(pointer);
    }

    int steps_per_frame() const override { return steps_per_frame_; }

    void step(int count) override {
        orbit_.advance(count, steps_per_frame_);
        for (int i = 0; i < count; ++i, ++clock_.steps, ++clock_.age) {
            if (step_extent_.width == 0) continue;
            Inputs frame = inputs();
            std::array<void*, 1> arguments{&frame};
            module_->launch("warpglass_step", {step_extent_.width, step_extent_.height}, arguments);
        }
    }

    std::span<const Use> outputs() override { return {&*output_, 1}; }

    void write(const Frame& frame) override {
        Destination destination = image_ ? Destination{frame[*image_].data(), frame[*image_].surface()}
                                         : Destination{frame[*vertices_].data(), 0};
        Inputs told = inputs();
        std::array<void*, 2> arguments{&destination, &told};
        module_->launch("warpglass_write", grid(), arguments);
    }

    void draw(const Canvas& canvas) override {
        if (image_) return canvas.painter.draw(*image_, canvas.filter);
        renderer_->draw(vertices_->name(), orbit_.camera(), canvas.target.size());
    }

    std::vector<Stat> readout() override {
        constexpr std::array outputs{"image", "points", "mesh"};
        return {{"output", "Output", std::string(outputs.at(static_cast<std::size_t>(shape_.output)))},
                {"elements", image_ ? "Pixels" : "Vertices", static_cast<std::int64_t>(grid().area())},
                {"state_bytes", "State", static_cast<std::int64_t>(state_.size()), "bytes"},
                {"time", "Time", double{inputs().time}, "s"}};
    }

    // A reload comes this way too, from other code: it keeps the clock, and the state if that still fits.
    void exchange_state(StateArchive& archive) override {
        std::string written_by = identity();
        archive.text("written_by", written_by);
        archive.value("clock", clock_);
        archive.value("pointer", touch_);
        archive.require(is_within(static_cast<double>(clock_.steps), 0, 1e18) &&
                            is_within(static_cast<double>(clock_.age), 0, 1e18),
                        "clock", "it is out of range");
        archive.require(are_bounded({touch_.share.x, touch_.share.y}, 1e5), "pointer", "it is far outside the picture");
        orbit_.exchange_state(archive);
        std::uint64_t state_bytes = state_.size();
        archive.value("state_bytes", state_bytes);
        if (state_bytes == state_.size()) {
            archive.memory("state", state_, stream_);
        } else {
            clock_ = {};
        }
        if (written_by != identity()) clock_.age = 0;
    }

private:
    struct Clock {
        std::int64_t steps = 0;
        std::int64_t age = 0;
    };

    struct Touch {
        glm::vec2 share{0.5F};  // of the picture's width and height
        int pressed = 0;
    };

    template <class T>
    T read(const char* name, T otherwise) const {
        const std::span<std::byte> variable = module_->variable(name);
        if (variable.size() == sizeof(T)) stream_.copy(&otherwise, variable.data(), sizeof(T));
        stream_.synchronize();
        return otherwise;
    }

    std::string identity() const {
        std::string all = program_->source.text;
        for (const std::string& value : values_) all += value + "\n";
        return all;
    }

    Size grid() const {
        return shape_.output == Output::image ? picture_ : Size{shape_.extent.width, shape_.extent.height};
    }

    Inputs inputs() const {
        const auto wrapped = [](std::int64_t count) { return static_cast<int>(count & INT32_MAX); };
        return {.time = static_cast<float>(static_cast<double>(clock_.steps) / steps_per_frame_ / 60),
                .number = wrapped(clock_.steps / steps_per_frame_),
                .step = wrapped(clock_.steps),
                .age = wrapped(clock_.age),
                .width = picture_.width,
                .height = picture_.height,
                .pointer_x = touch_.share.x * static_cast<float>(picture_.width),
                .pointer_y = touch_.share.y * static_cast<float>(picture_.height),
                .pressed = touch_.pressed,
                .seed = seed_};
    }

    const Stream& stream_;
    std::shared_ptr<const Program> program_;
    std::unique_ptr<nvrtc::Module> module_;
    Shape shape_;
    Extent step_extent_;
    int steps_per_frame_;
    std::span<std::byte> state_;
    Size picture_;
    unsigned seed_;
    std::vector<std::string> values_;

    Clock clock_;
    Touch touch_;
    OrbitController orbit_{{.distance = 3.3F, .yaw = 0.5F, .pitch = 0.5F, .field_of_view = 0.7F},
                           {.max_distance = 1000, .reach = 1e27F}};

    // An image, or vertices and their renderer.
    std::optional<Image<uchar4>> image_;
    std::optional<Buffer<PackedVertex>> vertices_;
    std::optional<VertexRenderer> renderer_;
    std::optional<Use> output_;
};

std::string obstacle(Device device) {
    if (!device.is_cuda()) return "live kernels need CUDA, and this is the CPU back end; `warpglass doctor` says why";
    try {
        nvrtc::require_compiler();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

}  // namespace
}  // namespace warpglass::live

namespace warpglass {

SceneInfo live_scene() {
    return {
        .name = "live",
        .title = "Live kernel",
        .summary = "Your own CUDA kernel, compiled again whenever you save it.",
        .controls = "The kernel gets the pointer. Drag to orbit points or a mesh. File > New kernel starts your own.",
        .parameters = joined({{live::starter_parameter()}, space_camera_parameters()}),
        .create = [](const SceneContext& context, const Settings& settings) -> std::unique_ptr<Scene> {
            return std::make_unique<live::LiveScene>(context, settings);
        },
        .reader = live::program_reader(),
        .obstacle = live::obstacle,
        .is_simulation = true};
}

}  // namespace warpglass
