#include "scenes/ripples/kernel_cases.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "kernels/ripples/pool.hpp"

namespace warpglass::ripples {
namespace {

constexpr int timed_steps = 64;

using Advance = void (Pool::*)(int steps);

// The pool is undamped noise, so it never fades to zeros.
class NoiseRun final : public KernelRun {
public:
    NoiseRun(const Stream& stream, int side, Advance advance) : pool_(stream, side), advance_(advance) {}

    std::string check() override {
        const Sample tuned = sample(&Pool::advance);
        const Sample plain = sample(&Pool::advance_plainly);
        const auto close = [](float a, float b) { return std::abs(a - b) <= 1e-4F; };
        if (!std::equal(tuned.heights.begin(), tuned.heights.end(), plain.heights.begin(), close) ||
            !(std::abs(tuned.energy_ratio - 1) <= 1e-4 && std::abs(plain.energy_ratio - 1) <= 1e-4)) {
            throw Error("the tuned and the plain wave kernels disagree, or do not conserve energy");
        }
        return fmt::format("after {} steps, the tuned and plain kernels agree on {} cells, and both conserve energy",
                           timed_steps, tuned.heights.size());
    }

    void run() override { (pool_.*advance_)(timed_steps); }

private:
    struct Sample {
        std::vector<float> heights;
        double energy_ratio;
    };

    Sample sample(Advance advance) {
        constexpr int rows = 256;
        pool_.randomise(1);
        const double energy = pool_.energy();
        (pool_.*advance)(timed_steps);
        return {pool_.heights(pool_.side() - rows, rows), pool_.energy() / energy};
    }

    Pool pool_;
    Advance advance_;
};

KernelCase noise_case(const char* name, int side, Advance advance, double bytes_per_cell_step) {
    const double work = static_cast<double>(side) * side * timed_steps;
    return {.name = fmt::format("{}-{}", name, side),
            .unit = "cells/s",
            .work = work,
            .bytes = work * bytes_per_cell_step,
            .start = [=](const Stream& stream) { return std::make_unique<NoiseRun>(stream, side, advance); }};
}

}  // namespace

std::vector<KernelCase> kernel_cases(Device device) {
    // A single step reads two fields and writes one. A pass of `margin` steps reads two and writes two.
    constexpr double step_bytes = 3 * sizeof(float);
    constexpr double pass_bytes = 4 * sizeof(float);
    if (!device.is_cuda()) return {noise_case("ripples", 2048, &Pool::advance, step_bytes)};
    return {noise_case("ripples", 16384, &Pool::advance, pass_bytes / margin),
            not_in_quick_run(noise_case("ripples-plain", 16384, &Pool::advance_plainly, step_bytes))};
}

}  // namespace warpglass::ripples
