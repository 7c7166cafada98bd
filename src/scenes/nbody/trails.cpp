#include "scenes/nbody/trails.hpp"

#include <cmath>

#include "kernels/nbody/survey.hpp"

namespace warpglass::nbody {
namespace {

constexpr std::size_t trail_steps = 340;

}  // namespace

Trails::Trails(const Stream& stream, const Simulation& simulation, std::size_t bodies)
    : stream_(stream), simulation_(simulation), bodies_(bodies) {
    if (bodies > max_in_handful) return;
    // The places that no body has left yet are out of every camera's sight.
    const std::vector<Point<float>> nowhere(bodies * trail_steps, {0, 0, 1e18F, 0});
    ring_ = Array<Point<float>>(stream, nowhere);
}

std::vector<Appearance> Trails::extend(std::vector<Appearance> appearances) const {
    for (std::size_t index = 0; index < ring_.size(); ++index) {
        Appearance look = appearances[index % bodies_];
        const float fresh = 1 - static_cast<float>(index) / static_cast<float>(ring_.size());
        look.luminosity *= 0.004F * fresh * fresh;
        look.radius = 0.012F;
        appearances.push_back(look);
    }
    return appearances;
}

void Trails::record() {
    if (ring_.size() == 0) return;
    newest_ = (newest_ + ring_.size() - bodies_) % ring_.size();
    simulation_.write_positions(ring_.data() + newest_);
}

void Trails::write(Point<float>* points) const {
    simulation_.write_positions(points);
    if (ring_.size() == 0) return;
    const std::size_t before_wrap = ring_.size() - newest_;
    stream_.copy(points + bodies_, ring_.data() + newest_, before_wrap * sizeof *points);
    stream_.copy(points + bodies_ + before_wrap, ring_.data(), newest_ * sizeof *points);
}

void Trails::exchange_state(StateArchive& archive) {
    if (ring_.size() == 0) return;
    std::size_t newest = newest_;
    archive.value("trail_newest", newest);
    archive.require(newest < ring_.size() && newest % bodies_ == 0, "trail_newest", "it is not the start of a step");
    archive.require_each<float>(
        "trails", [](float value) { return std::isfinite(value); }, "a position is not finite");
    archive.array("trails", ring_, stream_);
    newest_ = newest;
}

}  // namespace warpglass::nbody
