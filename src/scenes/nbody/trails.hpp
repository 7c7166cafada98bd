#pragma once

#include <span>
#include <vector>

#include "kernels/nbody/simulation.hpp"
#include "state/state_archive.hpp"

namespace warpglass::nbody {

// The points to draw: the bodies and then, if they are only a handful, where they were in each earlier step.
class Trails {
public:
    Trails(const Stream& stream, const Simulation& simulation, std::size_t bodies);

    // The bodies' own, and then ever fainter ones.
    std::vector<Appearance> extend(std::vector<Appearance> appearances) const;

    // Call it before each step.
    void record();
    // Into the device's memory.
    void write(Point<float>* points) const;
    void exchange_state(StateArchive& archive);

private:
    const Stream& stream_;
    const Simulation& simulation_;
    std::size_t bodies_;
    Array<Point<float>> ring_;
    std::size_t newest_ = 0;  // Older positions follow it, wrapping round.
};

}  // namespace warpglass::nbody
