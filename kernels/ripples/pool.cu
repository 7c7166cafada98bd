#include "kernels/ripples/pool.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "core/input_error.hpp"
#include "core/random.hpp"
#include "kernels/reporting.hpp"
#include "kernels/ripples/pass.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass::ripples {
namespace {

struct PlainStep {
    Layout layout;
    Stencil stencil;
    const float* now;
    float* before;

    WARPGLASS_HD void operator()(int x, int y) const {
        const std::size_t index = layout.index(x, y);
        const float* cell = now + index;
        const int last = layout.side - 1;
        before[index] =
            stencil.next(*cell, cell[x > 0 ? -1 : 0], cell[x < last ? 1 : 0], cell[y > 0 ? -layout.pitch() : 0],
                         cell[y < last ? layout.pitch() : 0], before[index]);
    }
};

// Sets the cells beyond each end of the rows to the mirror image that a pass needs, or back to zero.
struct FillMargins {
    Layout layout;
    float* now;
    float* before;
    bool mirror;

    WARPGLASS_HD void operator()(int cell, int y) const {
        const int x = cell < margin ? cell - margin : layout.side + cell - margin;
        const std::size_t source = layout.index(layout.mirrored(x), y);
        now[layout.index(x, y)] = mirror ? now[source] : 0;
        before[layout.index(x, y)] = mirror ? before[source] : 0;
    }
};

// In wavelengths: the width of a drop's Gaussian envelope, and the radius at which that is cut off.
constexpr float drop_width = 1.1F;
constexpr float drop_reach = 3 * drop_width;

struct AddDrop {
    Layout layout;
    float* now;
    float* before;
    int2 corner;
    Drop drop;

    WARPGLASS_HD void operator()(int column, int row) const {
        const int x = corner.x + column;
        const int y = corner.y + row;
        const float radius =
            hypotf(static_cast<float>(x) - drop.centre.x, static_cast<float>(y) - drop.centre.y) / drop.wavelength;
        if (radius >= drop_reach) return;
        const float envelope = expf(-radius * radius / (drop_width * drop_width));
        const float dent = drop.depth * envelope * cosf(6.2831853F * radius);
        now[layout.index(x, y)] -= dent;
        before[layout.index(x, y)] -= dent;
    }
};

struct Randomise {
    Layout layout;
    float* now;
    float* before;
    std::uint64_t seed;

    WARPGLASS_HD void operator()(int x, int y) const {
        const std::size_t index = layout.index(x, y);
        now[index] = 2 * random_unit(seed, 2 * index) - 1;
        before[index] = 2 * random_unit(seed, 2 * index + 1) - 1;
    }
};

// The energy is summed in a fixed order, so that it is the same in every run: by bands of each column, then in groups.
constexpr int energy_bands = 16;
constexpr int energy_groups = 256;

// What the undamped leapfrog conserves exactly, with the wave speed as the unit.
struct ColumnEnergy {
    HeightField now, before;
    float decay;
    double* sums;

    WARPGLASS_HD void operator()(int x, int band) const {
        const int side = now.layout.side;
        double sum = 0;
        for (int y = side * band / energy_bands; y < side * (band + 1) / energy_bands; ++y) {
            const float height = now.at(x, y);
            const float earlier = before.at(x, y);
            const float speed = (height - decay * earlier) / Pool::courant;
            const float strain = (now.at(x + 1, y) - height) * (before.at(x + 1, y) - earlier) +
                                 (now.at(x, y + 1) - height) * (before.at(x, y + 1) - earlier);
            sum += 0.5F * (speed * speed + decay * strain);
        }
        sums[band * side + x] = sum;
    }
};

// Folds `count` sums into the first `groups` of them.
struct FoldSums {
    double* sums;
    std::size_t count, groups;

    WARPGLASS_HD void operator()(std::size_t group) const {
        double sum = 0;
        for (std::size_t i = group; i < count; i += groups) sum += sums[i];
        sums[group] = sum;
    }
};

}  // namespace

std::size_t Pool::bytes_for(int side, Backend backend) {
    return (backend == Backend::cuda ? 4 : 2) * Layout{side}.floats() * sizeof(float);
}

Pool::Pool(const Stream& stream, int side, Progress& progress) : stream_(&stream), layout_{side} {
    if (side < min_side || side > max_side) {
        throw InputError("a pool's side must be from " + std::to_string(min_side) + " to " + std::to_string(max_side));
    }
    const std::size_t floats = layout_.floats();
    require_memory(stream.device(), bytes_for(side, stream.device().backend()));
    now_ = allocate_array<float>(stream, floats, progress);
    before_ = allocate_array<float>(stream, floats, progress);
    if (stream.is_cuda()) {
        spare_now_ = allocate_array<float>(stream, floats, progress);
        spare_before_ = allocate_array<float>(stream, floats, progress);
    }
    energy_sums_ = Array<double>(stream, static_cast<std::size_t>(side) * energy_bands);
}

void Pool::advance(int steps) {
#if WARPGLASS_HAS_CUDA
    if (stream_->is_cuda()) return advance_plainly(steps - advance_in_passes(steps));
#endif
    for (int step = 0; step < steps; ++step) {
        step_cpu(layout_, Stencil(courant, decay_), now_.data(), before_.data());
        std::swap(now_, before_);
    }
}

#if WARPGLASS_HAS_CUDA
int Pool::advance_in_passes(int steps) {
    const auto fill_margins = [this](bool mirror) {
        for_each(*stream_, Size{2 * margin, side()}, FillMargins{layout_, now_.data(), before_.data(), mirror});
    };
    int made = 0;
    while (steps - made >= shortest_pass) {
        fill_margins(true);
        const Pass pass{layout_,        Stencil(courant, decay_), now_.data(),
                        before_.data(), spare_now_.data(),        spare_before_.data()};
        made += run_pass_cuda(*stream_, pass, steps - made);
        std::swap(now_, spare_now_);
        std::swap(before_, spare_before_);
    }
    // Or a saved state would depend on how the steps were split into passes.
    if (made > 0) fill_margins(false);
    return made;
}
#endif

void Pool::advance_plainly(int steps) {
    for (int step = 0; step < steps; ++step) {
        for_each(*stream_, Size{side(), side()},
                 PlainStep{layout_, Stencil(courant, decay_), now_.data(), before_.data()});
        std::swap(now_, before_);
    }
}

void Pool::disturb(const Drop& drop) {
    const auto clamped = [this](float position) {
        return static_cast<int>(std::clamp(position, 0.0F, static_cast<float>(side())));
    };
    const float reach = drop_reach * drop.wavelength + 1;
    const int2 corner{clamped(drop.centre.x - reach), clamped(drop.centre.y - reach)};
    const Size size{clamped(drop.centre.x + reach) - corner.x, clamped(drop.centre.y + reach) - corner.y};
    for_each(*stream_, size, AddDrop{layout_, now_.data(), before_.data(), corner, drop});
}

void Pool::randomise(std::uint64_t seed) {
    for_each(*stream_, Size{side(), side()}, Randomise{layout_, now_.data(), before_.data(), seed});
}

std::vector<float> Pool::heights(int top, int rows) const {
    const std::size_t pitch = layout_.pitch();
    const std::vector<float> padded = now_.download(*stream_, top * pitch, rows * pitch);
    std::vector<float> packed;
    packed.reserve(Size{side(), rows}.area());
    for (int y = 0; y < rows; ++y) {
        const float* row = padded.data() + layout_.index(0, y);
        packed.insert(packed.end(), row, row + side());
    }
    return packed;
}

const double* Pool::measure_energy() {
    double* sums = energy_sums_.data();
    for_each(*stream_, Size{side(), energy_bands}, ColumnEnergy{view(), {layout_, before_.data()}, decay_, sums});
    for_each(*stream_, energy_groups, FoldSums{sums, energy_sums_.size(), energy_groups});
    for_each(*stream_, 1, FoldSums{sums, energy_groups, 1});
    return sums;
}

double Pool::energy() {
    measure_energy();
    return energy_sums_.download(*stream_, 0, 1).front();
}

}  // namespace warpglass::ripples
