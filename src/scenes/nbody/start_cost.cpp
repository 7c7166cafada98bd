#include "scenes/nbody/start_cost.hpp"

#include "kernels/nbody/limits.hpp"
#include "scenes/nbody/body_file.hpp"
#include "scenes/nbody/parameters.hpp"
#include "scenes/run_time.hpp"

namespace warpglass::nbody {

// The host makes the model. Then come the first forces, the first energy and one step.
StartCost start_cost(const Settings& settings, const Document* document, Device device) {
    const std::string preset = settings[keys::preset];
    const auto* file = dynamic_cast<const BodyFile*>(document);
    if (preset == "figure-eight" || (preset == "file" && file == nullptr)) return {};
    const std::size_t count =
        preset == "file" ? file->bodies.count() : static_cast<std::size_t>(settings[keys::bodies]);
    const auto bodies = static_cast<double>(count);
    const Precision precision = settings[keys::precision];
    const DeviceInfo info = device.info();

    double seconds = seconds_on(Device(), 6e-7 * bodies, 0) + seconds_to_clear(Device(), 2 * model_bytes(count));
    const std::size_t crossover = tree_crossover(device.backend(), precision, info.float_to_double_ratio);
    const double pairs = 4 * bodies * bodies;
    if (resolve(settings[keys::solver], count, crossover) == Method::tree) {
        seconds += seconds_on(device, 1.5e-5 * bodies, 1e-8 * bodies);
    } else if (precision == Precision::float64 && device.is_cuda()) {
        seconds += pairs / (hopper_double_pairs_per_second * double_rate_beside_hopper(info));
    } else {
        seconds += seconds_on(device, pairs / (precision == Precision::float64 ? 5e8 : 1e9),
                              pairs / hopper_float_pairs_per_second);
    }
    const std::size_t bytes = simulation_bytes(count, precision);
    return {seconds + seconds_to_clear(device, bytes), bytes + (device.is_cuda() ? 0 : model_bytes(count))};
}

}  // namespace warpglass::nbody
