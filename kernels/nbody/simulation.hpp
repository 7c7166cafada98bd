#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/progress.hpp"
#include "kernels/nbody/body.hpp"
#include "kernels/nbody/point.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass::nbody {

enum class Precision { float32, float64 };
enum class Method { automatic, direct, tree };

struct Gravity {
    Method method = Method::automatic;
    double softening = 0;
    double theta = 0.6;  // of the tree: smaller is slower and more exact

    bool operator==(const Gravity&) const = default;
};

struct Energy {
    double kinetic = 0;
    double potential = 0;
    // The same pass sums these. The angular momentum is about the origin.
    double momentum[3]{};
    double angular_momentum[3]{};

    double total() const { return kinetic + potential; }

    WARPGLASS_HD void merge(const Energy& other) {
        kinetic += other.kinetic;
        potential += other.potential;
        for (int axis = 0; axis < 3; ++axis) {
            momentum[axis] += other.momentum[axis];
            angular_momentum[axis] += other.angular_momentum[axis];
        }
    }
};

// All that is needed to go on bit for bit. The bodies are in their original order.
struct Snapshot {
    std::vector<Body> bodies;
    std::vector<Vector> accelerations;
    double time = 0;
};

// Bodies that move under their own gravity by kick-drift-kick leapfrog, which is symplectic.
class Simulation {
public:
    // Throws InputError, naming the first body that is out of range, OutOfMemory or Cancelled.
    static std::unique_ptr<Simulation> create(const Stream& stream, std::span<const Body> bodies, Precision precision,
                                              const Gravity& gravity, Progress& progress = unwatched());
    virtual ~Simulation() = default;

    // If it throws, nothing has changed.
    virtual void set_gravity(const Gravity& gravity) = 0;
    virtual void step(double dt) = 0;

    // The one that runs, which is never `automatic`.
    virtual Method method() const = 0;
    virtual double time() const = 0;
    virtual double total_mass() const = 0;
    // Into the device's memory, with each mass in w.
    virtual void write_positions(Point<float>* positions) const = 0;
    // The same, as origin + position * length, with the speed times its unit in w.
    virtual void write_speeds(Point<double>* rows, const Vector& origin, double length, double speed) const = 0;
    // Queues a sum of the energy, which costs about one step. Returns its place on the device.
    virtual const Energy* queue_energy() = 0;

    // These wait for the stream.
    virtual Energy energy(Progress& progress = unwatched()) = 0;
    virtual Snapshot snapshot(Progress& progress = unwatched()) const = 0;
    // Starts again at time 0 from as many other bodies. Throws InputError as create() does, and then nothing has
    // changed.
    virtual void restart(std::span<const Body> bodies) = 0;
    // If it is cancelled, the simulation must be discarded.
    virtual void restore(const Snapshot& snapshot, Progress& progress = unwatched()) = 0;
};

}  // namespace warpglass::nbody
