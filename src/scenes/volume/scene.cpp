#include "scenes/volume/scene.hpp"

#include <algorithm>

#include "kernels/reporting.hpp"
#include "kernels/volume/lily.hpp"
#include "kernels/volume/medium.hpp"
#include "kernels/volume/path_tracer.hpp"
#include "kernels/volume/pictures.hpp"
#include "scenes/run_time.hpp"
#include "scenes/volume/camera.hpp"
#include "scenes/volume/document.hpp"
#include "scenes/volume/kernel_cases.hpp"
#include "scenes/volume/mesh.hpp"
#include "scenes/volume/pace.hpp"
#include "scenes/volume/parameters.hpp"

namespace warpglass::volume {
namespace {

constexpr int max_paths = 16384;  // for each pixel; then the picture is left as it is

enum class View { slice, maximum, composite, path_trace, surface };

// Null for the lily.
const io::Volume* chosen_file(const SceneContext& context, const Settings& settings) {
    if (settings.text("source") != "file") return nullptr;
    if (!context.document) throw InputError("source cannot be 'file': no volume is open");
    return &static_cast<const VolumeDocument&>(*context.document).volume;
}

Grid upload(const Stream& stream, const io::Volume& volume, Progress& progress) {
    const auto [x, y, z] = volume.facts.size;
    const auto spacing = [&](int axis) {
        return static_cast<float>(volume.facts.spacing[axis] / volume.facts.spacing[0]);
    };
    return {stream,
            {static_cast<int>(x), static_cast<int>(y), static_cast<int>(z)},
            {spacing(0), spacing(1), spacing(2)},
            upload_array<Level>(stream, volume.levels, progress)};
}

// A grid that came from no file has its levels for values.
io::Volume::Facts facts_of(const Grid& grid) {
    const Lattice size = grid.view().size;
    return {.size = {size.x, size.y, size.z},
            .min = static_cast<double>(grid.range().low),
            .max = static_cast<double>(grid.range().high),
            .sum = static_cast<double>(grid.census().sum)};
}

Size traced_size(Size picture, double detail) {
    const auto scaled = [&](int side) { return std::max(static_cast<int>(side * detail), 1); };
    return {scaled(picture.width), scaled(picture.height)};
}

// How far path tracing has come.
struct Exposure {
    Size size;
    int stride = 1;
    int paths = 0;
};

class VolumeScene final : public Scene {
public:
    VolumeScene(const SceneContext& context, const Settings& settings, const io::Volume* file)
        : interop_(context.interop),
          stream_(context.stream),
          seed_(context.seed),
          picture_(context.picture),
          settings_(settings),
          grid_(file != nullptr ? upload(stream_, *file, context.progress)
                                : grow_lily(stream_, settings.integer("resolution"), seed_, context.progress)),
          facts_(file != nullptr ? file->facts : facts_of(grid_)),
          medium_(stream_, grid_.view()),
          lighting_(stream_, grid_.view()),
          camera_(file != nullptr ? Camera::on_a_box(grid_.view().extent) : Camera::on_the_lily()),
          pace_(stream_),
          image_(interop_, traced_size(picture_, settings.real("detail"))) {
        apply(settings, true);
        if (facts_.not_finite > 0)
            context.warn(std::to_string(facts_.not_finite) + " values are not finite; they are drawn as the least");
    }

    void update(const Settings& settings) override { apply(settings, false); }

    void resize(Size picture) override {
        reshape(traced_size(picture, settings_.real("detail")), view_);
        picture_ = picture;
    }

    void pointer(const Pointer& pointer) override {
        if (!(view_ == View::slice ? camera_.steer_slice(pointer) : camera_.steer(pointer))) return;
        exposure_.paths = 0;
        pace_.camera_moved();
    }

    bool is_still() const override {
        if (pace_.moving() || drawn_stride_ != 1) return false;
        if (view_ == View::path_trace) return exposure_.paths >= max_paths;
        return view_ == View::slice || real("turn") == 0;
    }

    void step(int count) override {
        if (view_ == View::slice) return;
        if (view_ != View::path_trace) {
            const float turn = real("turn") * pi / 180 / 60;
            for (int i = 0; i < count; ++i) camera_.orbit.yaw = std::remainder(camera_.orbit.yaw + turn, 2 * pi);
        } else if (!pace_.moving()) {
            start_exposure(1);
            for (int i = 0; i < count && exposure_.paths < max_paths; ++i) trace_path();
        }
    }

    std::span<const Use> outputs() override { return outputs_; }

    void write(const Frame& frame) override {
        const MediumView& medium = medium_.view();
        const LightView& light = lighting_.view();
        if (light_is_stale_ && (view_ == View::composite || view_ == View::surface)) {
            lighting_.illuminate(medium, studio());
            light_is_stale_ = false;
        }
        const ImageView<uchar4> image = frame[image_];
        pace_.run([&](int stride) {
            drawn_stride_ = stride;
            switch (view_) {
                case View::slice: return draw_slice(stream_, medium, shot(stride), image);
                case View::maximum: return draw_maximum(stream_, medium, shot(stride), image);
                case View::composite: return draw_composite(stream_, medium, light, shot(stride), image);
                case View::surface: return draw_studio(stream_, light, shot(stride), image);
                case View::path_trace:
                    start_exposure(stride);
                    return draw_paths(stream_, shot(stride), sums_.data(), image);
            }
        });
        if (mesh_) mesh_->write(frame, medium, light, shot(1).eye);
    }

    void draw(const Canvas& canvas) override {
        canvas.painter.draw(image_, canvas.filter);
        if (mesh_) mesh_->draw(camera_.view_projection(picture_));
    }

    std::vector<Stat> stats() override {
        std::vector<Stat> stats{{"size", "Voxels", facts_.size},
                                {"min", "Least value", facts_.min},
                                {"max", "Greatest value", facts_.max},
                                {"sum", "Sum", facts_.sum}};
        if (view_ == View::path_trace) stats.push_back({"paths", "Paths a pixel", std::int64_t{exposure_.paths}});
        if (mesh_) {
            stats.push_back(
                {"surface_value", "Surface at", std::lerp(facts_.min, facts_.max, settings_.real("threshold"))});
            stats.push_back({"vertices", "Vertices", std::int64_t{mesh_->counts().vertices}});
            stats.push_back({"triangles", "Triangles", 2 * std::int64_t{mesh_->counts().quads}});
        }
        return stats;
    }

    // Whole values are shown with all their digits.
    std::vector<Stat> readout() override {
        std::vector<Stat> shown = stats();
        for (Stat& stat : shown) {
            const double* value = std::get_if<double>(&stat.value);
            if (value != nullptr && std::abs(*value) < 1e9 && *value == std::floor(*value))
                stat.value = static_cast<std::int64_t>(*value);
        }
        return shown;
    }

    // On a logarithmic scale, or the background would be all there is to see.
    Histogram histogram() override {
        std::vector<float> counts;
        for (const unsigned count : grid_.census().histogram) counts.push_back(std::log1p(static_cast<float>(count)));
        return {.series = {{{0.55F, 0.6F, 0.7F}, counts}}, .low = facts_.min, .high = facts_.max};
    }

    void exchange_state(StateArchive& archive) override {
        archive.value("camera", camera_);
        if (!camera_.is_sound()) throw InputError("the saved camera is out of range");
        // Paths go on only in a picture of the size that they were traced for.
        Exposure saved = exposure_;
        if (saved.stride != 1) saved = {};
        archive.value("exposure", saved);
        archive.require(saved.paths <= max_paths, "exposure", "it counts too many paths");
        if (saved.paths <= 0 || saved.stride != 1 || saved.size != exposure_.size || sums_.size() == 0) return;
        archive.array("light", sums_, stream_);
        exposure_ = saved;
    }

private:
    float real(std::string_view key) const { return static_cast<float>(settings_.real(key)); }

    void apply(const Settings& settings, bool first) {
        const View view = settings.choice<View>("view");
        const auto changed = [&](const char* key) { return first || settings.value(key) != settings_.value(key); };
        const bool reclassify = first || (view == View::surface) != (mesh_ != nullptr) || changed("transfer") ||
                                changed(view == View::surface ? "threshold" : "density");
        light_is_stale_ |= reclassify || changed("lamp") || changed("floor");

        // First all that can fail.
        std::unique_ptr<Mesh> fresh;
        if (view == View::surface && !mesh_) fresh = std::make_unique<Mesh>(interop_, stream_, grid_.view());
        Mesh* mesh = fresh ? fresh.get() : view == View::surface ? mesh_.get() : nullptr;
        if (mesh != nullptr) mesh->set_threshold(static_cast<float>(settings.real("threshold")));
        try {
            reshape(traced_size(picture_, settings.real("detail")), view);
        } catch (const Error&) {
            if (mesh_) mesh_->set_threshold(real("threshold"));
            throw;
        }

        if (mesh != mesh_.get()) mesh_ = std::move(fresh);
        settings_ = settings;
        view_ = view;
        outputs_ = {image_};
        if (mesh_) std::ranges::copy(mesh_->outputs(), std::back_inserter(outputs_));
        if (!reclassify) return;
        const Transfer transfer = Transfer::parse(settings.text("transfer"));
        mesh_ ? medium_.classify_solid(transfer, real("threshold")) : medium_.classify(transfer, real("density"));
    }

    void reshape(Size size, View view) {
        const std::size_t pixels = view == View::path_trace ? size.area() : 0;
        std::optional<Array<Vec4>> sums;
        if (pixels != sums_.size()) sums.emplace(stream_, pixels);
        if (size != image_.size()) image_.resize(size);
        if (sums) sums_ = std::move(*sums);
        exposure_ = {.size = size};
    }

    Studio studio() const {
        return Studio::around(grid_.view().extent, real("lamp") * pi / 180, settings_.toggle("floor"));
    }

    Shot shot(int stride) const {
        Shot shot = view_ == View::slice
                        ? camera_.slice_shot(picture_, grid_.view(), settings_.choice<int>("axis"), real("slice"))
                        : camera_.shot(picture_);
        shot.voxels_per_step = 1 / real("sampling");
        shot.stride = stride;
        return shot;
    }

    // There is always one path to show; each step adds another.
    void start_exposure(int stride) {
        if (exposure_.paths > 0 && exposure_.stride == stride) return;
        exposure_ = {.size = image_.size(), .stride = stride};
        trace_path();
    }

    void trace_path() {
        add_path(stream_, medium_.view(), studio(), shot(exposure_.stride), settings_.integer("bounces"), seed_,
                 exposure_.paths++, exposure_.size, sums_.data());
    }

    Interop& interop_;
    const Stream& stream_;
    std::uint64_t seed_;
    Size picture_;
    Settings settings_;
    View view_ = View::composite;

    Grid grid_;
    io::Volume::Facts facts_;
    Medium medium_;
    Lighting lighting_;
    bool light_is_stale_ = true;
    Camera camera_;
    Pace pace_;
    int drawn_stride_ = 1;  // of the last frame
    Exposure exposure_;
    Array<Vec4> sums_;  // only while path tracing

    Image<uchar4> image_;
    std::unique_ptr<Mesh> mesh_;  // only in the surface view
    std::vector<Use> outputs_;
};

StartCost start_cost(const Settings& settings, const Document* document, Device device) {
    const auto* file = settings.text("source") == "file" ? dynamic_cast<const VolumeDocument*>(document) : nullptr;
    const std::size_t side = settings.integer("resolution");
    const std::size_t voxels = file != nullptr ? file->volume.levels.size() : side * side * side;
    const std::size_t bytes = 2 * voxels * sizeof(Level);
    const double work = static_cast<double>(voxels) * (file != nullptr ? 0.05 : 1);
    return {seconds_to_clear(device, bytes) + seconds_on(device, 1.5e-7 * work, 1e-10 * work), bytes};
}

}  // namespace
}  // namespace warpglass::volume

namespace warpglass {

SceneInfo volume_scene() {
    return {.name = "volume",
            .title = "Volume",
            .summary = "A voxel volume: sliced, projected, composited, path traced, or turned into a mesh.",
            .controls = "Drag to orbit, right-drag to pan, scroll to zoom.",
            .parameters = volume::parameters(),
            .create = [](const SceneContext& context, const Settings& settings) -> std::unique_ptr<Scene> {
                return std::make_unique<volume::VolumeScene>(context, settings, volume::chosen_file(context, settings));
            },
            .kernel_cases = volume::kernel_cases,
            .reader = volume::file_reader(),
            .start_cost = volume::start_cost};
}

}  // namespace warpglass
