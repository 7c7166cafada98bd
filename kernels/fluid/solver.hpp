#pragma once

#include "core/progress.hpp"
#include "kernels/fluid/neighbours.hpp"
#include "kernels/fluid/presets.hpp"

namespace warpglass::fluid {

constexpr float rest_density = 2.0707F;  // the sum of (1 - r / reach)^3 over a cubic lattice

// A rod that drags the water near it along.
struct Paddle {
    Ray axis;
    Vec3 velocity;
    float radius = 0;
};

struct Forces {
    Vec3 gravity{0, -1, 0};  // in units of the tank's standard gravity
    // These three are from 0 to 1.
    float viscosity = 0.05F;
    float vorticity = 0.3F;
    float cohesion = 0.3F;
    int iterations = 3;
    Paddle paddle{};
};

// Position-based fluids. Each step leaves the particles sorted by place.
class Solver {
public:
    static constexpr std::size_t bytes_per_particle = 376;

    // What the host keeps, so that it knows the number of particles without asking the device.
    struct EmitterState {
        std::uint64_t steps = 0;
        std::uint32_t oldest = 0;  // the serials in use start here
        int count = 0;
        float jet_length = 0;  // since the last layer left the nozzles
        float drained = 0;     // the part of a particle that is due to retire
    };

    struct Compression {
        std::uint64_t total = 0;  // in fixed point
        std::uint64_t count = 0;

        float mean() const;
    };

    Solver(const Stream& stream, const Tank& tank, Preset preset, std::uint64_t seed, Progress& progress = unwatched());

    void step(const Forces& forces);

    // Queues a sum of how far each density now exceeds that at rest. Returns its place on the device.
    const Compression* measure_compression();
    // These wait for the stream.
    float mean_compression();
    // Each particle's place, and its density over that at rest.
    std::vector<Vec4> densities();

    const Tank& tank() const { return tank_; }
    int count() const { return emitter_.count; }
    // The whole state. Only the first count() particles are in use.
    Array<Particle>& particles() { return particles_; }
    EmitterState& emitter() { return emitter_; }
    bool has_fountain() const { return nozzles_.size() != 0; }

private:
    // Returns how many particles retire in this step.
    int run_fountain();

    const Stream& stream_;
    Tank tank_;
    EmitterState emitter_;
    Array<Particle> particles_, nozzles_;
    NeighbourSearch search_;
    Array<Vec4> places_, scratch_, motions_, curls_;
    Array<std::uint32_t> serials_;
    Array<Compression> compression_;
};

}  // namespace warpglass::fluid
