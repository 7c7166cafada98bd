#include <cufft.h>

#include <string>

#include "kernels/ocean/fft.hpp"
#include "platform/shared_library.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass::ocean {
namespace {

const SharedLibrary& cufft() {
    static const SharedLibrary library("libcufft.so." + std::to_string(CUFFT_VER_MAJOR));
    return library;
}

#define CUFFT_FUNCTION(name) WARPGLASS_FUNCTION(cufft(), name)

void check(cufftResult status, const std::string& action) {
    if (status == CUFFT_ALLOC_FAILED) throw OutOfMemory("cuFFT has no memory to " + action);
    if (status != CUFFT_SUCCESS) throw Error("cuFFT could not " + action + " (error " + std::to_string(status) + ")");
}

class Cufft final : public InverseFft {
public:
    Cufft(const Stream& stream, int side, int count) : stream_(stream.handle()) {
        int sides[] = {side, side};
        check(CUFFT_FUNCTION(cufftPlanMany)(&plan_, 2, sides, nullptr, 1, 0, nullptr, 1, 0, CUFFT_C2C, count), "plan");
    }
    ~Cufft() override { destroy_(plan_); }
    Cufft(const Cufft&) = delete;
    Cufft& operator=(const Cufft&) = delete;

    void run(float2* squares, Progress& /*progress*/) override {
        check(set_stream_(plan_, stream_), "use a stream");
        check(execute_(plan_, squares, squares, CUFFT_INVERSE), "transform");
    }

private:
    decltype(&cufftSetStream) set_stream_ = CUFFT_FUNCTION(cufftSetStream);
    decltype(&cufftExecC2C) execute_ = CUFFT_FUNCTION(cufftExecC2C);
    decltype(&cufftDestroy) destroy_ = CUFFT_FUNCTION(cufftDestroy);
    StreamHandle stream_;
    cufftHandle plan_ = 0;
};

}  // namespace

std::unique_ptr<InverseFft> make_cufft(const Stream& stream, int side, int count) {
    return std::make_unique<Cufft>(stream, side, count);
}

}  // namespace warpglass::ocean
