#include <algorithm>
#include <cmath>
#include <limits>

#include "core/input_error.hpp"
#include "kernels/nbody/limits.hpp"
#include "kernels/nbody/reduce.hpp"
#include "kernels/nbody/simulation.hpp"
#include "kernels/nbody/solver.hpp"
#include "warpglass/compute/array.hpp"
#include "warpglass/compute/for_each.hpp"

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
struct EnergyOfBody {
    const Point<Real>* positions;
    const Point<Real>* velocities;
    const Real* shares;

    WARPGLASS_HD Energy operator()(std::size_t i) const {
        const Point<double> v = point_cast<double>(velocities[i]);
        return {0.5 * positions[i].w * (v.x * v.x + v.y * v.y + v.z * v.z), shares[i]};
    }
};

template <class Real>
class Leapfrog final : public Simulation {
public:
    Leapfrog(const Stream& stream, std::span<const Body> bodies, const Gravity& gravity)
        : stream_(stream), count_(static_cast<std::uint32_t>(bodies.size())) {
        upload(bodies);
        set_gravity(gravity);
    }

    void set_gravity(const Gravity& gravity) override {
        if (solver_ && gravity == gravity_) return;
        const Backend backend = stream_.device().backend();
        require_count(backend, count_, gravity.method);
        const Method method = resolve(gravity.method, backend, count_);
        if (!solver_ || method != resolve(gravity_.method, backend, count_)) {
            solver_ = method == Method::tree ? make_tree_solver<Real>(stream_, count_)
                                             : make_direct_solver<Real>(stream_, count_);
        }
        gravity_ = gravity;
        if (method == Method::tree) {
            // A first pass, with no bound on its error, tells the tree roughly how large the accelerations are.
            for_each(stream_, count_, Fill<Real>{accelerations_.data(), std::numeric_limits<Real>::infinity()});
            solver_->accelerate(field());
        }
        solver_->accelerate(field());
    }

    void step(double dt) override {
        const auto real_dt = static_cast<Real>(dt);
        for_each(stream_, count_, Kick<Real>{accelerations_.data(), velocities_.data(), positions_.data(), real_dt});
        solver_->accelerate(field());
        for_each(stream_, count_, Kick<Real>{accelerations_.data(), velocities_.data(), nullptr, real_dt});
        time_ += dt;
    }

    double time() const override { return time_; }
    double total_mass() const override { return total_mass_; }

    void write_positions(Point<float>* positions) const override {
        for_each(stream_, count_, RoundToFloat<Real>{positions_.data(), positions});
    }

    const Energy* queue_energy() override {
        solver_->share_energy(field(), shares_.data());
        return energy_.queue(count_, EnergyOfBody<Real>{positions_.data(), velocities_.data(), shares_.data()});
    }

    Energy energy() override {
        Energy energy;
        stream_.copy(&energy, queue_energy(), sizeof energy);
        stream_.synchronize();
        return energy;
    }

    Snapshot snapshot() const override {
        Snapshot snapshot{std::vector<Body>(count_), std::vector<Vector>(count_), time_};
        download(positions_, [&](std::size_t i, Vector position, double mass) {
            snapshot.bodies[i] = {mass, position, {}};
        });
        download(velocities_, [&](std::size_t i, Vector velocity, double) { snapshot.bodies[i].velocity = velocity; });
        download(accelerations_,
                 [&](std::size_t i, Vector acceleration, double) { snapshot.accelerations[i] = acceleration; });
        return snapshot;
    }

    void restore(const Snapshot& snapshot) override {
        if (snapshot.bodies.size() != count_ || snapshot.accelerations.size() != count_) {
            throw InputError("the saved state does not hold " + std::to_string(count_) + " bodies");
        }
        require_in_range(snapshot.bodies);
        upload(snapshot.bodies);
        upload(accelerations_, [&](std::size_t i) { return point(snapshot.accelerations[i], 0); });
        time_ = snapshot.time;
    }

private:
    static Point<Real> point(const Vector& v, double w) { return point_cast<Real>(Point<double>{v[0], v[1], v[2], w}); }

    template <class Make>
    void upload(Array<Point<Real>>& array, Make make) {
        std::vector<Point<Real>> points(count_);
        for (std::size_t i = 0; i < count_; ++i) points[i] = make(i);
        array.upload(stream_, points);
    }

    template <class Take>
    void download(const Array<Point<Real>>& array, Take take) const {
        const std::vector<Point<Real>> points = array.download(stream_);
        for (std::size_t i = 0; i < count_; ++i) take(i, {points[i].x, points[i].y, points[i].z}, points[i].w);
    }

    void upload(std::span<const Body> bodies) {
        upload(positions_, [&](std::size_t i) { return point(bodies[i].position, bodies[i].mass); });
        upload(velocities_, [&](std::size_t i) { return point(bodies[i].velocity, 0); });
        total_mass_ = 0;
        for (const Body& body : bodies) total_mass_ += static_cast<Real>(body.mass);
    }

    Field<Real> field() {
        // The shortest length for which mass / length^3 is still a finite float, and one in proportion for doubles.
        const bool in_float = sizeof(Real) == sizeof(float) ||
                              resolve(gravity_.method, stream_.device().backend(), count_) == Method::tree;
        const double shortest = in_float ? 1e-12 * std::cbrt(std::max(total_mass_, 1.0)) : 1e-90;
        const double length = std::max(gravity_.softening, shortest);
        const Softening<Real> softening{static_cast<Real>(length * length),
                                        static_cast<Real>(length > shortest ? 1 / length : 0)};
        return {positions_.data(), accelerations_.data(), softening, static_cast<float>(gravity_.theta)};
    }

    const Stream& stream_;
    std::uint32_t count_;
    Array<Point<Real>> positions_{stream_, count_};
    Array<Point<Real>> velocities_{stream_, count_};
    Array<Point<Real>> accelerations_{stream_, count_};
    Array<Real> shares_{stream_, count_};
    Reduction<Energy> energy_{stream_};
    Gravity gravity_;
    std::unique_ptr<Solver<Real>> solver_;
    double total_mass_ = 0;
    double time_ = 0;
};

}  // namespace

std::unique_ptr<Simulation> Simulation::create(const Stream& stream, std::span<const Body> bodies, Precision precision,
                                               const Gravity& gravity) {
    require_count(stream.device().backend(), bodies.size(), gravity.method);
    require_in_range(bodies);
    if (precision == Precision::float32) return std::make_unique<Leapfrog<float>>(stream, bodies, gravity);
    return std::make_unique<Leapfrog<double>>(stream, bodies, gravity);
}

}  // namespace warpglass::nbody
