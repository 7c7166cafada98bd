#pragma once

#include "core/progress.hpp"
#include "kernels/ripples/field.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::ripples {

// A sudden dent in the water, with rings around it. Lengths across the pool are in cells.
struct Drop {
    float2 centre;
    float wavelength;
    float depth;
};

// A square pool of water with reflecting walls, on either back end. It starts flat.
class Pool {
public:
    static constexpr int min_side = margin;
    static constexpr int max_side = 16384;
    static constexpr float courant = 0.6F;  // the speed of long waves, in cells a step

    // The stream must outlive this. Throws InputError for a side outside the limits, or OutOfMemory.
    Pool(const Stream& stream, int side, Progress& progress = unwatched());
    static std::size_t bytes_for(int side, Backend backend);

    int side() const { return layout_.side; }
    HeightField view() const { return {layout_, now_.data()}; }

    // The share of a wave's amplitude that is left after each step: above 0, and 1 at first.
    void set_decay(float decay) { decay_ = decay; }

    void advance(int steps);
    // The same with a plain kernel that makes one step a pass: the reference, and the baseline.
    void advance_plainly(int steps);

    void disturb(const Drop& drop);
    // Independent heights from -1 to 1 for both steps: the hardest input for a kernel.
    void randomise(std::uint64_t seed);

    // The heights of rows [top, top + rows), tightly packed. Waits for the stream.
    std::vector<float> heights(int top, int rows) const;

    // Queues a sum of kinetic and potential energy, and returns where on the device it will be. Each step multiplies
    // it by the square of the decay, to rounding.
    const double* measure_energy();
    // The same sum, waited for.
    double energy();

    // The heights of this step and the one before, alike on both back ends, to be saved or restored whole.
    Array<float>& now() { return now_; }
    Array<float>& before() { return before_; }

private:
    // Makes as many steps as the deep CUDA passes can, and returns how many.
    int advance_in_passes(int steps);

    const Stream* stream_;
    Layout layout_;
    float decay_ = 1;
    Array<float> now_, before_, spare_now_, spare_before_;
    Array<double> energy_sums_;
};

}  // namespace warpglass::ripples
