#include "scenes/nbody/scene.hpp"

#include <cmath>
#include <glm/common.hpp>

#include "compute/late_value.hpp"
#include "core/bounds.hpp"
#include "scenes/nbody/kernel_cases.hpp"
#include "scenes/nbody/parameters.hpp"
#include "scenes/nbody/renderer.hpp"
#include "scenes/nbody/start.hpp"
#include "scenes/nbody/start_cost.hpp"
#include "views/camera/orbit_controller.hpp"

namespace warpglass::nbody {
namespace {

class GravityScene final : public Scene {
public:
    GravityScene(const SceneContext& context, const Settings& settings, Start start, Progress&& first_forces,
                 Progress&& first_energy)
        : context_{static_cast<const ViewContext&>(context), context.document},
          bodies_(start.model.bodies.size()),
          staging_(start.staging),
          file_(start.file),
          units_(start.units),
          g_(start.g),
          gravity_(gravity_of(settings, units_)),
          simulation_(Simulation::create(context.stream, start.model.bodies, settings[keys::precision], gravity_,
                                         first_forces)),
          total_mass_(file_ != nullptr ? file_->total_mass() : simulation_->total_mass()),
          trails_(context.stream, *simulation_, bodies_),
          appearances_(trails_.extend(std::move(start.model.appearances))),
          orbit_(staging_.camera, {.min_distance = staging_.nearest, .max_distance = 1000, .reach = 1e27F}) {
        restart_drift(first_energy);
        update(settings);
    }

    void update(const Settings& settings) override {
        const std::string choice = settings[keys::renderer];
        const bool splats = choice == "splat" || (choice == "auto" && bodies_ > 500000);
        std::unique_ptr<Renderer> renderer;
        if (!renderer_ || splats != splats_)
            renderer = (splats ? make_splat_renderer : make_star_renderer)(context_, appearances_);
        const Gravity gravity = gravity_of(settings, units_);
        simulation_->set_gravity(gravity);

        if (renderer) renderer_ = std::move(renderer);
        splats_ = splats;
        dt_ = settings[keys::dt] / units_.time;
        exposure_ = settings[keys::exposure];
        orbit_.update(settings);
        // Another softening is another potential, so the old energy says nothing about drift.
        if (std::exchange(gravity_, gravity).softening != gravity.softening) restart_drift(unwatched());
    }

    void resize(Size picture) override {
        renderer_->resize(picture);
        context_.picture = picture;
    }

    void report(ParameterReport& report) const override { orbit_.report(report); }
    void pointer(const Pointer& pointer) override { orbit_.steer(pointer); }

    int steps_per_frame() const override { return staging_.steps_per_frame; }

    void step(int count) override {
        orbit_.advance(count, steps_per_frame());
        for (int i = 0; i < count; ++i, ++steps_since_energy_) {
            trails_.record();
            simulation_->step(dt_);
        }
    }

    std::span<const Use> outputs() override { return renderer_->outputs(); }
    void write(const Frame& frame) override { renderer_->write(frame, trails_, view()); }

    void draw(const Canvas& canvas) override {
        renderer_->draw(canvas, view());
        draw_sky(canvas.target.size());
    }

    std::vector<Stat> stats() override { return stats_with(simulation_->energy().total()); }

    std::vector<Stat> readout() override {
        // A sum of the energy costs about a step, so it is taken seldom, and only while someone is looking.
        constexpr int steps_between_energies = 30;
        if (steps_since_energy_ >= steps_between_energies && late_energy_->idle()) {
            late_energy_->request(context_.stream, simulation_->queue_energy());
            steps_since_energy_ = 0;
        }
        const std::optional<Energy>& latest = late_energy_->latest();
        return stats_with(latest ? latest->total() : exact_energy_);
    }

    void exchange_state(StateArchive& archive) override {
        Snapshot snapshot = archive.is_loading() ? Snapshot{} : simulation_->snapshot(archive.progress());
        archive.vector("bodies", snapshot.bodies);
        archive.vector("accelerations", snapshot.accelerations);
        archive.value("time", snapshot.time);
        archive.require_each<double>(
            "accelerations", [](double value) { return are_bounded({value}, 1e300); }, "a value is not finite");
        archive.require(is_within(snapshot.time, 0, 1e30), "time", "it is out of range");
        if (archive.is_loading()) {
            simulation_->restore(snapshot, archive.progress());
            restart_drift(archive.progress());
        }
        archive.value("first_energy", first_energy_);
        orbit_.exchange_state(archive);
        trails_.exchange_state(archive);
    }

    std::string export_as(std::string_view extension, Progress& progress) override {
        const Constants now = constants();
        Progress gathering = progress.part(0, 0.2F);
        Progress writing = progress.part(0.2F, 1);
        std::string contents = write_bodies(extension, table(gathering), now, writing);
        // Unchanged bodies get the same step and softening again, and a table has its units.
        const bool reopens_alike = file_ != nullptr && simulation_->time() == 0 &&
                                   file_->suggests(now.dt, now.softening) && (extension == ".csv" || g_ == 1);
        if (const std::string notice = reopening_notice(extension, now); !reopens_alike && !notice.empty())
            context_.warn(notice);
        return contents;
    }

private:
    double time() const { return (file_ != nullptr ? file_->bodies.time : 0) + simulation_->time() * units_.time; }

    Constants constants() const { return {g_, dt_ * units_.time, gravity_.softening * units_.length}; }

    // What has not changed since a file was read keeps all the digits that it had there.
    io::Bodies table(Progress& progress) const {
        io::Bodies table{{}, time()};
        if (file_ != nullptr) table = {{}, time(), file_->bodies.gas, file_->bodies.stars, file_->bodies.units};
        const bool has_moved = file_ == nullptr || simulation_->time() != 0;
        Progress downloading = progress.part(0, 0.5F);
        const Snapshot snapshot = has_moved ? simulation_->snapshot(downloading) : Snapshot{};
        Progress converting = progress.part(0.5F, 1);
        table.values.reserve(7 * bodies_);
        for_each_index(converting, bodies_, [&](std::size_t index) {
            std::array<double, 7> row{};
            if (has_moved) row = units_.row_of(snapshot.bodies[index], g_);
            if (file_ != nullptr)
                std::copy_n(file_->bodies.row(index).begin(), has_moved ? 1 : row.size(), row.begin());
            table.values.insert(table.values.end(), row.begin(), row.end());
        });
        return table;
    }

    // The camera draws back as the tidal tails grow, and exposes for longer as they thin out.
    View view() const {
        View view{orbit_.camera(), exposure_};
        const float wider =
            1 + staging_.pull_back * glm::smoothstep(3.0F, 24.0F, static_cast<float>(simulation_->time()));
        view.camera.distance *= wider;
        view.exposure *= wider * wider;
        view.camera.target += staging_.drift * static_cast<float>(simulation_->time());
        return view;
    }

    void restart_drift(Progress& progress) {
        first_energy_ = exact_energy_ = simulation_->energy(progress).total();
        late_energy_.emplace(context_.stream.device());
    }

    std::vector<Stat> stats_with(double energy) const {
        const bool tree = simulation_->method() == Method::tree;
        const Constants now = constants();
        const double drift = first_energy_ == 0 ? 0 : (energy - first_energy_) / std::abs(first_energy_);
        return {{"bodies", "Bodies", static_cast<std::int64_t>(bodies_)},
                {"solver", "Solver", std::string(tree ? "tree" : "direct")},
                {"total_mass", "Total mass", total_mass_},
                {"time", "Time", time()},
                {"energy", "Energy", energy * units_.mass(g_) * units_.speed() * units_.speed()},
                {"energy_drift", "Energy drift", drift},
                {"G", "G", now.g},
                {"dt", "Time step", now.dt},
                {"softening", "Softening", now.softening}};
    }

    // Far stars with no mass, which give the eye something fixed while the camera turns.
    void draw_sky(Size picture) const {
        constexpr GLsizei stars = 16000;
        View{orbit_.camera(), exposure_}.begin_points(sky_, picture, picture, GL_ONE_MINUS_SRC_COLOR);
        glBindVertexArray(no_vertices_.name());
        glDrawArrays(GL_POINTS, 0, stars);
        glDisable(GL_BLEND);
    }

    SceneContext context_;
    std::size_t bodies_;
    Staging staging_;
    const BodyFile* file_;  // The context keeps it alive.
    Units units_;
    double g_;
    Gravity gravity_;
    double dt_ = 0;
    std::unique_ptr<Simulation> simulation_;
    double total_mass_;

    double first_energy_ = 0;
    double exact_energy_ = 0;  // shown until a late one arrives
    std::optional<LateValue<Energy>> late_energy_;
    std::int64_t steps_since_energy_ = 0;

    Trails trails_;
    std::vector<Appearance> appearances_;
    OrbitController orbit_;
    float exposure_ = 1;
    bool splats_ = false;
    std::unique_ptr<Renderer> renderer_;
    Shader sky_{"nbody/sky.vert", "nbody/star.frag"};
    gl::VertexArray no_vertices_ = gl::make_vertex_array();
};

std::unique_ptr<Scene> create(const SceneContext& context, const Settings& settings) {
    // The host makes the model, which is nearly all of the wait when a GPU sums the forces.
    const float modelled = context.stream.is_cuda() ? 0.8F : 0.1F;
    const float solved = modelled + 0.6F * (1 - modelled);
    Progress modelling = context.progress.part(0, modelled);
    return std::make_unique<GravityScene>(context, settings, start_of(context, settings, modelling),
                                          context.progress.part(modelled, solved), context.progress.part(solved, 1));
}

}  // namespace

SceneInfo nbody_scene() {
    return {.name = "nbody",
            .title = "Gravity",
            .summary = "Galaxies and star clusters that move under the pull of all their own bodies.",
            .controls = "Drag to orbit, right-drag to pan, scroll to zoom.",
            .parameters = parameters(),
            .create = create,
            .kernel_cases = kernel_cases,
            .reader = body_reader(),
            .exports = body_exports(),
            .start_cost = start_cost,
            .is_simulation = true};
}

}  // namespace warpglass::nbody
