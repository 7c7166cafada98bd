#include "kernels/ocean/fft.hpp"

#include <kissfft/kiss_fft.h>

#include <algorithm>
#include <array>
#include <vector>

#include "kernels/ocean/cascades.hpp"

namespace warpglass::ocean {
namespace {

class KissFft final : public InverseFft {
public:
    KissFft(int side, int count) : side_(side), count_(count) {
        std::size_t bytes = 0;
        kiss_fft_alloc(side, 1, nullptr, &bytes);
        plan_memory_.resize(bytes);
        plan_ = kiss_fft_alloc(side, 1, plan_memory_.data(), &bytes);
    }

    void run(float2* squares) override {
        auto* values = reinterpret_cast<kiss_fft_cpx*>(squares);
#pragma omp parallel for schedule(dynamic)
        for (int square = 0; square < count_; ++square) {
            kiss_fft_cpx* first = values + square * Size{side_, side_}.area();
            for (int row = 0; row < side_; ++row) transform_row(first + row * side_);
            transpose(first);
            for (int row = 0; row < side_; ++row) transform_row(first + row * side_);
            transpose(first);
        }
    }

private:
    // Half the rows of a band-limited spectrum are empty.
    void transform_row(kiss_fft_cpx* row) const {
        if (std::all_of(row, row + side_, [](kiss_fft_cpx value) { return value.r == 0 && value.i == 0; })) return;
        std::array<kiss_fft_cpx, Cascades::max_side> result;
        kiss_fft(plan_, row, result.data());
        std::copy_n(result.begin(), side_, row);
    }

    void transpose(kiss_fft_cpx* square) const {
        constexpr int tile = 8;  // a cache line
        for (int top = 0; top < side_; top += tile) {
            for (int left = 0; left <= top; left += tile) {
                for (int y = top; y < top + tile; ++y) {
                    for (int x = left; x < std::min(left + tile, y); ++x) {
                        std::swap(square[y * side_ + x], square[x * side_ + y]);
                    }
                }
            }
        }
    }

    int side_;
    int count_;
    std::vector<std::byte> plan_memory_;
    kiss_fft_cfg plan_;
};

}  // namespace

std::unique_ptr<InverseFft> make_inverse_fft([[maybe_unused]] const Stream& stream, int side, int count) {
#if WARPGLASS_HAS_CUDA
    if (stream.is_cuda()) return make_cufft(stream, side, count);
#endif
    return std::make_unique<KissFft>(side, count);
}

}  // namespace warpglass::ocean
