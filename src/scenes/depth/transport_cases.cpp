// From OpenGL to CUDA: a kernel reads every pixel of the colour and depth that OpenGL has just drawn.
#include "scenes/depth/transport_cases.hpp"

#include <fmt/format.h>

#include "kernels/depth/sensor.hpp"
#include "scenes/depth/stage.hpp"
#include "warpglass/interop/interop.hpp"

namespace warpglass::depth {
namespace {

// Depth that was drawn into a GL_R32F attachment, or the depth buffer itself.
enum class DepthSource { attachment, buffer };

class ReadbackRun final : public KernelRun {
public:
    ReadbackRun(Interop& interop, const Stream& stream, Size picture, DepthSource source)
        : interop_(interop),
          stream_(stream),
          plate_(picture),
          sensor_(stream, picture),
          colours_(Image<uchar4>::adopt(interop, plate_.target.colour())),
          depths_(Image<float>::adopt(interop,
                                      source == DepthSource::buffer ? plate_.target.depth() : plate_.depth.name())) {}

    std::string check() override {
        clear_plate();
        hand_over();
        std::vector<uchar4> colours(colours_.size().area());
        std::vector<float> depths(colours_.size().area());
        stream_.copy(colours.data(), sensor_.view().colours, colours_.bytes());
        stream_.copy(depths.data(), sensor_.view().depths, depths_.bytes());
        stream_.synchronize();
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

    Interop& interop_;
    const Stream& stream_;
    Plate plate_;
    Sensor sensor_;
    Image<uchar4> colours_;
    Image<float> depths_;
};

TransportCase readback_case(const char* name, Size picture, DepthSource source) {
    return {
        .name = fmt::format("{}-{}x{}", name, picture.width, picture.height),
        .bytes = static_cast<double>(picture.area() * (sizeof(uchar4) + sizeof(float))),
        .start = [=](Interop& interop,
                     const Stream& stream) { return std::make_unique<ReadbackRun>(interop, stream, picture, source); },
        .in_quick_run = source == DepthSource::attachment};
}

}  // namespace

std::vector<TransportCase> transport_cases(Size picture) {
    return {readback_case("readback", picture, DepthSource::attachment),
            readback_case("readback-zbuffer", picture, DepthSource::buffer)};
}

}  // namespace warpglass::depth
