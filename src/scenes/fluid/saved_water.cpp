#include "scenes/fluid/saved_water.hpp"

#include "core/bounds.hpp"

namespace warpglass::fluid {

void exchange_water(StateArchive& archive, Solver& solver, const Stream& stream) {
    Solver::EmitterState& emitter = solver.emitter();
    archive.array("particles", solver.particles(), stream);
    archive.value("ledger", emitter);
    if (!archive.is_loading()) return;

    const Tank& tank = solver.tank();
    archive.require(is_within(emitter.count, solver.has_fountain() ? 1 : tank.capacity, tank.capacity), "ledger",
                    "its count of particles does not fit the tank");
    archive.require(is_within(emitter.jet_length, 0, 1) && is_within(emitter.drained, 0, 1), "ledger",
                    "the state of the jets is out of range");

    // A position picks a cell of the neighbour search.
    const auto is_sound = [&](const Particle& particle) {
        const Vec3 velocity = particle.velocity;
        return tank.holds(particle.position) && are_bounded({velocity.x, velocity.y, velocity.z}, 1e6) &&
               is_within(particle.foam, 0, 1);
    };
    archive.require_each<Particle>("particles", is_sound,
                                   "one lies outside the tank, or has a speed or foam out of range", emitter.count);

    // The host counts on each serial occurring once, to know how many particles a step retires.
    std::vector<bool> seen(emitter.count);
    const auto is_new = [&](const Particle& particle) {
        const std::uint32_t rank = particle.serial - emitter.oldest;
        if (rank >= seen.size() || seen[rank]) return false;
        seen[rank] = true;
        return true;
    };
    archive.require_each<Particle>("particles", is_new, "their serials do not match the count", emitter.count);
}

}  // namespace warpglass::fluid
