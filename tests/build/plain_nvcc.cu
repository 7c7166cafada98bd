// Uses each part of the public header that runs in a kernel, since nvcc checks a template only when it is used.
#include <warpglass/warpglass.hpp>

struct SampleBoth {
    warpglass::Sampler2D<float4> flat;
    warpglass::Sampler3D<float> solid;
    warpglass::ImageView<float> earlier;

    WARPGLASS_HD warpglass::Half4 operator()(int x, int y) const { return warpglass::to_half(flat(x, y)); }
    WARPGLASS_HD float operator()(std::size_t index) const { return solid(index, 0, 0) + earlier.load(0, 0); }
};

void fill(warpglass::Interop& interop, warpglass::Image<warpglass::Half4>& image, warpglass::Buffer<float>& buffer,
          const SampleBoth& sample) {
    const warpglass::Stream stream(interop.device());
    const auto frame = interop.map(stream.handle(), image, buffer);
    warpglass::generate(stream, frame[image], sample);
    warpglass::generate(stream, frame[buffer], sample);
}
