#include "scenes/life/kernel_cases.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/life/survey.hpp"
#include "kernels/life/universe.hpp"

namespace warpglass::life {
namespace {

constexpr int timed_generations = 1024;

// Every run starts from a new random soup, and the time includes making it.
class SoupRun final : public KernelRun {
public:
    SoupRun(const Stream& stream, int side, Topology topology, const Rule& rule)
        : universe_(stream, {side, side}, topology, rule), survey_(stream) {}

    std::string check() override {
        const int range = universe_.rule().range();
        const int generations = range == 1 ? 16 : 2;
        const int reach = generations * range;
        constexpr int rows = 16;
        const int width = universe_.size().width;
        const int top = universe_.size().height / 3;

        // Rows beyond this band cannot reach its middle in time.
        fill();
        Cells band = universe_.cells().get({{0, top - reach}, {width, rows + 2 * reach}});
        for (int i = 0; i < generations; ++i) {
            band = plain_generation(band, universe_.rule(), universe_.topology());
            universe_.advance(1);
        }
        const std::uint64_t population = survey_.population(universe_.cells().view());

        const bool is_compiled = universe_.compile_rule();
        fill();
        universe_.advance(generations);
        const Cells result = universe_.cells().get({{0, top}, {width, rows}});
        if (!std::equal(result.states.begin(), result.states.end(), &band.at(0, reach)) ||
            survey_.population(universe_.cells().view()) != population) {
            throw Error("the Life kernel disagrees with the plain version");
        }
        return fmt::format(
            "after {} generations, {} rows equal the plain version's, and the population equals that of single steps{}",
            generations, rows, is_compiled ? "; the circuit was compiled for the rule" : "");
    }

    void run() override {
        fill();
        universe_.advance(timed_generations);
    }

private:
    void fill() { universe_.edit().randomise(0.5, 1); }

    Universe universe_;
    Survey survey_;
};

KernelCase soup_case(const char* name, int side, const char* rule, Topology topology = Topology::torus) {
    return {.name = fmt::format("{}-{}", name, side),
            .unit = "cells/s",
            .work = static_cast<double>(side) * side * timed_generations,
            .start = [=](const Stream& stream) {
                return std::make_unique<SoupRun>(stream, side, topology, parse_rule(rule));
            }};
}

}  // namespace

std::vector<KernelCase> kernel_cases(Device device) {
    const int side = device.is_cuda() ? 65536 : 2048;
    const int slow_side = device.is_cuda() ? side : 512;  // for rules that the CPU runs far slower
    return {soup_case("life", side, "B3/S23"),
            not_in_quick_run(soup_case("life-plane", side, "B3/S23", Topology::plane)),
            not_in_quick_run(soup_case("life-day-and-night", side, "B3678/S34678")),
            not_in_quick_run(soup_case("life-brians-brain", slow_side, "/2/3")),
            not_in_quick_run(soup_case("life-non-totalistic", slow_side, "B3/S2-i34q")),
            not_in_quick_run(soup_case("life-bosco", device.is_cuda() ? 32768 : 512, "R5,C0,M1,S34..58,B34..45,NM"))};
}

}  // namespace warpglass::life
