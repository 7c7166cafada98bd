#include "scenes/nbody/kernel_cases.hpp"

#include <fmt/format.h>

#include "kernels/nbody/accuracy.hpp"
#include "kernels/nbody/limits.hpp"
#include "kernels/nbody/presets.hpp"
#include "scenes/nbody/start_cost.hpp"
#include "scenes/run_time.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass::nbody {
namespace {

struct Workload {
    Model (*make)(std::size_t count, std::uint64_t seed, Progress& progress);
    std::size_t bodies;
    Precision precision;
    Gravity gravity;
    double max_median, max_percentile_99;
};

// One run is a whole leapfrog step.
class StepRun final : public KernelRun {
public:
    StepRun(const Stream& stream, const Workload& workload) : workload_(workload) {
        require_room(stream.device(), workload.bodies, workload.precision);
        simulation_ = Simulation::create(stream, workload.make(workload.bodies, 1, unwatched()).bodies,
                                         workload.precision, workload.gravity);
    }

    std::string check() override {
        constexpr std::size_t samples = 512;
        run();
        const ForceErrors errors = measure_force_errors(simulation_->snapshot(), workload_.gravity.softening, samples);
        std::string report = fmt::format(
            "force error of {} bodies against a plain sum in double: median {:.1e}, 99th percentile {:.1e}, "
            "L2 {:.1e}",
            samples, errors.median, errors.percentile_99, errors.l2);
        if (errors.median > workload_.max_median || errors.percentile_99 > workload_.max_percentile_99) {
            throw Error(fmt::format("{}; the limits are {:.0e} and {:.0e}", report, workload_.max_median,
                                    workload_.max_percentile_99));
        }
        return report;
    }

    // Short steps, so that the bodies keep the checked distribution for as long as they are timed.
    void run() override { simulation_->step(1e-5); }

private:
    Workload workload_;
    std::unique_ptr<Simulation> simulation_;
};

KernelCase make_case(const char* kind, const Workload& workload) {
    const auto bodies = static_cast<double>(workload.bodies);
    const bool direct = workload.gravity.method == Method::direct;
    return {.name = fmt::format("nbody-{}-{}", kind, workload.bodies),
            .unit = direct ? "interactions/s" : "bodies/s",
            .work = direct ? bodies * bodies : bodies,
            .start = [workload](const Stream& stream) { return std::make_unique<StepRun>(stream, workload); }};
}

}  // namespace

std::size_t bodies_in_double_case(const DeviceInfo& card) {
    constexpr double longest_step = 0.25;  // seconds
    const double rate = hopper_double_pairs_per_second * double_rate_beside_hopper(card);
    std::size_t bodies = 262144;
    while (static_cast<double>(bodies * bodies) > longest_step * rate) bodies /= 2;
    return bodies;
}

std::vector<KernelCase> kernel_cases(Device device) {
    const std::size_t few = device.is_cuda() ? 262144 : 16384;
    const std::size_t many = device.is_cuda() ? 4194304 : 131072;
    const std::size_t in_double = device.is_cuda() ? bodies_in_double_case(device.info()) : few;
    const Gravity direct{Method::direct, 0.01};
    const Gravity tree{Method::tree, 0};
    std::vector cases{
        make_case("direct", {uniform_cube, few, Precision::float32, direct, 1e-5, 1e-4}),
        not_in_quick_run(
            make_case("direct-double", {uniform_cube, in_double, Precision::float64, direct, 1e-12, 1e-11})),
        make_case("tree", {uniform_cube, many, Precision::float32, tree, 1e-3, 6e-3}),
        not_in_quick_run(make_case("tree-plummer", {plummer_sphere, many, Precision::float32, tree, 1e-3, 6e-3}))};
    if (device.is_cuda())
        cases.push_back(not_in_quick_run(
            make_case("tree-plummer", {plummer_sphere, 4 * many, Precision::float32, tree, 3e-4, 1e-3})));
    return cases;
}

}  // namespace warpglass::nbody
