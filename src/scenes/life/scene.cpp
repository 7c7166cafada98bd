#include "scenes/life/scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "compute/late_value.hpp"
#include "kernels/life/edge_watch.hpp"
#include "kernels/life/patterns.hpp"
#include "kernels/life/picture.hpp"
#include "scenes/life/camera.hpp"
#include "scenes/life/kernel_cases.hpp"
#include "scenes/life/parameters.hpp"
#include "scenes/life/pattern_file.hpp"
#include "scenes/run_time.hpp"
#include "views/camera/plane_controller.hpp"

namespace warpglass::life {
namespace {

// Trails take four times the memory of the universe, and most of the time of a generation.
constexpr std::size_t max_cells_with_trails = Size{16384, 16384}.area();

// A view that is not aligned with the tiles takes one more each way.
Size image_size(Size picture) {
    return {picture.width + 1, picture.height + 1};
}

class LifeScene final : public Scene {
public:
    LifeScene(const SceneContext& context, const Settings& settings)
        : stream_(context.stream),
          warn_(context.warn),
          grid_(grid_of(settings)),
          universe_(stream_, grid_.size, grid_.topology == "torus" ? Topology::torus : Topology::plane,
                    parse_rule(settings[keys::rule]), context.progress),
          late_population_(stream_.device()),
          late_sightings_(stream_.device()),
          picture_size_(context.picture),
          picture_(stream_, image_size(picture_size_)),
          image_(context.interop, image_size(picture_size_)) {
        camera_.centre = glm::dvec2(grid_.size.width, grid_.size.height) / 2.0;
        camera_.zoom = zoom_setting_ = settings[keys::zoom];
        if (settings[keys::pattern] == "file") {
            put_file(pattern_file_in(context), context.progress);
        } else {
            put_pattern(universe_, settings[keys::pattern], settings[keys::density], context.seed, context.progress);
        }
        camera_.zoom = std::max(camera_.zoom, Camera::fitting_zoom(grid_.size, picture_size_));
        first_camera_ = camera_;
        if (grid_.topology == "unbounded") edge_.emplace(stream_).look(stream_, universe_.view());
        update(settings);
    }

    void update(const Settings& settings) override {
        if (!settings[keys::trails] || universe_.size().area() > max_cells_with_trails) {
            trails_.reset();
        } else if (!trails_) {
            trails_.emplace(stream_, universe_.view().layout);
            trails_->record(stream_, universe_.view());
        }
        speed_ = settings[keys::speed];
        brush_ = settings[keys::brush];
        if (controller().update(settings)) {
            take_camera();
            if (settings[warpglass::keys::camera] == "auto") camera_ = first_camera_;
        }
        const double zoom = settings[keys::zoom];
        if (std::exchange(zoom_setting_, zoom) != zoom) camera_.zoom = zoom;
    }

    void report(ParameterReport& report) const override {
        plane_.report(report);
        report.value(keys::zoom, camera_.zoom);
    }

    void resize(Size picture) override {
        Picture resized(stream_, image_size(picture));
        image_.resize(image_size(picture));
        picture_ = std::move(resized);
        picture_size_ = picture;
    }

    void pointer(const Pointer& pointer) override {
        constexpr Tools tools{.has_primary = true, .has_alternate = true};
        if (controller().steer(pointer, tools)) take_camera();
        if (const Drag drag = drag_of(pointer, tools); drag == Drag::primary_tool || drag == Drag::alternate_tool) {
            const glm::vec2 start = pointer.pressed ? pointer.position : pointer.position - pointer.motion;
            const bool drew = universe_.draw({.from = camera_.cell_at(start, pointer.picture),
                                              .to = camera_.cell_at(pointer.position, pointer.picture),
                                              .radius = static_cast<float>(std::max(brush_ / camera_.zoom, 1.0) / 2),
                                              .alive = !pointer.shift});
            if (drew) ++edits_;
            if (edge_) edge_->look(stream_, universe_.view());
        }
    }

    std::uint64_t edits() const override { return edits_; }

    int steps_per_frame() const override { return speed_; }

    // The trails see every generation that they would remember. The earlier ones run at full speed.
    void step(int count) override {
        const int watched = trails_ ? std::min(count, Trails::memory) : 0;
        advance(count - watched);
        for (int i = 0; i < watched; ++i) {
            advance(1);
            trails_->record(stream_, universe_.view());
        }
    }

    std::span<const Use> outputs() override { return {&output_, 1}; }

    void write(const Frame& frame) override {
        picture_.paint(stream_, universe_.view(), trails_ ? &*trails_ : nullptr, camera_.frame(picture_size_).tiles,
                       frame[image_]);
    }

    void draw(const Canvas& canvas) override {
        const Framing framing = camera_.frame(picture_size_);
        // Cells this large are shapes to be told apart, which a linear filter would run together.
        constexpr double min_zoom_with_gaps = 6;
        const bool has_gaps = camera_.zoom >= min_zoom_with_gaps;
        canvas.painter.draw(image_, has_gaps ? Filter::nearest : canvas.filter, framing.region);
        if (has_gaps) draw_gaps(framing.region);
    }

    std::vector<Stat> stats() override {
        if (edge_) note_sightings(edge_->sightings().download(stream_).front());
        return stats_with(universe_.population());
    }

    std::vector<Stat> readout() override {
        if (late_population_.idle()) late_population_.request(stream_, universe_.count_population());
        if (edge_ && late_sightings_.idle()) late_sightings_.request(stream_, edge_->sightings().data());
        note_sightings(late_sightings_.latest().value_or(0));
        return stats_with(late_population_.latest().value_or(0));
    }

    void exchange_state(StateArchive& archive) override {
        archive.array("cells", universe_.words(), stream_);
        if (archive.is_loading()) require_valid_ages(archive);
        if (trails_) archive.array("trails", trails_->words(), stream_);
        archive.value("generation", generation_);
        archive.require(generation_ >= 0 && generation_ <= 2 * io::Pattern::max_number, "generation",
                        "it is out of range");
        archive.value("camera", camera_);
        archive.require(camera_.is_sound(grid_.size), "camera", "its place or zoom is out of range");
        if (edge_) archive.array("edge_sightings", edge_->sightings(), stream_);
    }

    std::string export_as(std::string_view /*extension*/, Progress& progress) override {
        return to_rle(universe_, grid_, generation_, progress);
    }

private:
    // The camera keeps its pixels to a cell when the picture changes size, so the controller starts from it each time.
    PlaneController& controller() {
        plane_.set_layout({.content = {grid_.size.width, grid_.size.height},
                           .viewport = Rect::of(picture_size_),
                           .max_zoom = Camera::max_zoom,
                           .min_magnification = 0.5});
        plane_.look_at(camera_.centre, camera_.zoom);
        return plane_;
    }

    // A whole number of pixels to a cell stays whole, whatever the controller's rounding.
    void take_camera() {
        const double zoom = plane_.zoom(), whole = std::round(zoom);
        camera_ = {plane_.middle(),
                   std::clamp(std::abs(zoom - whole) < 1e-9 ? whole : zoom, Camera::min_zoom, Camera::max_zoom)};
    }

    // An age picks a colour, and a letter in an RLE file. The planes are compared 32 cells at a time.
    void require_valid_ages(StateArchive& archive) const {
        const Ageing ageing(universe_.rule());
        if (ageing.planes == 0) return;
        const std::vector<std::byte>& bytes = archive.block("cells");
        const std::size_t plane_words = universe_.view().layout.plane_words();
        for_each_index(archive.progress(), plane_words, [&](std::size_t index) {
            Word too_old = 0;
            for (int bit = 0; bit < ageing.planes; ++bit) {
                Word ages = 0;
                std::memcpy(&ages, &bytes[((bit + 1) * plane_words + index) * sizeof ages], sizeof ages);
                too_old = (ageing.last_age >> bit & 1) != 0 ? ages & too_old : ages | too_old;
            }
            if (too_old != 0) archive.require(false, "cells", "a cell has a state that the rule lacks");
        });
    }

    void put_file(const PatternFile& file, Progress& progress) {
        const int2 corner = file.put(universe_, grid_, progress);
        generation_ = file.pattern.generation;
        if (file.keeps_zoom) {
            const Size box = file.pattern.size;
            camera_.centre = glm::dvec2(corner.x + box.width / 2.0, corner.y + box.height / 2.0);
        } else if (grid_.topology != "unbounded" && Camera::fitting_zoom(grid_.size, picture_size_) >= 1) {
            camera_.zoom = Camera::fitting_zoom(grid_.size, picture_size_);
        } else {
            camera_.look_at(corner, file.pattern.size, picture_size_);
        }
    }

    // The edge is looked at in the same generations however the steps are split.
    void advance(int count) {
        while (count > 0) {
            const int to_look = EdgeWatch::reach - static_cast<int>(generation_ % EdgeWatch::reach);
            const int made = edge_ ? std::min(count, to_look) : count;
            universe_.advance(made);
            if (edge_ && made == to_look) edge_->look(stream_, universe_.view());
            generation_ += made;
            count -= made;
        }
    }

    void note_sightings(std::uint64_t sightings) {
        if (sightings == 0 || std::exchange(reached_edge_, true)) return;
        warn_(
            fmt::format("live cells have reached the edge of the {}x{} grid, so the pattern may differ from one on an "
                        "unbounded plane: set a larger width and height",
                        grid_.size.width, grid_.size.height));
    }

    // Multiplies the picture by a mask that rounds each cell off.
    void draw_gaps(const ImageRegion& region) const {
        gaps_.set("origin", region.origin);
        gaps_.set("extent", region.extent);
        gaps_.set("zoom", static_cast<float>(camera_.zoom));
        glEnable(GL_BLEND);
        glBlendFuncSeparate(GL_ZERO, GL_SRC_COLOR, GL_ZERO, GL_ONE);
        gaps_.draw();
        glDisable(GL_BLEND);
    }

    std::vector<Stat> stats_with(std::uint64_t population) const {
        std::vector<Stat> stats{{"generation", "Generation", generation_},
                                {"population", "Population", static_cast<std::int64_t>(population)},
                                {"width", "Width", std::int64_t{universe_.size().width}},
                                {"height", "Height", std::int64_t{universe_.size().height}},
                                {"rule", "Rule", to_string(universe_.rule())},
                                {"topology", "Topology", grid_.topology}};
        if (edge_) stats.push_back({"reached_edge", "Reached the edge", reached_edge_});
        return stats;
    }

    const Stream& stream_;
    std::function<void(const std::string&)> warn_;
    Grid grid_;
    Universe universe_;
    std::optional<Trails> trails_;
    std::int64_t generation_ = 0;
    LateValue<std::uint64_t> late_population_;

    std::optional<EdgeWatch> edge_;
    LateValue<std::uint64_t> late_sightings_;
    bool reached_edge_ = false;

    std::uint64_t edits_ = 0;
    int speed_ = 1;
    int brush_ = 1;
    double zoom_setting_ = 0;
    Camera camera_;
    Camera first_camera_;
    PlaneController plane_;

    Size picture_size_;
    Picture picture_;
    Image<uchar4> image_;
    Use output_{image_};
    ScreenPass gaps_{"life/gaps.frag"};
};

StartCost start_cost(const Settings& settings, const Document* /*document*/, Device device) {
    const Size size = grid_of(settings).size;
    const std::size_t words = Layout(size.width, size.height).plane_words();
    const int planes = 1 + Ageing(parse_rule(settings[keys::rule])).planes;
    const bool has_trails = settings[keys::trails] && size.area() <= max_cells_with_trails;
    const std::size_t bytes = words * sizeof(Word) * (2 * planes + (has_trails ? Trails::heat_planes + 2 : 0));
    const auto work = static_cast<double>(words) * (planes + (settings[keys::pattern] == "random" ? 16 : 0));
    return {seconds_to_clear(device, bytes) + seconds_on(device, 2e-9 * work, 3e-12 * work), bytes};
}

}  // namespace
}  // namespace warpglass::life

namespace warpglass {

SceneInfo life_scene() {
    return {.name = "life",
            .title = "Life",
            .summary = "Conway's Game of Life and its relatives, one bit to a cell.",
            .controls = "Drag to draw, Shift+drag to erase, right-drag to pan, scroll to zoom.",
            .parameters = life::parameters(),
            .create = [](const SceneContext& context, const Settings& settings) -> std::unique_ptr<Scene> {
                return std::make_unique<life::LifeScene>(context, settings);
            },
            .kernel_cases = life::kernel_cases,
            .reader = life::pattern_reader(),
            .exports = {{".rle", "RLE pattern"}},
            .start_cost = life::start_cost,
            .is_simulation = true};
}

}  // namespace warpglass
