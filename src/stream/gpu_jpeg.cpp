// Not every CUDA Toolkit has nvjpeg.h, so the few calls that are needed are declared here.
#include "stream/gpu_jpeg.hpp"

#include "kernels/nvrtc/cuda_library.hpp"
#include "platform/log.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass::stream {
namespace {

struct NvjpegImage {
    const std::byte* channels[4];
    std::size_t pitches[4];
};

constexpr int nvjpeg_interleaved_rgb = 5, nvjpeg_444 = 0, nvjpeg_420 = 2;

}  // namespace

struct GpuJpeg::Encoder {
    explicit Encoder(Device device) : stream(device) {
        call("nvjpegCreateSimple", &handle);
        call("nvjpegEncoderStateCreate", handle, &state, stream.handle());
        call("nvjpegEncoderParamsCreate", handle, &parameters, stream.handle());
    }
    ~Encoder() {
        library.find<int(void*)>("nvjpegEncoderParamsDestroy")(parameters);
        library.find<int(void*)>("nvjpegEncoderStateDestroy")(state);
        library.find<int(void*)>("nvjpegDestroy")(handle);
    }

    template <class... Arguments>
    void call(const char* name, Arguments... arguments) const {
        if (const int status = library.find<int(Arguments...)>(name)(arguments...))
            throw Error(fmt::format("{} failed with status {}", name, status));
    }

    std::string encode(const io::Raster& raster, io::JpegQuality quality) {
        if (pixels.size() < raster.bytes()) pixels = Array<std::byte>(stream, raster.bytes());
        stream.copy(pixels.data(), raster.samples.data(), raster.bytes());
        const NvjpegImage image{{pixels.data()}, {raster.row_bytes()}};
        call("nvjpegEncoderParamsSetQuality", parameters, quality.percent, stream.handle());
        call("nvjpegEncoderParamsSetSamplingFactors", parameters, quality.halves_colour ? nvjpeg_420 : nvjpeg_444,
             stream.handle());
        call("nvjpegEncodeImage", handle, state, parameters, &image, nvjpeg_interleaved_rgb, raster.size.width,
             raster.size.height, stream.handle());
        std::size_t size = 0;
        call("nvjpegEncodeRetrieveBitstream", handle, state, static_cast<char*>(nullptr), &size, stream.handle());
        std::string bytes(size, '\0');
        call("nvjpegEncodeRetrieveBitstream", handle, state, bytes.data(), &size, stream.handle());
        stream.synchronize();
        return bytes;
    }

    SharedLibrary library = load_cuda_library("nvjpeg");
    Stream stream;
    Array<std::byte> pixels;
    void *handle = nullptr, *state = nullptr, *parameters = nullptr;
};

GpuJpeg::GpuJpeg() = default;
GpuJpeg::~GpuJpeg() = default;

void GpuJpeg::require_library() {
    load_cuda_library("nvjpeg");
}

void GpuJpeg::start(Device device) {
    if (!device.is_cuda() || device == device_) return;
    const std::lock_guard lock(mutex_);
    try {
        encoder_ = std::make_unique<Encoder>(device_ = device);
        is_working_ = true;
    } catch (const Error&) {  // The doctor says what is missing.
    }
}

std::optional<std::string> GpuJpeg::encode(const io::Raster& raster, io::JpegQuality quality) {
    const std::lock_guard lock(mutex_);
    if (!is_working_) return std::nullopt;
    try {
        const DeviceScope scope(device_);
        return encoder_->encode(raster, quality);
    } catch (const Error& error) {
        is_working_ = false;
        log_line(fmt::format("pictures are encoded on the CPU from now on: {}", error.what()));
        return std::nullopt;
    }
}

}  // namespace warpglass::stream
