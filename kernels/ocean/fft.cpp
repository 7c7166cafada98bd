// The CPU's transform: radix 2 down the columns, a strip at a time. A butterfly then joins two rows under one twiddle
// factor, so it vectorises with no shuffles, and the strip stays in the cache.
#include "kernels/ocean/fft.hpp"

#include <array>
#include <cmath>
#include <numbers>
#include <vector>

#include "core/in_pieces.hpp"
#include "kernels/ocean/cascades.hpp"

namespace warpglass::ocean {
namespace {

constexpr int strip_width = 16;
static_assert(Cascades::min_side % strip_width == 0);

struct StripRow {
    std::array<float, strip_width> real, imaginary;
};

class CpuFft final : public InverseFft {
public:
    CpuFft(int side, int count) : side_(side), count_(count), reversed_(side), twiddles_(side / 2) {
        for (int i = 1; i < side; ++i) reversed_[i] = reversed_[i / 2] / 2 + i % 2 * side / 2;
        for (int i = 0; i < side / 2; ++i) {
            const double angle = 2 * std::numbers::pi * i / side;
            twiddles_[i] = {static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))};
        }
    }

    void run(float2* squares, Progress& progress) override {
        const std::size_t strips = side_ / strip_width;
        // The rows are the columns of the same square, read with its strides exchanged.
        const auto transform_all = [&](int along, int across, Progress&& pass) {
            in_pieces(pass, count_ * strips, 4, [&](std::size_t begin, std::size_t end) {
#pragma omp parallel
                {
                    std::vector<StripRow> rows(side_);
#pragma omp for
                    for (std::size_t strip = begin; strip < end; ++strip) {
                        float2* square = squares + strip / strips * Size{side_, side_}.area();
                        transform(square + strip % strips * strip_width * across, along, across, rows.data());
                    }
                }
            });
        };
        transform_all(side_, 1, progress.part(0, 0.5F));
        transform_all(1, side_, progress.part(0.5F, 1));
    }

private:
    WARPGLASS_VECTORISED void transform(float2* values, int along, int across, StripRow* strip) const {
        for (int i = 0; i < side_; ++i) {
            StripRow& row = strip[reversed_[i]];
            for (int lane = 0; lane < strip_width; ++lane) {
                row.real[lane] = values[i * along + lane * across].x;
                row.imaginary[lane] = values[i * along + lane * across].y;
            }
        }
        for (int half = 1, stride = side_ / 2; half < side_; half *= 2, stride /= 2) {
            for (int start = 0; start < side_; start += 2 * half) {
                for (int i = 0; i < half; ++i)
                    butterfly(strip[start + i], strip[start + i + half], twiddles_[i * stride]);
            }
        }
        for (int i = 0; i < side_; ++i) {
            for (int lane = 0; lane < strip_width; ++lane) {
                values[i * along + lane * across] = {strip[i].real[lane], strip[i].imaginary[lane]};
            }
        }
    }

    static WARPGLASS_HD void butterfly(StripRow& even, StripRow& odd, float2 twiddle) {
#pragma omp simd
        for (int lane = 0; lane < strip_width; ++lane) {
            const float real = twiddle.x * odd.real[lane] - twiddle.y * odd.imaginary[lane];
            const float imaginary = twiddle.x * odd.imaginary[lane] + twiddle.y * odd.real[lane];
            odd.real[lane] = even.real[lane] - real;
            odd.imaginary[lane] = even.imaginary[lane] - imaginary;
            even.real[lane] += real;
            even.imaginary[lane] += imaginary;
        }
    }

    int side_;
    int count_;
    std::vector<int> reversed_;  // each index with its bits in the other order
    std::vector<float2> twiddles_;
};

}  // namespace

std::unique_ptr<InverseFft> make_inverse_fft([[maybe_unused]] const Stream& stream, int side, int count) {
#if WARPGLASS_HAS_CUDA
    if (stream.is_cuda()) return make_cufft(stream, side, count);
#endif
    return std::make_unique<CpuFft>(side, count);
}

}  // namespace warpglass::ocean
