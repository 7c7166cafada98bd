// The loop that most CUDA-GL programs write by hand, without the library: the baseline for the buffer modes.
#include "bench/workloads.hpp"
#include "compute/cuda_api.hpp"
#include "engine/test_pattern.hpp"
#include "gl/pixel_transfer.hpp"

namespace warpglass::bench {
namespace {

class Textbook final : public Workload {
public:
    Textbook(Device device, Payload payload)
        : payload_(payload),
          cuda_(device.cuda()),
          scope_(device),
          stream_(device),
          texture_(payload.is_image ? gl::make_texture(payload.size, GL_RGBA8) : gl::Texture()),
          registration_(cuda_.register_buffer(buffer_.name())) {}
    ~Textbook() override { cuda_.unregister(registration_); }
    Textbook(const Textbook&) = delete;
    Textbook& operator=(const Textbook&) = delete;

    std::string check() override {
        cuda_.set_map_flags(registration_, MapFlags::write_discard);
        run();
        std::vector<std::byte> seen(payload_.bytes());
        if (payload_.is_image) {
            glGetTextureImage(texture_.name(), 0, GL_RGBA, GL_UNSIGNED_BYTE, seen.size(), seen.data());
        } else {
            glGetNamedBufferSubData(buffer_.name(), 0, seen.size(), seen.data());
        }
        return check_test_pattern(payload_, stamp_, seen);
    }

    void run() override {
        gl::Fence& fence = in_flight_.at(++stamp_ % in_flight_.size());
        fence.wait();
        cuda_.map({&registration_, 1}, stream_.handle());
        write(cuda_.mapped_bytes(registration_).data());
        cuda_.unmap({&registration_, 1}, stream_.handle());
        draw();
        fence.insert();
    }

    void finish() override {
        stream_.synchronize();
        glFinish();
    }
    bool paces_itself() const override { return true; }

private:
    void write(std::byte* mapped) const {
        if (payload_.is_image) {
            write_test_pattern(stream_, ImageView(reinterpret_cast<uchar4*>(mapped), payload_.size), stamp_);
        } else {
            write_test_pattern(stream_, BufferView(reinterpret_cast<float4*>(mapped), payload_.size.area()), stamp_);
        }
    }

    void draw() const {
        target_.bind();
        if (!payload_.is_image) return sampler_.draw(buffer_.name());
        const Size size = payload_.size;
        const gl::PixelTransfer transfer(gl::PixelTransfer::Direction::to_texture, buffer_.name());
        glTextureSubImage2D(texture_.name(), 0, 0, 0, size.width, size.height, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
        painter_.draw({texture_.name(), false}, size, Filter::nearest);
    }

    Payload payload_;
    CudaApi& cuda_;
    DeviceScope scope_;
    Stream stream_;
    gl::RenderTarget target_{bench_picture, GL_RGBA8, gl::RenderTarget::Depth::attached};
    ImagePainter painter_;
    VertexSampler sampler_{payload_.size.width};
    gl::Buffer buffer_ = gl::make_buffer(payload_.bytes());
    gl::Texture texture_;
    std::array<gl::Fence, 2> in_flight_;
    unsigned stamp_ = 0;
    GraphicsHandle registration_;
};

}  // namespace

Variant textbook_variant(Device device, Payload payload) {
    return {"textbook", [=] { return std::make_unique<Textbook>(device, payload); }};
}

}  // namespace warpglass::bench
