#include "scenes/life/scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/common.hpp>
#include <optional>

#include "compute/late_value.hpp"
#include "kernels/life/patterns.hpp"
#include "kernels/life/picture.hpp"
#include "scenes/life/camera.hpp"
#include "scenes/life/cell_editor.hpp"
#include "scenes/life/kernel_cases.hpp"
#include "scenes/life/parameters.hpp"
#include "scenes/life/pattern_file.hpp"
#include "scenes/run_time.hpp"
#include "views/camera/plane_controller.hpp"

namespace warpglass::life {
namespace {

// From here up, cells are shapes to be told apart and edited one by one.
constexpr double editing_zoom = 6;

// A view that is not aligned with the tiles takes one more each way.
Size image_size(Size picture) {
    return {picture.width + 1, picture.height + 1};
}

class LifeScene final : public Scene {
public:
    LifeScene(const SceneContext& context, const Settings& settings)
        : stream_(context.stream),
          is_interactive_(context.is_interactive),
          world_(stream_, shape_of(settings), context.warn, context.progress),
          editor_(context, world_, [this] { fit(); }),
          late_population_(stream_.device()),
          shown_population_(stream_.device()),
          picture_size_(context.picture),
          picture_(stream_, image_size(picture_size_)),
          image_(context.interop, image_size(picture_size_)) {
        camera_.centre = glm::dvec2(size().width, size().height) / 2.0;
        camera_.zoom = zoom_setting_ = settings[keys::zoom];
        // The universe may since have been made too small for the pattern that it started with.
        if (context.state == nullptr || !World::is_whole(*context.state)) put_start(context, settings);
        camera_.zoom = std::max(camera_.zoom, Camera::fitting_zoom(size(), picture_size_));
        first_camera_ = camera_;
        world_.on_shift = [this](int2 by) { follow(by); };
        update(settings);
        editor_.restart_history();
    }

    void update(const Settings& settings) override {
        editor_.change_shape(shape_of(settings));
        world_.show_trails(settings[keys::trails]);
        world_.limit_growth(settings[keys::grows_to]);
        speed_ = settings[keys::speed];
        rate_ = settings[keys::rate];
        brush_ = settings[keys::brush];
        if (controller().update(settings)) {
            take_camera();
            if (settings[warpglass::keys::camera] == "auto") camera_ = first_camera_;
            keeps_fit_ = settings[warpglass::keys::camera] == "fit";
            if (keeps_fit_) fit();
        }
        const double zoom = settings[keys::zoom];
        if (std::exchange(zoom_setting_, zoom) != zoom) {
            camera_.zoom = zoom;
            keeps_fit_ = false;
        }
    }

    void report(ParameterReport& report) const override {
        const UniverseShape& shape = world_.facts().shape;
        plane_.report(report);
        report.value(keys::zoom, camera_.zoom);
        report.value(keys::width, std::int64_t{size().width});
        report.value(keys::height, std::int64_t{size().height});
        report.value(keys::topology, shape.topology);
        report.hide(keys::grows_to, !shape.is_unbounded());
    }

    void resize(Size picture) override {
        Picture resized(stream_, image_size(picture));
        image_.resize(image_size(picture));
        picture_ = std::move(resized);
        picture_size_ = picture;
    }

    void pointer(const Pointer& pointer) override {
        const bool has_tool = editor_.tool != Editor::Tool::pan || editor_.floating();
        const Tools tools{.has_primary = has_tool, .has_alternate = has_tool};
        if (controller().steer(pointer, tools)) {
            take_camera();
            keeps_fit_ = false;
        }
        hover_ = pointer.is_inside ? std::optional(pointer.position) : std::nullopt;
        const Drag drag = drag_of(pointer, tools);
        const bool uses_tool = drag == Drag::primary_tool || drag == Drag::alternate_tool;
        if (uses_tool && (pointer.pressed || !editor_.is_dragging())) {
            const glm::vec2 start = pointer.pressed ? pointer.position : pointer.position - pointer.motion;
            editor_.press(camera_.cell_at(start, pointer.picture), pointer.shift, brush_ / camera_.zoom);
        }
        if (!uses_tool) editor_.release();
        if (hover_) editor_.move(camera_.cell_at(*hover_, pointer.picture));
    }

    std::string controls() const override {
        if (editor_.floating() && editor_.floating()->is_paste)
            return "Click to put the pattern down. Comma and full stop turn it, X and Y flip it, and Esc gives up.";
        if (editor_.tool == Editor::Tool::select)
            return "Drag to select, and drag the selection to move it. Right-drag to pan, scroll to zoom.";
        return editor_.tool == Editor::Tool::pan ? "Drag to pan, scroll to zoom." : "";
    }

    Editor* editor() override { return &editor_; }
    std::uint64_t edits() const override { return editor_.edits(); }
    int steps_per_frame() const override { return speed_; }
    double slow_motion() const override { return speed_ == 1 ? rate_ / 60.0 : 1; }

    void step(int count) override {
        editor_.run(count);
        shown_population_.add_steps(count);
        // In a larger universe, counting would slow each frame.
        if (is_interactive_ && size().area() <= World::max_cells_with_trails) ask_population();
        if (keeps_fit_) keep_fit();
    }

    std::span<const Use> outputs() override { return {&output_, 1}; }

    void write(const Frame& frame) override {
        const World::Facts& facts = world_.facts();
        const std::optional<CellEditor::Floating>& floating = editor_.floating();
        const Subject subject{
            .cells = world_.cells().view(),
            .states = facts.shape.rule.states,
            .trails = world_.trails(),
            .shows_edge = world_.has_edge(),
            .closeness = static_cast<float>(std::clamp(2 * camera_.zoom / editing_zoom - 1, 0.0, 1.0)),
            .floating = floating ? floating->cells.view() : PlanesView{{1, 1}, 0, nullptr},
            .floating_corner = floating ? floating->corner : int2{}};
        picture_.paint(stream_, subject, camera_.frame(picture_size_).tiles, frame[image_]);
    }

    void draw(const Canvas& canvas) override {
        const Framing framing = camera_.frame(picture_size_);
        // A linear filter would blur cells that are two pixels wide or more.
        canvas.painter.draw(image_, camera_.zoom >= 2 ? Filter::nearest : canvas.filter, framing.region);
        if (camera_.zoom >= editing_zoom) draw_gaps(framing.region);
        mark(canvas.overlay, editor_.selection(), {0.27F, 0.84F, 0.71F});
        if (editor_.floating()) mark(canvas.overlay, editor_.floating()->box(), {0.35F, 0.95F, 0.6F});
    }

    std::vector<Stat> stats() override { return stats_with(world_.survey().population(world_.cells().view())); }

    std::vector<Stat> readout() override {
        const std::uint64_t* counted = ask_population();
        if (shown_population_.idle())
            shown_population_.request(stream_,
                                      counted != nullptr ? counted : world_.survey().count(world_.cells().view()));
        const std::uint64_t population = shown_population_.latest().value_or(0);
        return stats_with(population, shown_population_.age());
    }

    std::vector<Stat> probe() override {
        if (!hover_) return {};
        const int2 cell = camera_.cell_at(*hover_, picture_size_);
        const io::Place origin = world_.facts().origin;
        std::vector<Stat> lines{{"cell", "x, y", fmt::format("{}, {}", origin.x + cell.x, origin.y + cell.y)}};
        if (const Box box = editor_.selection(); !box.is_empty())
            lines.push_back({"selection", "Selection", fmt::format("{}x{}", box.size.width, box.size.height)});
        return lines;
    }

    void exchange_state(StateArchive& archive) override {
        world_.exchange_state(archive);
        archive.value("camera", camera_);
        archive.require(camera_.is_sound(), "camera", "its place or zoom is out of range");
        if (!archive.is_loading()) return;
        first_camera_.centre = glm::dvec2(size().width, size().height) / 2.0;
        editor_.restart_history();
    }

    std::string export_as(std::string_view /*extension*/, Progress& progress) override {
        return to_rle(world_, progress);
    }

private:
    Size size() const { return world_.cells().size(); }

    // The camera keeps its pixels to a cell when the picture changes size, so the controller starts from it each time.
    PlaneController& controller() {
        const io::Place origin = world_.facts().origin;
        plane_.set_layout(
            {.content = {size().width, size().height},
             .viewport = Rect::of(picture_size_),
             .max_zoom = Camera::max_zoom,
             .min_magnification = world_.facts().shape.is_unbounded() ? PlaneCamera::min_magnification : 0.5,
             .pose_origin = {origin.x, origin.y},
             .is_endless = world_.facts().shape.is_unbounded()});
        plane_.look_at(camera_.centre, camera_.zoom);
        return plane_;
    }

    // A whole number of pixels to a cell stays whole, whatever the controller's rounding.
    void take_camera() {
        const double zoom = plane_.zoom(), whole = std::round(zoom);
        camera_ = {within_reach(plane_.middle()),
                   std::clamp(std::abs(zoom - whole) < 1e-9 ? whole : zoom, Camera::min_zoom, Camera::max_zoom)};
    }

    glm::dvec2 within_reach(glm::dvec2 place) const {
        if (world_.facts().shape.is_unbounded()) return glm::clamp(place, -Camera::reach, Camera::reach);
        return glm::clamp(place, glm::dvec2(0), glm::dvec2(size().width, size().height));
    }

    void follow(int2 by) {
        for (Camera* camera : {&camera_, &first_camera_})
            camera->centre = within_reach(camera->centre + glm::dvec2(by.x, by.y));
        editor_.follow(by);
        if (keeps_fit_) keep_fit();
    }

    void fit() {
        if (const Box box = world_.bounds(); !box.is_empty()) camera_.look_at(box, picture_size_);
    }

    // A watcher would rather not see the view move at every step.
    void keep_fit() {
        const Box box = world_.bounds();
        if (box.is_empty()) return;
        const Rect area = camera_.area_of(box, picture_size_), picture = Rect::of(picture_size_);
        Camera fitted;
        fitted.look_at(box, picture_size_);
        const bool shows_all = picture.contains({area.left, area.top}) && picture.contains({area.right, area.bottom});
        if (!is_interactive_ || !shows_all || fitted.zoom > 2 * camera_.zoom) camera_ = fitted;
    }

    void put_start(const SceneContext& context, const Settings& settings) {
        if (settings[keys::pattern] != "file")
            return put_pattern(world_.edit(), settings[keys::pattern], settings[keys::density], context.seed,
                               context.progress);
        const PatternFile& file = pattern_file_in(context);
        camera_.look_at(file.put(world_, context.progress), picture_size_);
        if (file.keeps_zoom) {
            camera_.zoom = zoom_setting_;
        } else if (!world_.facts().shape.is_unbounded() && Camera::fitting_zoom(size(), picture_size_) >= 1) {
            camera_ = {glm::dvec2(size().width, size().height) / 2.0, Camera::fitting_zoom(size(), picture_size_)};
        }
    }

    // Returns the count on the device, or null if an earlier one is still under way.
    const std::uint64_t* ask_population() {
        if (!late_population_.idle()) return nullptr;
        if (late_population_.latest()) editor_.note_population(counted_generation_, *late_population_.latest());
        const std::uint64_t* counted = world_.survey().count(world_.cells().view());
        late_population_.request(stream_, counted);
        counted_generation_ = world_.facts().generation;
        return counted;
    }

    void mark(Overlay& overlay, Box box, glm::vec3 colour) const {
        if (box.is_empty()) return;
        const Rect area = camera_.area_of(box, picture_size_);
        overlay.fill(area, {colour, 0.12F});
        overlay.outline(area, {colour, 0.9F});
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

    std::vector<Stat> stats_with(std::uint64_t population, Stat::Age age = 0) const {
        const World::Facts& facts = world_.facts();
        std::vector<Stat> stats{{"generation", "Generation", facts.generation},
                                {"population", "Population", static_cast<std::int64_t>(population), "", age},
                                {"width", "Width", std::int64_t{size().width}},
                                {"height", "Height", std::int64_t{size().height}},
                                {"rule", "Rule", to_string(facts.shape.rule)},
                                {"topology", "Topology", facts.shape.topology}};
        if (facts.shape.is_unbounded()) stats.push_back({"reached_edge", "Reached the edge", facts.reached_edge});
        return stats;
    }

    const Stream& stream_;
    bool is_interactive_;
    World world_;
    CellEditor editor_;
    LateValue<std::uint64_t> late_population_;
    // Only a readout asks for this one, so that it belongs to a step whose figures are kept.
    LateValue<std::uint64_t> shown_population_;
    std::int64_t counted_generation_ = 0;

    int speed_ = 1;
    int rate_ = 60;
    int brush_ = 1;
    double zoom_setting_ = 0;
    Camera camera_;
    Camera first_camera_;
    bool keeps_fit_ = false;
    PlaneController plane_;
    std::optional<glm::vec2> hover_;

    Size picture_size_;
    Picture picture_;
    Image<uchar4> image_;
    Use output_{image_};
    ScreenPass gaps_{"life/gaps.frag"};
};

StartCost start_cost(const Settings& settings, const Document* /*document*/, Device device) {
    const UniverseShape shape = shape_of(settings);
    const std::size_t words = layout_for(shape.size, shape.rule).plane_words();
    const int planes = 1 + Ageing(shape.rule.states).planes;
    const bool has_trails = settings[keys::trails] && shape.size.area() <= World::max_cells_with_trails;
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
            .controls = "Drag to draw, Shift+drag to erase, right-drag to pan, scroll to zoom. S selects.",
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
