#pragma once

#include <optional>

#include "kernels/ocean/cascades.hpp"
#include "kernels/ocean/fft.hpp"
#include "kernels/ocean/spectrum.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::ocean {

// Each array is a stack of all cascades. The water that rests at (x, z) is moved sideways by the shift and upwards by
// the height.
struct Fields {
    // They come from eight real fields, two to each complex transform.
    static constexpr int transforms = 4;

    Cascades cascades;
    float* height;
    float2* shift;
    float2* slope;  // of the shifted surface
    float* foam;    // the most that the water has been squeezed of late: 1 where it has just folded over
};

// A random sea, evolved exactly in frequency space.
class Waves {
public:
    static constexpr float steps_per_second = 60;

    // Throws InputError past the limits of Cascades, or OutOfMemory.
    Waves(const Stream& stream, int side, int cascade_count, const SeaState& sea, std::uint64_t seed,
          Progress& progress = unwatched());
    static std::size_t bytes_for(std::size_t texels);

    // The waves keep their phases and take new heights.
    void set_sea(const SeaState& sea);
    // The seconds in which foam fades by a factor of e.
    void set_foam_life(float seconds) { foam_decay_ = std::exp(-1 / (seconds * steps_per_second)); }

    void advance(int steps);
    std::uint32_t clock() const { return clock_; }
    // Moves the waves to any step, and leaves the foam alone.
    void set_clock(std::uint32_t step, Progress& progress = unwatched()) { write_fields(step, std::nullopt, progress); }

    const SeaState& sea() const { return sea_; }
    const Cascades& cascades() const { return cascades_; }
    Fields fields();
    Array<float>& foam() { return foam_; }

    // Four standard deviations of the heights. The first leaves it in the device's memory; the second waits.
    const float* measure_significant_height();
    float significant_height();
    // One cascade's, row by row. Waits.
    std::vector<float> heights(int cascade) const;

private:
    void seed_waves(const SeaState& sea, Progress& progress);
    void write_fields(std::uint32_t step, std::optional<float> foam_decay, Progress& progress);

    const Stream& stream_;
    Cascades cascades_;
    SeaState sea_;
    std::uint64_t seed_;
    std::uint32_t clock_ = 0;
    float foam_decay_ = 0;

    std::unique_ptr<InverseFft> fft_;  // on the CPU
    Array<float4> amplitudes_;  // at step 0, of the wave along each wave vector and the conjugate of the one against it
    Array<float2> transforms_;  // working space
    Array<float2> shift_, slope_;
    Array<float> height_, foam_;
    Array<float> column_squares_;
    Array<float> measured_height_;
};

}  // namespace warpglass::ocean
