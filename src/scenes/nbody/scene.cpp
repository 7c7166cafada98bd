#include "scenes/nbody/scene.hpp"

#include <cmath>
#include <glm/common.hpp>
#include <set>

#include "compute/late_value.hpp"
#include "core/bounds.hpp"
#include "kernels/nbody/limits.hpp"
#include "scenes/nbody/kernel_cases.hpp"
#include "scenes/nbody/parameters.hpp"
#include "scenes/nbody/plain_look.hpp"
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
        const bool splats = choice == "splat" || (choice == "auto" && bodies_ > 500000), is_plain = choice == "plain";
        std::unique_ptr<Renderer> renderer;
        std::unique_ptr<PlainLook> plain;
        if (is_plain && !plain_) plain = std::make_unique<PlainLook>(context_, *simulation_, bodies_, units_);
        if (is_plain) (plain ? plain : plain_)->update(settings, file_);
        if (!is_plain && (!renderer_ || splats != splats_))
            renderer = (splats ? make_splat_renderer : make_star_renderer)(context_, appearances_);
        const Gravity gravity = gravity_of(settings, units_);
        simulation_->set_gravity(gravity);
        if (settings[keys::precision] == Precision::float64 && gravity.method == Method::automatic &&
            simulation_->method() == Method::tree) {
            const char* notice =
                "with this many bodies solver=auto takes the tree, which sums in float: set solver=direct for forces "
                "in double";
            if (told_.insert(notice).second) context_.warn(notice);
        }

        if (renderer || plain) {
            renderer_ = std::move(renderer);
            plain_ = std::move(plain);
        }
        splats_ = splats;
        steps_per_frame_ =
            settings[keys::steps_per_frame] > 0 ? settings[keys::steps_per_frame] : staging_.steps_per_frame;
        dt_ = settings[keys::dt] / units_.time;
        exposure_ = settings[keys::exposure];
        orbit_.update(settings);
        // Another softening is another potential, so the old energy says nothing about drift.
        if (std::exchange(gravity_, gravity).softening != gravity.softening) restart_drift(unwatched());
    }

    void resize(Size picture) override {
        plain_ ? plain_->view().resize(picture) : renderer_->resize(picture);
        context_.picture = picture;
    }

    void report(ParameterReport& report) const override { plain_ ? plain_->report(report) : orbit_.report(report); }
    void pointer(const Pointer& pointer) override {
        plain_ ? plain_->view().pointer(pointer) : void(orbit_.steer(pointer));
    }

    int steps_per_frame() const override { return steps_per_frame_; }

    void step(int count) override {
        late_energy_->add_steps(count);
        orbit_.advance(count, steps_per_frame());
        for (int i = 0; i < count; ++i, ++steps_since_energy_) {
            trails_.record();
            simulation_->step(dt_);
        }
        if (!plain_) return;
        // The view's camera turns by whole frames.
        steps_in_frame_ += count;
        plain_->view().step(static_cast<int>(steps_in_frame_ / steps_per_frame_));
        steps_in_frame_ %= steps_per_frame_;
        plain_->refresh();
    }

    bool take_document(const std::shared_ptr<const Document>& next, const Settings& settings) override {
        const auto& file = static_cast<const BodyFile&>(*next);
        const auto format_of = [](const BodyFile& each) {
            return std::tuple(each.bodies.count(), each.bodies.gas, each.bodies.stars, each.parameters,
                              each.assignments);
        };
        if (file_ == nullptr || format_of(file) != format_of(*file_)) return false;
        const std::vector<Body> bodies = file.scaled(g_);
        require_in_range(bodies, unwatched());
        if (plain_) plain_->update(settings, &file, true);
        trails_.record();
        simulation_->restart(bodies);
        context_.document = next;
        file_ = &file;
        total_mass_ = file.total_mass();
        restart_drift(unwatched());
        if (plain_) plain_->refresh();
        return true;
    }

    std::span<const Use> outputs() override { return plain_ ? plain_->view().outputs() : renderer_->outputs(); }
    void write(const Frame& frame) override {
        plain_ ? plain_->view().write(frame) : renderer_->write(frame, trails_, view());
    }

    void draw(const Canvas& canvas) override {
        if (plain_) return plain_->view().draw(canvas);
        renderer_->draw(canvas, view());
        draw_sky(canvas.target.size());
    }

    Histogram histogram() override { return plain_ ? plain_->view().histogram() : Histogram{}; }
    std::vector<Stat> probe() override { return plain_ ? plain_->view().probe() : std::vector<Stat>{}; }
    std::vector<Stat> stats() override { return stats_with(simulation_->energy()); }

    std::vector<Stat> readout() override {
        // A sum of the energy costs about a step, so it is taken seldom, and only while someone is looking.
        constexpr int steps_between_energies = 30;
        const bool has_stopped =
            steps_since_energy_ > 0 && std::exchange(steps_at_readout_, steps_since_energy_) == steps_since_energy_;
        if ((steps_since_energy_ >= steps_between_energies || has_stopped) && late_energy_->idle()) {
            late_energy_->request(context_.stream, simulation_->queue_energy());
            steps_since_energy_ = steps_at_readout_ = 0;
        }
        const std::optional<Energy>& latest = late_energy_->latest();
        return stats_with(latest.value_or(exact_energy_), late_energy_->age().value_or(late_energy_->steps()));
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
        if (!plain_) return;
        if (archive.is_loading()) plain_->refresh();
        StateArchive of_view = archive.within("plain/");
        plain_->view().exchange_state(of_view);
    }

    std::string export_as(std::string_view extension, Progress& progress) override {
        const Constants now = constants();
        Progress gathering = progress.part(0, 0.2F);
        Progress writing = progress.part(0.2F, 1);
        std::string contents = write_bodies(extension, table(gathering), now, writing);
        std::vector<std::string> notices;
        if (file_ != nullptr && !file_->bodies.extras.empty() && extension != ".csv")
            notices.emplace_back("the file's further columns are left out: a .csv file keeps them");
        // Unchanged bodies get the same step and softening again, and a table has its units.
        const bool reopens_alike = file_ != nullptr && simulation_->time() == 0 &&
                                   file_->suggests(now.dt, now.softening) && (extension == ".csv" || g_ == 1);
        if (const std::string notice = reopening_notice(extension, now); !reopens_alike && !notice.empty())
            notices.push_back(notice);
        // A run that saves again and again says each thing once.
        for (const std::string& notice : notices) {
            if (told_.insert(notice).second || context_.is_interactive) context_.warn(notice);
        }
        return contents;
    }

private:
    double time() const { return (file_ != nullptr ? file_->bodies.time : 0) + simulation_->time() * units_.time; }

    Constants constants() const { return {g_, dt_ * units_.time, gravity_.softening * units_.length}; }

    // What has not changed since a file was read keeps all the digits that it had there.
    io::Bodies table(Progress& progress) const {
        io::Bodies table{{}, time()};
        if (file_ != nullptr) table = {{}, time(), file_->bodies.gas, file_->bodies.stars, file_->bodies.units};
        if (file_ != nullptr) table.extras = file_->bodies.extras;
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
    SkyView view() const {
        SkyView view{orbit_.camera(), exposure_};
        const float wider =
            1 + staging_.pull_back * glm::smoothstep(3.0F, 24.0F, static_cast<float>(simulation_->time()));
        view.camera.distance *= wider;
        view.exposure *= wider * wider;
        view.camera.target += staging_.drift * static_cast<float>(simulation_->time());
        return view;
    }

    void restart_drift(Progress& progress) {
        exact_energy_ = simulation_->energy(progress);
        first_energy_ = exact_energy_.total();
        late_energy_.emplace(context_.stream.device());
    }

    // Its length, about the origin of the user's coordinates.
    double angular_momentum(const Energy& sums) const {
        Vector moment{};
        for (int axis = 0; axis < 3; ++axis) {
            const int next = (axis + 1) % 3, last = (axis + 2) % 3;
            moment[axis] = sums.angular_momentum[axis] * units_.length + units_.origin[next] * sums.momentum[last] -
                           units_.origin[last] * sums.momentum[next];
        }
        return std::hypot(moment[0], moment[1], moment[2]) * units_.mass(g_) * units_.speed();
    }

    std::vector<Stat> stats_with(const Energy& sums, Stat::Age age = 0) const {
        const double energy = sums.total(), unit = units_.mass(g_) * units_.speed() * units_.speed();
        const bool tree = simulation_->method() == Method::tree;
        const Constants now = constants();
        const double drift = first_energy_ == 0 ? 0 : (energy - first_energy_) / std::abs(first_energy_);
        return {{"bodies", "Bodies", static_cast<std::int64_t>(bodies_)},
                {"solver", "Solver", std::string(tree ? "tree" : "direct")},
                {"total_mass", "Total mass", total_mass_},
                {"time", "Time", time()},
                {"energy", "Energy", energy * unit, "", age},
                {"energy_drift", "Energy drift", drift, "", age},
                {"kinetic_energy", "Kinetic", sums.kinetic * unit, "", age},
                {"potential_energy", "Potential", sums.potential * unit, "", age},
                {"angular_momentum", "Angular momentum", angular_momentum(sums), "", age},
                {"G", "G", now.g},
                {"dt", "Time step", now.dt},
                {"softening", "Softening", now.softening}};
    }

    // Far stars with no mass, which give the eye something fixed while the camera turns.
    void draw_sky(Size picture) const {
        constexpr GLsizei stars = 16000;
        SkyView{orbit_.camera(), exposure_}.begin_points(sky_, picture, picture, GL_ONE_MINUS_SRC_COLOR);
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
    Energy exact_energy_;  // shown until a late one arrives
    std::optional<LateValue<Energy>> late_energy_;
    std::int64_t steps_since_energy_ = 0;
    std::int64_t steps_at_readout_ = 0;

    Trails trails_;
    std::vector<Appearance> appearances_;
    OrbitController orbit_;
    float exposure_ = 1;
    bool splats_ = false;
    std::set<std::string> told_;
    int steps_per_frame_ = 1;
    std::int64_t steps_in_frame_ = 0;
    // One of these two exists.
    std::unique_ptr<Renderer> renderer_;
    std::unique_ptr<PlainLook> plain_;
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
