#pragma once

#include <memory>

#include "core/progress.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass::ocean {

// Inverse transforms of a batch of complex squares, in place and unscaled: each becomes the sum of c(k) exp(i k.x).
class InverseFft {
public:
    virtual ~InverseFft() = default;

    virtual void run(float2* squares, Progress& progress = unwatched()) = 0;
};

// Throws Error on CUDA if cuFFT is not installed.
std::unique_ptr<InverseFft> make_inverse_fft(const Stream& stream, int side, int count);

std::unique_ptr<InverseFft> make_cufft(const Stream& stream, int side, int count);

}  // namespace warpglass::ocean
