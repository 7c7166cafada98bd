#include <algorithm>
#include <cmath>
#include <limits>

#include "core/input_error.hpp"
#include "kernels/for_each_reporting.hpp"
#include "kernels/nbody/limits.hpp"
#include "kernels/nbody/reduce.hpp"
#include "kernels/nbody/simulation.hpp"
#include "kernels/nbody/solver.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::nbody {
namespace {

template <class Real>
WARPGLASS_HD Point<Real> advanced(Point<Real> value, Point<Real> rate, Real dt) {
    return {value.x + rate.x * dt, value.y + rate.y * dt, value.z + rate.z * dt, value.w};
}

// Half a step's kick, and then a whole step's drift if there are positions.
template <class Real>
struct Kick {
    const Point<Real>* accelerations;
    Point<Real>* velocities;
    Point<Real>* positions;
    Real dt;

    WARPGLASS_HD void operator()(std::size_t i) const {
        const Point<Real> velocity = advanced(velocities[i], accelerations[i], dt / 2);
        velocities[i] = velocity;
        if (positions != nullptr) positions[i] = advanced(positions[i], velocity, dt);
    }
};

template <class Real>
struct Fill {
    Point<Real>* points;
    Real value;

    WARPGLASS_HD void operator()(std::size_t i) const { points[i] = {value, value, value, 0}; }
};

template <class Real>
struct RoundToFloat {
    const Point<Real>* from;
    Point<float>* to;

    WARPGLASS_HD void operator()(std::size_t i) const { to[i] = point_cast<float>(from[i]); }
};

template <class Real>
struct WriteSpeeds {
    const Point<Real>* positions;
    const Point<Real>* velocities;
    Point<double>* rows;
    Point<double> origin;
    double length, speed;

    WARPGLASS_HD void operator()(std::size_t i) const {
        const Point<double> v = point_cast<double>(velocities[i]);
        Point<double> row = advanced(origin, point_cast<double>(positions[i]), length);
        row.w = speed * std::sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
        rows[i] = row;
    }
};

template <class Real>
struct EnergyOfBody {
    const Point<Real>* positions;
    const Point<Real>* velocities;
    const Real* shares;

    WARPGLASS_HD Energy operator()(std::size_t i) const {
        const Point<double> r = point_cast<double>(positions[i]), v = point_cast<double>(velocities[i]);
        const double mass = r.w;
        return {0.5 * mass * (v.x * v.x + v.y * v.y + v.z * v.z),
                shares[i],
                {mass * v.x, mass * v.y, mass * v.z},
                {mass * (r.y * v.z - r.z * v.y), mass * (r.z * v.x - r.x * v.z), mass * (r.x * v.y - r.y * v.x)}};
    }
};

template <class Real>
class Leapfrog final : public Simulation {
public:
    Leapfrog(const Stream& stream, std::span<const Body> bodies, const Gravity& gravity, Progress& progress)
        : stream_(stream),
          count_(static_cast<std::uint32_t>(bodies.size())),
          crossover_(tree_crossover(stream.device().backend(),
                                    sizeof(Real) == sizeof(float) ? Precision::float32 : Precision::float64,
                                    stream.device().info().float_to_double_ratio)),
          positions_(allocate_array<Point<Real>>(stream, count_, progress)),
          velocities_(allocate_array<Point<Real>>(stream, count_, progress)),
          accelerations_(allocate_array<Point<Real>>(stream, count_, progress)),
          shares_(allocate_array<Real>(stream, count_, progress)) {
        Progress uploading = progress.part(0, 0.04F);
        upload(bodies, uploading);
        Progress solving = progress.part(0.04F, 1);
        apply(gravity, solving);
    }

    void set_gravity(const Gravity& gravity) override {
        if (gravity != gravity_) apply(gravity, unwatched());
    }

    void step(double dt) override {
        const auto real_dt = static_cast<Real>(dt);
        for_each(stream_, count_, Kick<Real>{accelerations_.data(), velocities_.data(), positions_.data(), real_dt});
        solver_->accelerate(field(), unwatched());
        for_each(stream_, count_, Kick<Real>{accelerations_.data(), velocities_.data(), nullptr, real_dt});
        time_ += dt;
    }

    Method method() const override { return resolve(gravity_.method, count_, crossover_); }
    double time() const override { return time_; }
    double total_mass() const override { return total_mass_; }

    void write_positions(Point<float>* positions) const override {
        for_each(stream_, count_, RoundToFloat<Real>{positions_.data(), positions});
    }

    void write_speeds(Point<double>* rows, const Vector& origin, double length, double speed) const override {
        for_each(stream_, count_,
                 WriteSpeeds<Real>{
                     positions_.data(), velocities_.data(), rows, {origin[0], origin[1], origin[2], 0}, length, speed});
    }

    const Energy* queue_energy() override { return sum_energy(unwatched()); }

    Energy energy(Progress& progress) override {
        const Energy* sum = sum_energy(progress);
        Energy energy;
        stream_.copy(&energy, sum, sizeof energy);
        stream_.synchronize();
        return energy;
    }

    Snapshot snapshot(Progress& progress) const override {
        Snapshot snapshot{{}, {}, time_};
        snapshot.bodies.reserve(count_);
        snapshot.accelerations.reserve(count_);
        in_pieces(progress, count_, 1 << 14, [&](std::size_t first, std::size_t end) {
            const std::vector<Point<Real>> positions = positions_.download(stream_, first, end - first);
            const std::vector<Point<Real>> velocities = velocities_.download(stream_, first, end - first);
            const std::vector<Point<Real>> accelerations = accelerations_.download(stream_, first, end - first);
            for (std::size_t i = 0; i < end - first; ++i) {
                snapshot.bodies.push_back({positions[i].w, vector_of(positions[i]), vector_of(velocities[i])});
                snapshot.accelerations.push_back(vector_of(accelerations[i]));
            }
        });
        return snapshot;
    }

    void restart(std::span<const Body> bodies) override {
        if (bodies.size() != count_) throw UsageError("a restart needs as many bodies as before");
        require_in_range(bodies, unwatched());
        upload(bodies, unwatched());
        apply(gravity_, unwatched());
        time_ = 0;
    }

    void restore(const Snapshot& snapshot, Progress& progress) override {
        if (snapshot.bodies.size() != count_ || snapshot.accelerations.size() != count_) {
            throw InputError("the saved state does not hold " + std::to_string(count_) + " bodies");
        }
        Progress checking = progress.part(0, 0.1F);
        require_in_range(snapshot.bodies, checking);
        Progress of_bodies = progress.part(0.1F, 0.7F);
        upload(snapshot.bodies, of_bodies);
        Progress of_accelerations = progress.part(0.7F, 1);
        in_pieces(of_accelerations, count_, 1 << 14, [&](std::size_t first, std::size_t end) {
            upload(accelerations_, first, end, [&](std::size_t i) { return point(snapshot.accelerations[i], 0); });
        });
        time_ = snapshot.time;
    }

private:
    static Point<Real> point(const Vector& v, double w) { return point_cast<Real>(Point<double>{v[0], v[1], v[2], w}); }
    static Vector vector_of(Point<Real> p) { return {p.x, p.y, p.z}; }

    void apply(const Gravity& gravity, Progress& progress) {
        require_count(stream_.device().backend(), count_, gravity.method);
        const Method wanted = resolve(gravity.method, count_, crossover_);
        if (!solver_ || wanted != method()) {
            solver_ = wanted == Method::tree ? make_tree_solver<Real>(stream_, count_, progress)
                                             : make_direct_solver<Real>(stream_, count_);
        }
        gravity_ = gravity;
        const float first_share = wanted == Method::tree ? 0.35F : 0;
        if (wanted == Method::tree) {
            // A first pass, with no bound on its error, tells the tree roughly how large the accelerations are.
            for_each(stream_, count_, Fill<Real>{accelerations_.data(), std::numeric_limits<Real>::infinity()});
            Progress first_pass = progress.part(0, first_share);
            solver_->accelerate(field(), first_pass);
        }
        Progress last_pass = progress.part(first_share, 1);
        solver_->accelerate(field(), last_pass);
    }

    const Energy* sum_energy(Progress& progress) {
        Progress sharing = progress.part(0, 0.98F);
        solver_->share_energy(field(), shares_.data(), sharing);
        Progress summing = progress.part(0.98F, 1);
        return energy_.queue(count_, EnergyOfBody<Real>{positions_.data(), velocities_.data(), shares_.data()},
                             summing);
    }

    template <class Make>
    void upload(Array<Point<Real>>& array, std::size_t first, std::size_t end, Make make) {
        std::vector<Point<Real>> points(end - first);
        for (std::size_t i = first; i < end; ++i) points[i - first] = make(i);
        array.upload(stream_, points, first);
    }

    void upload(std::span<const Body> bodies, Progress& progress) {
        total_mass_ = 0;
        in_pieces(progress, count_, 1 << 14, [&](std::size_t first, std::size_t end) {
            upload(positions_, first, end, [&](std::size_t i) { return point(bodies[i].position, bodies[i].mass); });
            upload(velocities_, first, end, [&](std::size_t i) { return point(bodies[i].velocity, 0); });
            for (std::size_t i = first; i < end; ++i) total_mass_ += static_cast<Real>(bodies[i].mass);
        });
    }

    Field<Real> field() {
        // The shortest length for which mass / length^3 is still a finite float, and one in proportion for doubles.
        const bool in_float = sizeof(Real) == sizeof(float) || method() == Method::tree;
        const double shortest = in_float ? 1e-12 * std::cbrt(std::max(total_mass_, 1.0)) : 1e-90;
        const double length = std::max(gravity_.softening, shortest);
        const Softening<Real> softening{static_cast<Real>(length * length),
                                        static_cast<Real>(length > shortest ? 1 / length : 0)};
        return {positions_.data(), accelerations_.data(), softening, static_cast<float>(gravity_.theta)};
    }

    const Stream& stream_;
    std::uint32_t count_;
    std::size_t crossover_;
    Array<Point<Real>> positions_;
    Array<Point<Real>> velocities_;
    Array<Point<Real>> accelerations_;
    Array<Real> shares_;
    Reduction<Energy> energy_{stream_};
    Gravity gravity_;
    std::unique_ptr<Solver<Real>> solver_;
    double total_mass_ = 0;
    double time_ = 0;
};

}  // namespace

std::unique_ptr<Simulation> Simulation::create(const Stream& stream, std::span<const Body> bodies, Precision precision,
                                               const Gravity& gravity, Progress& progress) {
    require_count(stream.device().backend(), bodies.size(), gravity.method);
    Progress checking = progress.part(0, 0);
    require_in_range(bodies, checking);
    if (precision == Precision::float32) return std::make_unique<Leapfrog<float>>(stream, bodies, gravity, progress);
    return std::make_unique<Leapfrog<double>>(stream, bodies, gravity, progress);
}

}  // namespace warpglass::nbody
