// Times a scene's TransportCase in one mode.
#include "bench/workloads.hpp"
#include "engine/auto_mode.hpp"

namespace warpglass::bench {
namespace {

class SceneTransportWorkload final : public Workload {
public:
    SceneTransportWorkload(Device device, Mode mode, const TransportCase& transport)
        : interop_(strict_options(device, mode)),
          scope_(device),
          stream_(device),
          run_(transport.start(interop_, stream_)) {}

    std::string check() override { return run_->check(); }
    void run() override { run_->run(); }
    void finish() override {
        stream_.synchronize();
        glFinish();
    }

private:
    Interop interop_;
    DeviceScope scope_;
    Stream stream_;
    std::unique_ptr<KernelRun> run_;
};

}  // namespace

Variant transport_variant(Device device, Mode mode, const TransportCase& transport) {
    return {std::string(name_of(mode)),
            [=] { return std::make_unique<SceneTransportWorkload>(device, mode, transport); }};
}

}  // namespace warpglass::bench
