// A step predicts where each particle goes, moves the predictions until no density exceeds that at rest, and takes the
// velocities from the result (Macklin and Mueller, "Position Based Fluids", 2013). One thread serves one particle.
// Each pass packs what it needs of a neighbour into 16 bytes, and is bound by gathering those through the lists.
#include <algorithm>

#include "core/random.hpp"
#include "kernels/atomic_add.hpp"
#include "kernels/fluid/density.hpp"
#include "kernels/fluid/solver.hpp"
#include "kernels/reporting.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::fluid {
namespace {

constexpr float top_speed = 1.6F;
constexpr float compression_unit = 1 << 20;

// The margin varies, because particles pressed into one corner could never part again.
WARPGLASS_HD Vec3 confine(Vec3 place, Vec3 far, std::size_t i) {
    const float margin = 0.3F + 0.001F * static_cast<float>(i % 64);
    return {clamp(place.x, margin, far.x - margin), clamp(place.y, margin, far.y - margin),
            clamp(place.z, margin, far.z - margin)};
}

struct Emit {
    const Particle* nozzles;
    Particle* born;
    Vec3 far;
    std::uint32_t first_serial;
    float speed, head_start;

    WARPGLASS_HD void operator()(std::size_t i) const {
        const Particle nozzle = nozzles[i];
        const std::uint32_t serial = first_serial + static_cast<std::uint32_t>(i);
        const Vec3 jitter{random_unit(serial, 0) - 0.5F, 0, random_unit(serial, 1) - 0.5F};
        born[i] = {confine(nozzle.position + nozzle.velocity * head_start + jitter * 0.1F, far, i), serial,
                   nozzle.velocity * speed, nozzle.foam};
    }
};

struct Predict {
    const Particle* particles;
    Vec4* predicted;
    Vec3 far, gravity;
    Paddle paddle;
    std::uint32_t oldest, retiring;

    WARPGLASS_HD void operator()(std::size_t i) const {
        const Particle particle = particles[i];
        Vec3 velocity = particle.velocity + gravity;
        if (paddle.radius > 0) {
            const float distance = length(cross(particle.position - paddle.axis.origin, paddle.axis.direction));
            velocity = mix(velocity, paddle.velocity, 0.15F * smoothstep(paddle.radius, 0, distance));
        }
        predicted[i] = {confine(particle.position + no_longer_than(top_speed, velocity), far, i),
                        particle.serial - oldest < retiring ? -1.0F : 0.0F};
    }
};

// The multiplier of each density constraint, by one Newton step.
struct FindPressure : Neighbourhood {
    Vec4* pressures;
    float max_tension;

    WARPGLASS_HD void operator()(std::size_t i) const {
        // All constraints move at once. With more than half a step each, the shortest waves would grow.
        constexpr float relaxation = 0.5F;
        constexpr float softness = 0.1F;
        const Walls walls(places[i].xyz, far);
        float density = 1 + walls.weight;
        Vec3 own_gradient = walls.push;
        float gradients = softness;
        around(i, [&](int, const Pair& pair, float) {
            density += pair.weight;
            own_gradient += pair.push;
            gradients += dot(pair.push, pair.push);
        });
        const float pressure = relaxation * (density - rest_density) / (gradients + dot(own_gradient, own_gradient));
        pressures[i] = {places[i].xyz, max(pressure, -max_tension)};
    }
};

struct Relax : Neighbourhood {
    Vec4* moved;

    WARPGLASS_HD void operator()(std::size_t i) const {
        constexpr float longest_move = 0.4F;
        const Vec4 own = places[i];
        Vec3 move = Walls(own.xyz, far).push * max(own.w, 0);
        around(i, [&](int, const Pair& pair, float pressure) { move += pair.push * (own.w + pressure); });
        moved[i] = {confine(own.xyz + no_longer_than(longest_move, move), far, i), 0};
    }
};

struct FindMotion {
    const Particle* particles;
    const int* sources;
    const Vec4* places;
    Vec4* motions;  // velocity and foam
    std::uint32_t* serials;

    WARPGLASS_HD void operator()(std::size_t i) const {
        const Particle before = particles[sources[i]];
        motions[i] = {places[i].xyz - before.position, before.foam};
        serials[i] = before.serial;
    }
};

// Viscosity (XSPH), foam and the curl of the velocity all come from the same differences.
struct Shear : Neighbourhood {
    const Vec4* motions;
    const std::uint32_t* serials;
    Particle* particles;
    Vec4* swirls;  // place, and the size of the curl
    Vec4* curls;
    float viscosity, foam_rate;

    WARPGLASS_HD void operator()(std::size_t i) const {
        const Vec4 own = motions[i];
        Vec3 drag, curl;
        float weights = 1, agitation = 0;
        around(i, [&](int j, const Pair& pair, float) {
            const Vec4 other = motions[j];
            const Vec3 slip = other.xyz - own.xyz;
            drag += slip * pair.weight;
            curl += cross(pair.push, slip);
            agitation += dot(slip, slip) * pair.weight;
            weights += pair.weight;
        });
        // Water whitens where it is churned and has air beside it.
        const float exposure =
            smoothstep(rest_density, 0.85F * rest_density, weights + Walls(places[i].xyz, far).weight);
        const float churn = smoothstep(0.03F, 0.15F, std::sqrt(agitation / weights)) * (0.15F + exposure);
        const float foam = min(own.w + foam_rate * (12 * churn - own.w), 1);
        particles[i] = {places[i].xyz, serials[i], own.xyz + drag * (viscosity / weights), foam < 1e-4F ? 0 : foam};
        swirls[i] = {places[i].xyz, length(curl)};
        curls[i] = {curl, 0};
    }
};

// Vorticity confinement gives back the spin that the solver damps.
struct Spin : Neighbourhood {
    const Vec4* curls;
    Particle* particles;
    float strength;

    WARPGLASS_HD void operator()(std::size_t i) const {
        const float own = places[i].w;
        Vec3 to_core;
        around(i, [&](int, const Pair& pair, float swirl) { to_core += pair.push * (own - swirl); });
        particles[i].velocity += cross(normalize(to_core), curls[i].xyz) * strength;
    }
};

struct CopyPlace {
    const Particle* particles;
    Vec4* places;

    WARPGLASS_HD void operator()(std::size_t i) const { places[i] = {particles[i].position, 0}; }
};

struct Weigh : Neighbourhood {
    Vec4* densities;
    Solver::Compression* compression;
    std::uint64_t count;

    WARPGLASS_HD void operator()(std::size_t i) const {
        float density = 1 + Walls(places[i].xyz, far).weight;
        around(i, [&](int, const Pair& pair, float) { density += pair.weight; });
        const float relative = density / rest_density;
        densities[i] = {places[i].xyz, relative};
        atomic_add(&compression->total, static_cast<std::uint64_t>(max(relative - 1, 0) * compression_unit));
        if (i == 0) compression->count = count;
    }
};

const Tank& affordable(const Stream& stream, const Tank& tank) {
    require_memory(stream.device(), tank.capacity * Solver::bytes_per_particle);
    return tank;
}

}  // namespace

float Solver::Compression::mean() const {
    return count == 0 ? 0 : static_cast<float>(total) / static_cast<float>(count) / compression_unit;
}

Solver::Solver(const Stream& stream, const Tank& tank, Preset preset, std::uint64_t seed, Progress& progress)
    : stream_(stream),
      tank_(affordable(stream, tank)),
      particles_(allocate_array<Particle>(stream, tank.capacity, progress)),
      search_(stream, tank),
      places_(allocate_array<Vec4>(stream, tank.capacity, progress)),
      scratch_(allocate_array<Vec4>(stream, tank.capacity, progress)),
      motions_(allocate_array<Vec4>(stream, tank.capacity, progress)),
      curls_(allocate_array<Vec4>(stream, tank.capacity, progress)),
      serials_(stream, tank.capacity),
      compression_(stream, 1) {
    progress.report(1, 2);
    const std::vector<Particle> first = first_particles(tank, preset, seed);
    progress.report(3, 4);
    particles_.upload(stream, first);
    emitter_.count = static_cast<int>(first.size());
    if (preset == Preset::fountain) nozzles_ = Array<Particle>(stream, nozzle_layer(tank));
}

int Solver::run_fountain() {
    constexpr float mean_speed = 0.77F;
    const int layer = static_cast<int>(nozzles_.size());
    const int period = 12 * tank_.size.z;
    const float phase = static_cast<float>(emitter_.steps % period) / static_cast<float>(period);
    const float speed = mean_speed * (1 + 0.1F * std::sin(6.2831853F * phase));
    emitter_.jet_length += speed;
    if (emitter_.jet_length >= 1) {
        emitter_.jet_length -= 1;
        const int born = std::min(layer, tank_.capacity - emitter_.count);
        for_each(stream_, born,
                 Emit{nozzles_.data(), particles_.data() + emitter_.count, tank_.size.extent(),
                      emitter_.oldest + emitter_.count, speed, emitter_.jet_length});
        emitter_.count += born;
    }
    // The fuller the pool, the faster it drains. It keeps up with the jets at a fifth of the capacity over the least.
    const float surplus = static_cast<float>(emitter_.count) / static_cast<float>(tank_.capacity) - min_pool;
    emitter_.drained += max(surplus, 0) * 5 * mean_speed * static_cast<float>(layer);
    const int retiring = static_cast<int>(emitter_.drained);
    emitter_.drained -= static_cast<float>(retiring);
    return retiring;
}

void Solver::step(const Forces& forces) {
    const int retiring = has_fountain() ? run_fountain() : 0;
    const int count = emitter_.count - retiring;
    const Vec3 far = tank_.size.extent();
    const float gravity = tank_.standard_gravity();
    for_each(stream_, emitter_.count,
             Predict{particles_.data(), scratch_.data(), far, forces.gravity * gravity, forces.paddle, emitter_.oldest,
                     static_cast<std::uint32_t>(retiring)});
    search_.sort(scratch_.data(), emitter_.count, count, places_.data());

    const Neighbourhood at_places{search_.lists(), far, places_.data()};
    const Neighbourhood at_scratch{search_.lists(), far, scratch_.data()};
    const float max_tension = 0.012F * forces.cohesion / static_cast<float>(forces.iterations);
    for (int iteration = 0; iteration < forces.iterations; ++iteration) {
        for_each(stream_, count, FindPressure{at_places, scratch_.data(), max_tension});
        for_each(stream_, count, Relax{at_scratch, places_.data()});
    }

    for_each(stream_, count,
             FindMotion{particles_.data(), search_.sources(), places_.data(), motions_.data(), serials_.data()});
    for_each(stream_, count,
             Shear{at_places, motions_.data(), serials_.data(), particles_.data(), scratch_.data(), curls_.data(),
                   forces.viscosity, gravity});
    if (forces.vorticity > 0) {
        for_each(stream_, count, Spin{at_scratch, curls_.data(), particles_.data(), 0.02F * forces.vorticity});
    }
    emitter_.count = count;
    emitter_.oldest += retiring;
    ++emitter_.steps;
}

const Solver::Compression* Solver::measure_compression() {
    for_each(stream_, count(), CopyPlace{particles_.data(), scratch_.data()});
    search_.sort(scratch_.data(), count(), count(), places_.data());
    compression_.clear(stream_);
    for_each(stream_, count(),
             Weigh{{search_.lists(), tank_.size.extent(), places_.data()},
                   scratch_.data(),
                   compression_.data(),
                   static_cast<std::uint64_t>(count())});
    return compression_.data();
}

float Solver::mean_compression() {
    measure_compression();
    return compression_.download(stream_)[0].mean();
}

std::vector<Vec4> Solver::densities() {
    measure_compression();
    return scratch_.download(stream_, 0, count());
}

}  // namespace warpglass::fluid
