#include <algorithm>
#include <cstring>
#include <random>

#include "kernels/image/filter_cache.hpp"
#include "kernels/image/landscape.hpp"
#include "kernels/image/sampling.hpp"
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
        std::vector<Vec4> values(size.area());
        for (int i = 0; i < size.width * size.height; ++i) values[i] = paint(i % size.width, i / size.width);
        FilterCache filter_cache(stream(), size, deep);
        filter_cache.source().upload(stream(), std::as_bytes(std::span(values)), {4, 4});
        return filter_cache;
    }

    HostPixels filtered(FilterCache& filter_cache, const Filtering& filtering, int first_row = 0) const {
        filter_cache.set_filtering(filtering, first_row);
        filter_cache.finish();
        return {stream(), filter_cache.result().full()};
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
            const HostPixels source(stream(), filter_cache.source().full());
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
    paint_landscape(stream(), filter_cache.source().full(), 1, 0);
    const HostPixels clean = filtered(filter_cache, {});
    const auto psnr = [&](const Pixels& pixels) {
        double sum = 0;
        for (int i = 0; i < size.width * size.height; ++i) {
            const Vec3 gap =
                pixels.load(i % size.width, i / size.width).xyz - clean.load(i % size.width, i / size.width).xyz;
            sum += dot(gap, gap);
        }
        return 10 * std::log10(255.0 * 255 * 3 * size.area() / sum);
    };
    paint_landscape(stream(), filter_cache.source().full(), 1, 15);
    const double noisy = psnr(filtered(filter_cache, {}));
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

TEST_P(ImageFilters, SamplingFollowsPolynomialsAndAveragesWhatItCannotShow) {
    FilterCache filter_cache = filter_cache_with({16, 16}, true, [](int x, int y) {
        return Vec4{{1.0F * x * x + y, 2.0F * x - y, 100.0F * ((x + y) % 2)}, 1};
    });
    Levels levels = filter_cache.source().levels();
    std::vector<HostPixels> copies;
    copies.reserve(levels.count);
    for (int i = 0; i < levels.count; ++i) levels.level[i] = copies.emplace_back(stream(), levels.level[i]);
    for (float x = 4; x < 12; x += 0.3F) {
        const float y = 15 - x, column = x - 0.5F, row = y - 0.5F;
        EXPECT_EQ(sample(levels, Sampling::nearest, 0, x, y).xyz.y, 2 * std::floor(x) - std::floor(y));
        EXPECT_NEAR(sample(levels, Sampling::bilinear, 0, x, y).xyz.y, 2 * column - row, 1e-4);
        EXPECT_NEAR(sample(levels, Sampling::bicubic, 0, x, y).xyz.x, column * column + row, 1e-4);
        const Vec3 reduced = sample(levels, Sampling::nearest, 1.4F, x, y).xyz;
        EXPECT_NEAR(reduced.y, 2 * column - row, 1e-4);
        EXPECT_NEAR(reduced.z, 50, 1e-4);
    }
}

}  // namespace
}  // namespace warpglass::image
