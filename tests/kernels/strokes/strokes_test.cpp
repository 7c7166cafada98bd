#include <cmath>
#include <random>

#include "kernels/strokes/flow.hpp"
#include "kernels/strokes/shapes.hpp"
#include "kernels/values/derived.hpp"
#include "support/backend_test.hpp"
#include "support/test_array.hpp"

namespace warpglass {
namespace {

class Strokes : public BackendTest {
protected:
    static constexpr Size picture{96, 64};

    // Placed coordinates are pixels.
    strokes::Target target() {
        keys = {stream(), picture.area()};
        return {keys.data(), nullptr, picture, {{{1, 0, 0}, 0}, {{0, 1, 0}, 0}, {{}, 1}, {4, 4, 92, 60}, 0.01F, {}}};
    }

    // The samples lie at their indices, less half of the side, so the origin is in the middle.
    template <class Velocity>
    std::vector<std::vector<Vec3>> streamlines(int side, bool is_flat, float spacing, const Velocity& velocity) {
        const int layers = is_flat ? 1 : side;
        const float half = static_cast<float>(side - 1) / 2;
        std::vector<double> values;
        for (int index = 0; index < layers * side * side; ++index) {
            const int x = index % side, y = index / side % side, z = index / side / side;
            const Vec3 own = velocity(
                Vec3{static_cast<float>(x) - half, static_cast<float>(y) - half, static_cast<float>(z) - half});
            values.insert(values.end(), {own.x, own.y, own.z});
        }
        const TestArray vectors(stream(), values, {layers, side, side, 3}, ElementType::float32, Strides::padded);
        const Vec3 used{1, 1, is_flat ? 0.0F : 1.0F};
        strokes::Flow flow;
        flow.vectors = vectors.view();
        flow.is_flat = is_flat;
        flow.to_samples = flow.to_placed = used;
        flow.sample_offset = used * half;
        flow.low = used * -half;
        flow.sides = used * (2 * half);
        flow.spacing = spacing;
        strokes::Streamlines lines;
        lines.trace(stream(), flow);
        return lines.download(stream(), flow);
    }

    Array<std::uint64_t> keys;
};
ON_BOTH_BACKENDS(Strokes);

TEST_P(Strokes, CoverEachPixelByItsDistanceFromTheNearestSegment) {
    std::mt19937 random(3);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    for (const float width : {1.0F, 2.5F, 7.0F}) {
        std::vector<double> places(40);
        for (double& place : places) place = static_cast<float>(std::uniform_real_distribution(-40.0, 130.0)(random));
        places[2] = places[0];
        places[7] = places[5];
        const TestArray rows(stream(), places, {20, 2});
        strokes::Vertices vertices{{rows.view(), {}}, {}, width};
        strokes::draw_paths(stream(), target(), vertices, 2);
        const std::vector<std::uint64_t> drawn = keys.download(stream());
        for (int pixel = 0; pixel < std::ssize(drawn); ++pixel) {
            const int column = pixel % picture.width, row = pixel / picture.width;
            double nearest = INFINITY;
            for (std::size_t at = 0; at < places.size(); at += 4) {
                const double x = column + 0.5 - places[at], y = row + 0.5 - places[at + 1],
                             dx = places[at + 2] - places[at], dy = places[at + 3] - places[at + 1];
                const double share = std::clamp((x * dx + y * dy) / (dx * dx + dy * dy), 0.0, 1.0);
                nearest = std::min(nearest, std::hypot(x - share * dx, y - share * dy));
            }
            const bool is_in_view = column >= 4 && column < 92 && row >= 4 && row < 60;
            ASSERT_NEAR(drawn[pixel] >> 56, is_in_view ? 255 * std::clamp(width / 2 + 0.5 - nearest, 0.0, 1.0) : 0, 1)
                << column << ", " << row;
        }
    }
}

TEST_P(Strokes, LeaveOutWhatIsNotFiniteOrNamesNoVertex) {
    const TestArray rows(stream(), {10, 10, NAN, 20, INFINITY, 5, 3e38, -3e38, -1e30, 1e30}, {5, 2});
    const TestArray segments(stream(), {0, 1, 2, 0, 3, 4, 0, 5, -1, 0}, {5, 2}, ElementType::int32);
    strokes::draw_segments(stream(), target(), {{rows.view(), {}}, {}, 2}, segments.view());
    EXPECT_EQ(std::ranges::max(keys.download(stream())), 0);
}

TEST_P(Strokes, StreamlinesKeepTheirStreamFunctionAndTheirSpacing) {
    constexpr float wave = 0.03F, spacing = 12;
    const auto lines = streamlines(301, true, spacing, [](Vec3 at) {
        return Vec3{0.5F + std::sin(wave * at.x) * std::cos(wave * at.y),
                    -std::cos(wave * at.x) * std::sin(wave * at.y), 0};
    });
    const auto stream_function = [](Vec3 at) {
        return 0.5 * at.y + std::sin(wave * at.x) * std::sin(wave * at.y) / wave;
    };
    for (const std::vector<Vec3>& line : lines) {
        // Neighbouring lines differ by about 10.
        for (const Vec3 place : line) ASSERT_NEAR(stream_function(place), stream_function(line.front()), 0.3);
        for (const std::vector<Vec3>* other = lines.data(); other != &line; ++other) {
            for (const Vec3 place : line) {
                const Vec3 nearest = std::ranges::min(*other, {}, [&](Vec3 each) { return length(each - place); });
                ASSERT_GT(length(nearest - place), 0.33F * spacing);
            }
        }
    }
    for (int y = -140; y <= 140; y += 20) {
        for (int x = -140; x <= 140; x += 20) {
            float nearest = INFINITY;
            for (const std::vector<Vec3>& line : lines) {
                for (const Vec3 place : line)
                    nearest = std::min(nearest, length(place - Vec3{static_cast<float>(x), static_cast<float>(y), 0}));
            }
            EXPECT_LT(nearest, 1.7F * spacing) << x << ", " << y;
        }
    }
}

TEST_P(Strokes, StreamlinesOfAVortexCloseAndThoseInAVolumeAreHelices) {
    for (const std::vector<Vec3>& line : streamlines(101, true, 10, [](Vec3 at) { return Vec3{-at.y, at.x, 0}; })) {
        if (length(line.front()) < 48) {
            EXPECT_LT(length(line.front() - line.back()), 7);
        }
    }
    const auto helices = streamlines(33, false, 5, [](Vec3 at) { return Vec3{-at.y, at.x, 3}; });
    EXPECT_GT(helices.size(), 20);
    for (const std::vector<Vec3>& line : helices) {
        const Vec3 first = line.front(), last = line.back();
        const double turn = (last.z - first.z) / 3;
        EXPECT_NEAR(last.x, first.x * std::cos(turn) - first.y * std::sin(turn), 0.3);
        EXPECT_NEAR(last.y, first.x * std::sin(turn) + first.y * std::cos(turn), 0.3);
    }
}

TEST_P(Strokes, AFlowThatRestsOrIsNotFiniteHasNoStreamlines) {
    for (const float value : {0.0F, NAN, INFINITY})
        EXPECT_TRUE(streamlines(21, true, 3, [value](Vec3) { return Vec3{value, value, 0}; }).empty());
}

TEST_P(Strokes, SmoothingIsTheWeightedMeanOfThePast) {
    constexpr double weight = 0.97;
    std::vector<double> values(9000);
    for (std::size_t index = 0; index < values.size(); ++index)
        values[index] = index == 77 ? NAN : std::sin(static_cast<double>(index * index));
    const TestArray samples(stream(), values, {std::ssize(values), 1}, ElementType::float64, Strides::reversed);
    DerivedArray smoother;
    std::vector<double> smoothed(values.size());
    stream().copy(smoothed.data(), smoother.smooth(stream(), samples.view(), weight).data,
                  smoothed.size() * sizeof(double));
    stream().synchronize();
    EXPECT_TRUE(is_gap(smoothed[77]));
    for (std::size_t index = 0; index < values.size(); index += 89) {
        double sum = 0, weights = 0;
        for (std::size_t past = 0; past <= index; ++past) {
            const double own = past == 77 ? 0 : std::pow(weight, index - past);
            sum += past == 77 ? 0 : own * values[past];
            weights += own;
        }
        ASSERT_NEAR(smoothed[index], sum / weights, 1e-8) << index;
    }
}

}  // namespace
}  // namespace warpglass
