#include <gmock/gmock.h>
#include <unistd.h>

#include <numeric>
#include <random>

#include "feed/feed.hpp"
#include "support/backend_test.hpp"
#include "support/elements_of.hpp"
#include "support/test_array.hpp"
#include "support/test_program.hpp"

namespace warpglass {
namespace {

class ChecksTest : public BackendTest {
protected:
    void TearDown() override {
        if (feed) stream().synchronize();
        feed.reset();
    }

    void keep(const char* name, const TestArray& array, std::vector<warpglass_parameter> parameters = {{"keep", "5"}}) {
        warpglass_options options{};
        options.parameters = parameters.data();
        options.parameter_count = parameters.size();
        program.show(name, shown(array.view(), stream().handle()), options);
    }
    void keep_values(const char* name, const std::vector<double>& values,
                     std::vector<warpglass_parameter> parameters = {{"keep", "5"}},
                     ElementType type = ElementType::float32) {
        keep(name, TestArray(stream(), values, {std::ssize(values)}, type), std::move(parameters));
        stream().synchronize();
    }
    // The name, the step and the first index.
    std::string find() {
        const std::optional<protocol::Found> found = program.client->first_not_finite(true);
        return !found ? ""
                      : std::string(found->name.view()) + " " + std::to_string(found->step) + " " +
                            std::to_string(found->index[0]);
    }

    // By step, once this many have come.
    std::map<std::int64_t, std::vector<double>> kept(const std::string& name, std::size_t count) {
        if (!feed) feed.emplace(getpid(), stream().device());
        std::map<std::int64_t, std::vector<double>> arrays;
        eventually([&] {
            feed->poll(stream());
            arrays.clear();
            for (const History::Moment& moment : feed->history().moments()) {
                if (std::ranges::count(moment.from_rings, name) > 0)
                    arrays[moment.step] = elements_of(find_array(moment.arrays, name)->array, Stream(Device()));
            }
            return arrays.size() >= count;
        });
        return arrays;
    }

    TestProgram program;
    std::optional<Feed> feed;
};
ON_BOTH_BACKENDS(ChecksTest);

TEST_P(ChecksTest, ATightLoopGivesTheStepTheIndexAndEveryKeptArrayExactly) {
    using enum ElementType;
    constexpr std::array types{float16, bfloat16, float32, float64, complex64, complex128};
    std::mt19937 random(26);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    const auto below = [&](std::int64_t limit) { return static_cast<std::int64_t>(random() % limit); };
    for (int trial = 0; trial < 100; ++trial) {
        const std::string name = "u" + std::to_string(trial);
        const ArrayShape shape{1 + below(3), 2 + below(9), 1 + below(40)};
        const std::int64_t count = shape[0] * shape[1] * shape[2], bad_step = 1 + below(12), bad = below(count);
        std::deque<TestArray> arrays;
        std::map<std::int64_t, std::vector<double>> expected;
        for (std::int64_t step = 0; step < bad_step + 9; ++step) {
            std::vector<double> values(count);
            for (double& value : values) value = static_cast<double>(below(128));
            if (step >= bad_step) values[step == bad_step ? bad + below(count - bad) : 0] = INFINITY;
            if (step == bad_step) values[bad] = NAN;
            arrays.emplace_back(stream(), values, shape, types[trial % 6], all_strides[trial / 6 % 4]);
            if (step <= bad_step && step > bad_step - 5) expected[step] = values;
        }
        for (TestArray& array : arrays) {
            keep(name.c_str(), array);
            array.spoil(stream());
        }
        const protocol::Found found = program.client->first_not_finite(true).value();
        ASSERT_EQ(std::tuple(found.name.view(), found.step, found.rank), std::tuple(name, bad_step, 3));
        ASSERT_EQ((found.index[0] * shape[1] + found.index[1]) * shape[2] + found.index[2], bad);
        auto got = kept(name, expected.size());
        ASSERT_EQ(got.size(), expected.size());
        for (const auto& [step, values] : expected)
            ASSERT_THAT(got[step], testing::Pointwise(testing::NanSensitiveDoubleEq(), values));
        program.client->remove(name);
    }
}

TEST_P(ChecksTest, ANanCountsUnlessItHasBeenThereSinceTheFirstCall) {
    const double gap = bits_as<double>(gap_double_bits);
    for (const std::vector<double>& values :
         {std::vector<double>{NAN, 1, NAN, 1}, {NAN, gap, NAN, 1}, {NAN, 1, 2, gap}})
        keep_values("u", values, {{"keep", "2"}}, ElementType::float64);
    EXPECT_EQ(find(), "");
    keep_values("u", {NAN, 1, NAN, 1}, {{"keep", "2"}}, ElementType::float64);
    EXPECT_EQ(find(), "u 3 2");
    program.client->clear();
    keep_values("u", {NAN, INFINITY});
    EXPECT_EQ(find(), "u 0 1");
    program.client->clear();
    keep_values("u", {1, NAN, 1});
    keep_values("u", {1, 1, NAN, 1});
    EXPECT_EQ(find(), "") << "an obstacle moves with the shape";
    keep_values("loss", {NAN});
    EXPECT_EQ(find(), "loss 0 0");
}

TEST_P(ChecksTest, ALimitHoldsForEveryTypeAndEitherSign) {
    for (const ElementType type : all_element_types()) {
        if (type == ElementType::boolean) continue;
        SCOPED_TRACE(name_of(type));
        const double sign = name_of(type).starts_with('u') ? 1 : -1;
        keep_values("u", {0, 100, sign * 100}, {{"limit", "100.4"}}, type);
        keep_values("u", {0, 100, sign * 101}, {{"limit", "100.4"}}, type);
        EXPECT_EQ(find(), "u 1 2");
        EXPECT_EQ(program.client->first_not_finite(false).value().value, sign * 101);
        program.client->clear();
    }
}

TEST_P(ChecksTest, EveryRingStopsAtTheStepOfTheFind) {
    std::deque<TestArray> arrays;
    for (int step = 0; step < 20; ++step) {
        program.client->step(100 + step);
        keep("before", arrays.emplace_back(stream(), std::vector(3, 1.0 * step), ArrayShape{3}));
        keep("bad", arrays.emplace_back(stream(), std::vector<double>(3, step == 8 ? NAN : 0), ArrayShape{3}));
        keep("after", arrays.emplace_back(stream(), std::vector<double>(3, step > 7 ? NAN : 0), ArrayShape{3}));
    }
    EXPECT_EQ(find(), "bad 108 0");
    for (const char* name : {"before", "bad", "after"}) {
        const auto steps = kept(name, 5);
        EXPECT_EQ(std::tuple(steps.size(), steps.begin()->first, steps.rbegin()->first), std::tuple(5, 104, 108))
            << name;
    }
}

TEST_P(ChecksTest, AnArrayThatGrowsKeepsItsEarlierSteps) {
    for (int step = 0; step < 12; ++step)
        keep_values("u", std::vector<double>(std::size_t{2} << step, step == 11 ? NAN : 1));
    EXPECT_EQ(find(), "u 11 0");
    const auto steps = kept("u", 5);
    EXPECT_EQ(steps.size(), 5);
    for (const auto& [step, values] : steps) EXPECT_EQ(values.size(), std::size_t{2} << step);
}

TEST_P(ChecksTest, MeasuringAgreesWithPlainDoubles) {
    namespace kernels = client::kernels;
    using enum ElementType;
    std::mt19937 random(5);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
    for (const auto& [type, scale] :
         {std::pair{float16, 1.0}, {bfloat16, 0x1p-100}, {float32, 1.0}, {float32, 0x1p100}, {float64, 1.0}}) {
        std::vector<double> values(70'001);
        for (double& value : values) value = scale * (static_cast<double>(random() % 200) - 90);
        values[77] = NAN, values[70'000] = INFINITY;
        const TestArray array(stream(), values, {std::ssize(values)}, type);
        for (const int first : {0, 1}) {
            Array<kernels::Figures> figures(stream(), 1);
            figures.clear(stream());
            const kernels::Tensor tensor{array.view().at_flat(first), std::ssize(values) - first, figures.data(),
                                         static_cast<std::uint32_t>(type), 9};
            program.client->measure({&tensor, 1}, stream().is_cuda(), stream().handle(), first == 1);
            const kernels::Figures got = figures.download(stream()).front();
            double squares = 0;
            for (const double value : std::span(values).subspan(first))
                squares += std::isfinite(value) ? value * value : 0;
            EXPECT_NEAR(got.sum_of_squares / squares, 1, 1e-6);
            EXPECT_EQ(std::tuple(got.count, got.bad, ~got.inverted_first_bad),
                      std::tuple(values.size() - first, 2U, 9U));
            EXPECT_EQ(got.greatest, kernels::Figures::ordered(static_cast<float>(109 * scale)));
            EXPECT_EQ(~got.inverted_least, kernels::Figures::ordered(static_cast<float>(-90 * scale)));
            const auto from_8_to_16 = std::count_if(values.begin() + 1, values.end(), [](double value) {
                return std::abs(value) >= 8 && std::abs(value) < 16;
            });
            EXPECT_EQ(got.bins[3 - kernels::least_bin_exponent], first * from_8_to_16);
        }
    }
}

}  // namespace
}  // namespace warpglass
