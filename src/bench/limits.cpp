#include "bench/limits.hpp"

#include "bench/runner.hpp"
#include "engine/auto_mode.hpp"
#include "warpglass/compute/memory.hpp"

namespace warpglass::bench {
namespace {

class Copy final : public Workload {
public:
    Copy(Device device, Memory::Kind destination, std::size_t bytes, int repeats)
        : stream_(device),
          from_(device, Memory::Kind::device, bytes),
          to_(device, destination, bytes),
          bytes_(bytes),
          repeats_(repeats) {
        stream_.clear(from_.data(), bytes);
    }

    std::string check() override { return {}; }
    void run() override {
        for (int repeat = 0; repeat < repeats_; ++repeat) stream_.copy(to_.data(), from_.data(), bytes_);
    }
    void finish() override { stream_.synchronize(); }

private:
    Stream stream_;
    Memory from_;
    Memory to_;
    std::size_t bytes_;
    int repeats_;
};

class RoundTrip final : public Workload {
public:
    explicit RoundTrip(Device device) : interop_(strict_options(device, Mode::interop)), stream_(device) {}

    std::string check() override { return {}; }
    void run() override { interop_.map(stream_.handle(), buffer_).unmap(); }
    void finish() override {
        stream_.synchronize();
        glFinish();
    }

private:
    Interop interop_;
    Stream stream_;
    Buffer<float4> buffer_{interop_, 1};
};

}  // namespace

std::vector<Case> limit_cases(Interop& interop) {
    constexpr std::size_t beyond_caches = std::size_t{128} << 20;
    const Device device = interop.device();
    const int repeats = device.is_cuda() ? 16 : 1;  // hides the cost of waiting for the stream

    std::vector<Case> cases;
    const auto add = [&](const char* name, std::size_t bytes, auto start) {
        cases.push_back({std::string(limits_suite), name, "", 1, static_cast<double>(bytes), {{"none", start}}});
    };
    add("memory", 2 * beyond_caches * repeats,
        [=] { return std::make_unique<Copy>(device, Memory::Kind::device, beyond_caches, repeats); });
    if (device.is_cuda()) {
        add("bus", beyond_caches,
            [=] { return std::make_unique<Copy>(device, Memory::Kind::pinned, beyond_caches, 1); });
    }
    if (interop.status(Mode::interop).available)
        add("round trip", 0, [=] { return std::make_unique<RoundTrip>(device); });
    return cases;
}

}  // namespace warpglass::bench
