#include "scenes/run_time.hpp"

#include <algorithm>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace warpglass {

double seconds_on(Device device, double on_one_core, double on_hopper) {
    if (device.is_cuda()) return on_hopper / float_rate_beside_hopper(device.info());
#ifdef _OPENMP
    // Serial stages and the memory's bandwidth keep many cores from scaling.
    constexpr double serial_share = 0.05;
    return on_one_core * (serial_share + (1 - serial_share) / omp_get_max_threads());
#else
    return on_one_core;
#endif
}

double float_rate_beside_hopper(const DeviceInfo& card) {
    constexpr double hopper_multiprocessors = 132;
    constexpr double hopper_mhz = 1980;
    const double mhz = card.clock_mhz > 0 ? card.clock_mhz : hopper_mhz;
    return std::max(card.multiprocessors, 1) / hopper_multiprocessors * mhz / hopper_mhz;
}

double double_rate_beside_hopper(const DeviceInfo& card) {
    return float_rate_beside_hopper(card) * 2 / std::max(card.float_to_double_ratio, 2);
}

double seconds_to_clear(Device device, std::size_t bytes) {
    return static_cast<double>(bytes) / (device.is_cuda() ? 1e11 : 1.5e9);
}

}  // namespace warpglass
