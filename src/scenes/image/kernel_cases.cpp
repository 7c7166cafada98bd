#include "scenes/image/kernel_cases.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/random.hpp"
#include "kernels/image/filters.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::image {
namespace {

// The image is a noisy band of squares, over and over, so that it takes no time to make.
class FilterRun final : public KernelRun {
public:
    FilterRun(const Stream& stream, FilterKind kind, int side, bool deep)
        : stream_(stream),
          filtering_{kind},
          band_{nullptr, {side, band_rows}, deep},
          band_memory_(band_.bytes()),
          from_(stream, band_.bytes() * (side / band_rows)),
          to_(stream, from_.size()) {
        band_.data = band_memory_.data();
        for (int i = 0; i < side * band_rows; ++i) {
            const int x = i % side, y = i / side;
            const float level = (x / 12 + y / 12) % 2 == 0 ? 30 : 150;
            const auto noisy = [&](int channel) { return level + 70 * random_unit(channel, i); };
            band_.store(x, y, {{noisy(0), noisy(1), noisy(2)}, 255});
        }
        from_.upload(stream, band_memory_);
        for (std::size_t done = band_.bytes(); done < from_.size(); done *= 2)
            stream.copy(from_.data() + done, from_.data(), std::min(done, from_.size() - done));
    }

    std::string check() override {
        run();
        std::vector<std::byte> last_band = to_.download(stream_, to_.size() - band_.bytes(), band_.bytes());
        const Pixels result{last_band.data(), band_.size, band_.deep};
        constexpr int pixels = 256;
        float worst = 0;
        for (int i = 0; i < pixels; ++i) {
            // The upper rows of a band depend on the band above.
            const int x = i * (band_.size.width - 1) / (pixels - 1), y = band_rows - 1 - i % (band_rows / 2);
            const Vec3 gap = result.load(x, y).xyz - plain_filter(filtering_, band_, x, y);
            for (const float error : {gap.x, gap.y, gap.z}) {
                if (!(std::abs(error) < 0.51F)) throw Error("the image filter disagrees with the plain version");
                worst = std::max(worst, std::abs(error));
            }
        }
        return fmt::format("{} pixels lie within {:.2g} of a plain version in doubles, on a scale of 255", pixels,
                           worst);
    }

    void run() override {
        const Size size{band_.size.width, band_.size.width};
        apply_filter(stream_, filtering_, {from_.data(), size, band_.deep}, {to_.data(), size, band_.deep},
                     {0, size.height});
    }

private:
    static constexpr int band_rows = 32;

    const Stream& stream_;
    Filtering filtering_;
    Pixels band_;
    std::vector<std::byte> band_memory_;
    Array<std::byte> from_;
    Array<std::byte> to_;
};

KernelCase filter_case(const char* name, FilterKind kind, int side, bool deep = false) {
    const Pixels shape{nullptr, {side, side}, deep};
    return {.name = fmt::format("image-{}-{}", name, side),
            .unit = "pixels/s",
            .work = static_cast<double>(shape.size.area()),
            .bytes = kind == FilterKind::sobel ? 2 * static_cast<double>(shape.bytes()) : 0,
            .start = [=](const Stream& stream) { return std::make_unique<FilterRun>(stream, kind, side, deep); }};
}

}  // namespace

std::vector<KernelCase> kernel_cases(Device device) {
    const int large = device.is_cuda() ? 8192 : 2048;
    const int small = device.is_cuda() ? 4096 : 512;
    return {filter_case("sobel", FilterKind::sobel, large),
            not_in_quick_run(filter_case("sobel-float", FilterKind::sobel, large / 2, true)),
            filter_case("bilateral", FilterKind::bilateral, small),
            not_in_quick_run(filter_case("knn", FilterKind::knn, small)), filter_case("nlm", FilterKind::nlm, small)};
}

}  // namespace warpglass::image
