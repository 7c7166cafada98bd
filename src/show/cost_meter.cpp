#include "show/cost_meter.hpp"

namespace warpglass::client {
namespace {

// A copy's fixed time, and that of each short run in it, measured on an H200. The bus is PCIe 4 x16.
constexpr double device_copy_seconds = 3e-6, device_run_seconds = 0.3e-9;
constexpr double host_copy_seconds = 9e-6, host_run_seconds = 1.7e-9, bus_bytes_per_second = 24e9;

constexpr double between_picks_seconds = 0.002;
// By then a GPU that had nothing else to do has run a small copy.
constexpr double least_lead_seconds = 50e-6;
constexpr int leads_remembered = 16;

}  // namespace

double gpu_seconds_of(const Source& source, bool stays_on_gpu) {
    if (source.context == nullptr) return 0;
    const auto bytes = static_cast<double>(source.plan.bytes), runs = static_cast<double>(source.plan.runs());
    if (!stays_on_gpu) return host_copy_seconds + std::max(bytes / bus_bytes_per_second, runs * host_run_seconds);
    return device_copy_seconds + std::max(2 * bytes / source.context->bytes_per_second, runs * device_run_seconds);
}

void CostMeter::add(const Cost& cost, bool is_number) {
    (is_number ? numbers_ : arrays_) += cost;
}

CostMeter::Shares CostMeter::take_shares(double now, double viewers_gpu_share) {
    const double elapsed = now - std::exchange(last_taken_, now);
    const double waited = frame_effect.take_share_lost();
    const double numbers = lost_seconds(std::exchange(numbers_, {}), waited) / elapsed;
    const double others =
        lost_seconds(std::exchange(arrays_, {}), waited) / elapsed + lost_seconds({0, viewers_gpu_share}, waited);
    return {std::min(1.0, numbers + others), numbers};
}

double CostMeter::lost_seconds(const Cost& cost, double waited_share) const {
    return (1 - ahead_) * cost.host + (ahead_ + (1 - ahead_) * waited_share) * cost.gpu;
}

void CostMeter::offer_copy(std::uint64_t call, double now) {
    if (picked_call_ == 0 && now - picked_time_ < between_picks_seconds) return;
    picked_call_ = call;
    picked_time_ = now;
}

std::uint64_t CostMeter::take_picked_copy(double now) {
    return now - picked_time_ >= least_lead_seconds ? std::exchange(picked_call_, 0) : 0;
}

void CostMeter::note_lead(bool is_ahead) {
    leads_noted_ = std::min(leads_noted_ + 1, leads_remembered);
    ahead_ += ((is_ahead ? 1 : 0) - ahead_) / leads_noted_;
}

}  // namespace warpglass::client
