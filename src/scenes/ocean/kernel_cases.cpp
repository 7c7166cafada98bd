#include "scenes/ocean/kernel_cases.hpp"

#include <fmt/format.h>

#include <cmath>
#include <complex>

#include "scenes/ocean/renderer.hpp"

namespace warpglass::ocean {
namespace {

constexpr int cascade_count = Cascades::max_count;
constexpr int transforms = Fields::transforms * cascade_count;

// A whole frame's kernels: spectra, transforms, foam, slopes and the mesh.
class OceanRun final : public KernelRun {
public:
    OceanRun(const Stream& stream, int side)
        : stream_(stream),
          waves_(stream, side, cascade_count, {}, 1),
          surface_(stream, waves_.cascades()),
          fan_(Camera().fan({1920, 1080}, 2, Quality::named("high").mesh)),
          vertices_(stream, fan_.vertices.area()),
          slopes_(stream, waves_.cascades().stack().area()) {
        waves_.set_foam_life(5);
    }

    std::string check() override {
        run();
        const float measured = waves_.significant_height();
        const float expected = Spectrum(waves_.sea()).significant_height();
        if (!(std::abs(measured / expected - 1) < 0.03F)) throw Error("the waves do not have their spectrum's height");
        return fmt::format("the significant height is {:.3f} m, and the spectrum's integral gives {:.3f} m", measured,
                           expected);
    }

    void run() override {
        waves_.advance(1);
        surface_.write(stream_, waves_.fields(), fan_, {vertices_.data(), vertices_.size()},
                       {slopes_.data(), waves_.cascades().stack()});
    }

private:
    const Stream& stream_;
    Waves waves_;
    Surface surface_;
    Fan fan_;
    Array<Vertex> vertices_;
    Array<Half4> slopes_;
};

// The transforms alone. They are timed on zeros, since anything else would overflow when transformed over and over.
class TransformRun final : public KernelRun {
public:
    TransformRun(const Stream& stream, int side)
        : stream_(stream),
          side_(side),
          squares_(stream, transforms * Size{side, side}.area()),
          fft_(make_inverse_fft(stream, side, transforms)) {}

    std::string check() override {
        const std::size_t last_square = squares_.size() - Size{side_, side_}.area();
        squares_.upload(stream_, std::array{float2{1, 0}}, last_square + 1);
        run();
        const std::vector<float2> row = squares_.download(stream_, last_square, side_);
        squares_.clear(stream_);
        for (int x = 0; x < side_; ++x) {
            const std::complex expected = std::polar(1.0F, two_pi * static_cast<float>(x) / static_cast<float>(side_));
            if (!(std::abs(std::complex(row[x].x, row[x].y) - expected) < 1e-4F))
                throw Error("the transform of one coefficient is not its wave");
        }
        return "one coefficient becomes its wave";
    }

    void run() override { fft_->run(squares_.data()); }

private:
    const Stream& stream_;
    int side_;
    Array<float2> squares_;
    std::unique_ptr<InverseFft> fft_;
};

template <class Run>
KernelCase make_case(const char* name, int count, int side) {
    return {.name = fmt::format("{}-{}x{}", name, count, side),
            .unit = "texels/s",
            .work = static_cast<double>(side) * side * cascade_count,
            .start = [=](const Stream& stream) { return std::make_unique<Run>(stream, side); }};
}

}  // namespace

std::vector<KernelCase> kernel_cases(Device device) {
    if (!device.is_cuda()) return {make_case<OceanRun>("ocean", cascade_count, 256)};
    return {make_case<OceanRun>("ocean", cascade_count, 1024),
            not_in_quick_run(make_case<TransformRun>("cufft", transforms, 1024))};
}

}  // namespace warpglass::ocean
