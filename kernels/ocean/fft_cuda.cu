#include <cufft.h>
#include <dlfcn.h>

#include <string>

#include "compute/error.hpp"
#include "kernels/ocean/fft.hpp"

namespace warpglass::ocean {
namespace {

// It is never closed: cuFFT keeps state in the CUDA context until the process ends.
void* open_library() {
    const std::string name = "libcufft.so." + std::to_string(CUFFT_VER_MAJOR);
    for (const std::string& path : {name, WARPGLASS_CUDA_LIBRARY_DIR "/" + name}) {
        if (void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) return library;
    }
    throw Error("the ocean needs cuFFT on CUDA, and " + name +
                " was not found: install it, add its folder to LD_LIBRARY_PATH, or use --backend cpu");
}

template <class Function>
Function* cufft_function(const char* name) {
    static void* const library = open_library();
    void* address = dlsym(library, name);
    if (address == nullptr) throw Error(std::string("the installed cuFFT has no ") + name);
    return reinterpret_cast<Function*>(address);
}

#define CUFFT_FUNCTION(name) cufft_function<decltype(name)>(#name)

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

    void run(float2* squares) override {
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
