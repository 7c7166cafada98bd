#include "warpglass/compute/texture.hpp"

#include <cmath>

#include "core/random.hpp"
#include "support/backend_test.hpp"
#include "warpglass/compute/array.hpp"
#include "warpglass/compute/for_each.hpp"

namespace warpglass {
namespace {

using Domain = TextureDescription::Domain;

template <class T, int Dimensions>
struct Read {
    Sampler<T, Dimensions> sampler;
    const float3* points;
    typename Sampler<T, Dimensions>::Result* results;

    WARPGLASS_HD void operator()(std::size_t index) const {
        const float3 point = points[index];
        if constexpr (Dimensions == 2) {
            results[index] = sampler(point.x, point.y);
        } else {
            results[index] = sampler(point.x, point.y, point.z);
        }
    }
};

// Every channel of the sample at each point.
template <class T, int Dimensions>
std::vector<float> read(const Stream& stream, const Texture<T, Dimensions>& texture, const std::vector<float3>& at) {
    using Result = typename Sampler<T, Dimensions>::Result;
    const Array<float3> points(stream, at);
    Array<float> results(stream, at.size() * (sizeof(Result) / 4));
    for_each(stream, at.size(),
             Read<T, Dimensions>{texture.sampler(), points.data(), reinterpret_cast<Result*>(results.data())});
    return results.download(stream);
}

std::string refusal(const Stream& stream, std::array<int, 2> size, const TextureDescription& description) {
    try {
        const Texture2D<float> texture(stream, size, std::vector<float>(4), description);
    } catch (const UsageError& error) {
        return error.what();
    }
    return {};
}

const std::vector<float> ramp{0, 1, 2, 3, 8, 9, 10, 11};  // 4x2

using Textures = BackendTest;
ON_BOTH_BACKENDS(Textures);

TEST_P(Textures, TexelCentresLieAtHalvesAndEdgesClamp) {
    const Texture2D<float> linear(stream(), {4, 2}, ramp);
    EXPECT_EQ(read(stream(), linear, {{2.5, 0.5, 0}, {2, 1, 0}, {0.75, 1.5, 0}, {-9, -9, 0}, {99, 99, 0}}),
              (std::vector<float>{2, 5.5, 8.25, 0, 11}));
    const Texture2D<float> point(stream(), {4, 2}, ramp, {.filter = TextureFilter::point});
    EXPECT_EQ(read(stream(), point, {{1.9F, 0.9F, 0}, {2, 1, 0}, {4, 2, 0}}), (std::vector<float>{1, 10, 11}));
}

struct WriteDigits {
    TextureWriter<std::uint16_t> texture;

    WARPGLASS_HD void operator()(std::size_t index) const {
        const int x = static_cast<int>(index) % 5, y = static_cast<int>(index) / 5 % 3,
                  z = static_cast<int>(index) / 15;
        texture.store(x, y, z, static_cast<std::uint16_t>(x + 10 * y + 100 * z));
    }
};

TEST_P(Textures, AKernelFillsAWritableOne) {
    auto texture = Texture3D<std::uint16_t>::writable(stream(), {5, 3, 2});
    for_each(stream(), 30, WriteDigits{texture.writer()});
    const std::vector<float> samples = read(stream(), texture, {{4.5, 2.5, 1.5}, {1.5, 1.5, 0.5}});
    EXPECT_NEAR(samples[0] * 65535, 124, 0.1);
    EXPECT_NEAR(samples[1] * 65535, 11, 0.1);
    EXPECT_THROW(Texture3D<float>(stream(), {4, 2, 1}, ramp).writer(), UsageError);
}

TEST_P(Textures, WrappingBlendsAcrossTheSeam) {
    const Texture2D<float> texture(stream(), {4, 2}, ramp, {.address = TextureAddress::wrap, .normalised = true});
    EXPECT_EQ(read(stream(), texture, {{0, 0.25, 0}, {-2.875, 5.75, 0}, {0.375, 1, 0}}),
              (std::vector<float>{1.5, 8, 5}));
}

TEST_P(Textures, ADomainSpansItsOwnAxisInEitherDirection) {
    const Texture2D<float> texture(stream(), {4, 2}, ramp, {.domain = {Domain{16, 8}}});
    EXPECT_EQ(read(stream(), texture, {{15, 0.5, 0}, {10, 1.5, 0}}), (std::vector<float>{0, 10.5}));
    EXPECT_EQ(texture.describe(), "4x2 float, linear, clamp, x from 16 to 8, y in texels");
}

TEST_P(Textures, IntegersReadAsFractionsAndTheFirstAxisIsFastest) {
    std::vector<std::uint16_t> texels(24);
    texels[1 + 2 * (2 + 3 * 3)] = 65535;
    const Texture3D<std::uint16_t> texture(stream(), {2, 3, 4}, texels);
    const std::vector<float> values = read(stream(), texture, {{1.5, 2.5, 3.5}, {1, 2, 3}});
    EXPECT_EQ(values[0], 1);
    EXPECT_NEAR(values[1], 0.125, 1e-4);
}

TEST_P(Textures, TakeDeviceMemoryAndMoveWithTheirTexels) {
    Texture2D<float> first(stream(), {4, 2}, std::vector<float>(8));
    const Array<float> texels(stream(), ramp);
    first.upload(stream(), {texels.data(), texels.size()});
    const Texture2D<float> second = std::move(first);
    EXPECT_EQ(read(stream(), second, {{3.5, 1.5, 0}}), std::vector<float>{11});
    EXPECT_THROW(first.sampler(), UsageError);  // NOLINT(bugprone-use-after-move)
}

TEST_P(Textures, WhatCudaWouldRefuseOrChangeIsNamed) {
    // nvcc 12.0 would drop the domain if the member before it were skipped.
    EXPECT_EQ(
        refusal(stream(), {2, 2}, {.address = TextureAddress::wrap, .normalised = false, .domain = {Domain{0, 1}}}),
        "CUDA wraps only normalised coordinates, and would clamp y: set `normalised`, or give that axis a domain");
    EXPECT_EQ(refusal(stream(), {2, 0}, {}), "a texture cannot be 2x0: it must be from 1x1 to 131072x65536");
    EXPECT_EQ(refusal(stream(), {2, 65537}, {}), "a texture cannot be 2x65537: it must be from 1x1 to 131072x65536");
    EXPECT_EQ(refusal(stream(), {2, 3}, {}), "a 2x3 texture takes 6 texels, not 4");
    EXPECT_EQ(refusal(stream(), {2, 2}, {.domain = {Domain{3, 3}}}),
              "the domain of x, from 3 to 3, must have a finite length that is not zero");
    EXPECT_EQ(refusal(stream(), {2, 2}, {.domain = {std::nullopt, std::nullopt, Domain{0, 1}}}),
              "a 2D texture has no z axis for a domain");
}

TEST(CpuSampler, NoCoordinateLeadsOutsideTheTexels) {
    const Stream stream{Device()};
    for (const TextureAddress address : {TextureAddress::clamp, TextureAddress::wrap}) {
        const Texture2D<float> texture(stream, {4, 2}, ramp, {.address = address, .normalised = true});
        for (const float value : read(stream, texture, {{NAN, INFINITY, 0}, {-INFINITY, 1e30F, 0}, {-1e9F, NAN, 0}}))
            EXPECT_TRUE(value >= 0 && value <= 11) << value;
    }
}

template <class T, class Channel, int Dimensions>
void expect_hardware_to_agree(const std::array<int, Dimensions>& size, float full_scale) {
    std::size_t count = 1;
    for (const int length : size) count *= length;
    std::vector<T> texels(count);
    for (std::size_t index = 0; index < count * sizeof(T) / sizeof(Channel); ++index)
        reinterpret_cast<Channel*>(texels.data())[index] = static_cast<Channel>(full_scale * random_unit(1, index));
    // Inside and outside the texture, and never on the border of two texels, where point sampling may go either way.
    const auto anywhere = [](std::uint64_t seed, std::size_t index) {
        return (std::floor(random_unit(seed, index) * 3072) + 0.5F) / 1024 - 1;
    };

    const Stream cpu{Device()};
    const Stream gpu{Device(*system_cuda(), 0)};
    const TextureAddress wrap = TextureAddress::wrap;
    const TextureDescription descriptions[]{
        {}, {.normalised = true}, {.address = wrap, .normalised = true}, {.domain = {Domain{1, 0}}}};
    for (TextureDescription description : descriptions) {
        const auto reach = [&](int axis) {
            return description.normalised || description.domain[axis] ? 1 : static_cast<float>(size[axis % Dimensions]);
        };
        std::vector<float3> points;
        for (std::size_t index = 0; index < 2000; ++index)
            points.push_back(
                {anywhere(2, index) * reach(0), anywhere(3, index) * reach(1), anywhere(4, index) * reach(2)});
        for (const TextureFilter filter : {TextureFilter::point, TextureFilter::linear}) {
            description.filter = filter;
            const Texture<T, Dimensions> hardware(gpu, size, texels, description);
            const std::vector<float> actual = read(gpu, hardware, points);
            const std::vector<float> expected =
                read(cpu, Texture<T, Dimensions>(cpu, size, texels, description), points);
            const double tolerance = filter == TextureFilter::point ? 1e-6 : Dimensions / 256.0;
            for (std::size_t index = 0; index < actual.size(); ++index)
                ASSERT_NEAR(actual[index], expected[index], tolerance) << hardware.describe();
        }
    }
}

TEST(CpuSampler, MatchesTheHardwareWithinItsEightBitWeights) {
    SKIP_WITHOUT_CUDA();
    expect_hardware_to_agree<uchar4, unsigned char, 2>({13, 7}, 256);
    expect_hardware_to_agree<float, float, 2>({5, 1}, 1);
    expect_hardware_to_agree<float4, float, 3>({5, 9, 3}, 1);
    expect_hardware_to_agree<std::uint16_t, std::uint16_t, 3>({7, 3, 1}, 65536);
}

}  // namespace
}  // namespace warpglass
