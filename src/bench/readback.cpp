// The way back: a kernel reads every pixel of the colour and depth that OpenGL has just touched.
#include "bench/workloads.hpp"
#include "engine/auto_mode.hpp"
#include "kernels/depth/sensor.hpp"
#include "scenes/depth/stage.hpp"

namespace warpglass::bench {
namespace {

class ReadbackWorkload final : public Workload {
public:
    ReadbackWorkload(Device device, Mode mode, DepthSource source)
        : interop_(strict_options(device, mode)),
          scope_(device),
          stream_(device),
          colours_(Image<uchar4>::adopt(interop_, plate_.target.colour())),
          depths_(Image<float>::adopt(interop_,
                                      source == DepthSource::buffer ? plate_.target.depth() : plate_.depth.name())) {}

    std::string check() override {
        clear_plate();
        hand_over();
        std::vector<uchar4> colours(bench_picture.area());
        std::vector<float> depths(bench_picture.area());
        stream_.copy(colours.data(), sensor_.view().colours, colours_.bytes());
        stream_.copy(depths.data(), sensor_.view().depths, depths_.bytes());
        finish();
        for (std::size_t at = 0; at < depths.size(); ++at) {
            if (colours[at].x != 51 || depths[at] != drawn[0]) throw Error("the kernel read a wrong value");
        }
        return "every pixel read by the kernel";
    }

    // Drawing is not what is timed, but the driver must not be able to skip the hand-over.
    void run() override {
        glScissor(0, 0, 1, 1);
        glEnable(GL_SCISSOR_TEST);
        clear_plate();
        glDisable(GL_SCISSOR_TEST);
        hand_over();
    }

    void finish() override {
        stream_.synchronize();
        glFinish();
    }

private:
    static constexpr std::array drawn{0.2F, 0.4F, 0.6F, 1.0F};

    void clear_plate() const {
        plate_.target.bind();
        glDepthMask(GL_TRUE);
        glClearBufferfv(GL_COLOR, 0, drawn.data());
        glClearBufferfv(GL_COLOR, 1, drawn.data());
        glClearBufferfv(GL_DEPTH, 0, drawn.data());
    }

    void hand_over() {
        Frame frame = interop_.map(stream_.handle(), read_only(colours_), read_only(depths_));
        sensor_.capture(stream_, {}, frame[colours_], frame[depths_]);
        frame.unmap();
    }

    Interop interop_;
    DeviceScope scope_;
    Stream stream_;
    depth::Plate plate_{bench_picture};
    depth::Sensor sensor_{stream_, bench_picture};
    Image<uchar4> colours_;
    Image<float> depths_;
};

}  // namespace

Variant readback_variant(Device device, Mode mode, DepthSource source) {
    return {std::string(name_of(mode)), [=] { return std::make_unique<ReadbackWorkload>(device, mode, source); }};
}

}  // namespace warpglass::bench
