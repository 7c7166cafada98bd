#include <algorithm>
#include <cstring>
#include <random>

#include "kernels/image/filter_cache.hpp"
#include "kernels/image/landscape.hpp"
#include "support/backend_test.hpp"

namespace warpglass::image {
namespace {

constexpr FilterKind denoisers[] = {FilterKind::bilateral, FilterKind::knn, FilterKind::nlm};

// A copy in host memory.
struct HostPixels : Pixels {
    HostPixels(const Stream& stream, const Pixels& pixels) : Pixels(pixels), memory(bytes()) {
        stream.copy(memory.data(), data, bytes());
        stream.synchronize();
        data = memory.data();
    }

    std::vector<std::byte> memory;
};

class ImageFilters : public BackendTest {
protected:
    template <class Paint>
    FilterCache filter_cache_with(Size size, bool deep, Paint paint) const {
        FilterCache filter_cache(stream(), size, deep);
        HostPixels painted(stream(), filter_cache.source());
        for (int i = 0; i < size.width * size.height; ++i)
            painted.store(i % size.width, i / size.width, paint(i % size.width, i / size.width));
        stream().copy(filter_cache.source().data, painted.data, painted.bytes());
        stream().synchronize();
        return filter_cache;
    }

    HostPixels filtered(FilterCache& filter_cache, const Filtering& filtering, int first_row = 0) const {
        filter_cache.restart(filtering, first_row);
        filter_cache.finish();
        return {stream(), filter_cache.result()};
    }
};

ON_BOTH_BACKENDS(ImageFilters);

TEST_P(ImageFilters, SobelOfARampIsTwiceItsSlope) {
    for (const auto& [deep, unit] : {std::pair{false, 1.0F}, {true, 1.0F}, {true, 0x1p-80F}, {true, 0x1p80F}}) {
        FilterCache filter_cache = filter_cache_with({23, 19}, deep, [unit = unit](int x, int y) {
            return Vec4{Vec3{7.0F * x, 200 - 9.0F * y, 3.0F * x + 4.0F * y} * unit, 77};
        });
        const HostPixels edges = filtered(filter_cache, {FilterKind::sobel});
        for (int i = 0; i < 21 * 17; ++i) {
            const Vec4 pixel = edges.load(1 + i % 21, 1 + i / 21);
            ASSERT_LT(length(pixel.xyz * (1 / unit) - Vec3{14, 18, 10}), 1e-5) << i;
            ASSERT_EQ(pixel.w, 77);
        }
    }
}

TEST_P(ImageFilters, EachEqualsThePlainVersionAtAnySizeAndInBands) {
    std::mt19937 random(7);
    const auto paint = [&](int x, int y) {
        const auto noisy = [&](int level) { return static_cast<float>(level + random() % 50); };
        return Vec4{{noisy(x % 200), noisy(4 * y), noisy((x / 5 + y / 7) % 2 * 200)}, noisy(0)};
    };
    const std::pair<Size, int> sizes_and_radii[] = {
        {{1, 1}, 3}, {{2, 9}, 10}, {{67, 37}, 2}, {{261, 3}, 1}, {{30, 5}, 5}};
    for (const auto& [size, radius] : sizes_and_radii) {
        for (const bool deep : {false, true}) {
            FilterCache filter_cache = filter_cache_with(size, deep, paint);
            const HostPixels source(stream(), filter_cache.source());
            for (const FilterKind kind : {FilterKind::sobel, FilterKind::bilateral, FilterKind::knn, FilterKind::nlm}) {
                const Filtering filtering{.kind = kind, .radius = radius, .noise = 15, .origin = 40};
                const HostPixels result = filtered(filter_cache, filtering, 2);
                for (int i = 0; i < size.width * size.height; ++i) {
                    const int x = i % size.width, y = i / size.width;
                    const Vec3 gap = result.load(x, y).xyz - plain_filter(filtering, source, x, y);
                    ASSERT_LT(std::max({std::abs(gap.x), std::abs(gap.y), std::abs(gap.z)}), deep ? 0.003 : 0.503)
                        << "filter " << static_cast<int>(kind) << " at " << x << ", " << y << " of " << size.width;
                    ASSERT_EQ(result.load(x, y).w, source.load(x, y).w);
                }
            }
        }
    }
}

TEST_P(ImageFilters, DenoisingRaisesPsnr) {
    constexpr Size size{320, 180};
    FilterCache filter_cache(stream(), size, false);
    paint_landscape(stream(), filter_cache.source(), 1, 0);
    const HostPixels clean(stream(), filter_cache.source());
    const auto psnr = [&](const Pixels& pixels) {
        double sum = 0;
        for (int i = 0; i < size.width * size.height; ++i) {
            const Vec3 gap =
                pixels.load(i % size.width, i / size.width).xyz - clean.load(i % size.width, i / size.width).xyz;
            sum += dot(gap, gap);
        }
        return 10 * std::log10(255.0 * 255 * 3 * size.area() / sum);
    };
    paint_landscape(stream(), filter_cache.source(), 1, 15);
    const double noisy = psnr(HostPixels(stream(), filter_cache.source()));
    EXPECT_NEAR(noisy, 20 * std::log10(255.0 / 15), 0.2);
    for (const FilterKind kind : denoisers) {
        const double denoised = psnr(filtered(filter_cache, {.kind = kind, .noise = 15}));
        std::printf("filter %d: %.1f dB from %.1f\n", static_cast<int>(kind), denoised, noisy);
        EXPECT_GT(denoised, noisy + 4) << static_cast<int>(kind);
    }
}

TEST_P(ImageFilters, AnOutlierOfAnySizeStaysWhereItIs) {
    FilterCache filter_cache = filter_cache_with({20, 20}, true, [](int x, int y) {
        const float value = x == 9 && y == 9 ? 1e12F : 0.25F;
        return Vec4{{value, value, value}, 1};
    });
    for (const FilterKind kind : denoisers) {
        const HostPixels result = filtered(filter_cache, {.kind = kind, .noise = 0.05F});
        EXPECT_NEAR(result.load(9, 9).xyz.x, 1e12, 1e7);
        for (int x = 10; x < 20; ++x) EXPECT_NEAR(result.load(x, 9).xyz.x, 0.25, 1e-5) << x;
    }
}

}  // namespace
}  // namespace warpglass::image
