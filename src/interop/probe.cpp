#include "interop/probe.hpp"

#include <cstring>

#include "gl/context.hpp"
#include "interop/batch.hpp"

namespace warpglass::detail {
namespace {

constexpr Size probe_size{61, 7};  // odd, so that a wrong row length shows

void write_pattern_on_host(ImageView<uchar4> image, unsigned round) {
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) image.store(x, y, probe_pixel(x, y, round));
    }
}

bool holds_pattern(const Storage& storage, unsigned round) {
    std::vector<uchar4> expected(probe_size.area());
    std::vector<uchar4> seen(probe_size.area());
    write_pattern_on_host({expected.data(), probe_size}, round);
    storage.download(seen.data());
    return std::memcmp(expected.data(), seen.data(), storage.shape().bytes()) == 0;
}

bool carries_pattern(Mode mode, Route& route) {
    const DeviceScope scope(route.compute());
    const Stream stream(route.compute());
    Storage image(image_shape(probe_size, pixel_format_of<uchar4>));
    Storage buffer({probe_size.area(), 1, sizeof(uchar4)});
    const std::array paths{make_path(mode, route, image), make_path(mode, route, buffer)};
    Batch batch(route);
    // The second round catches a path that delivers only once, or one frame late.
    for (unsigned round = 1; round <= 2; ++round) {
        for (const auto& path : paths) batch.add(*path, Access::write);
        batch.begin(stream.handle());
        for (const auto& path : paths) {
            const Target& target = *batch.target_of(path.get());
            const ImageView view(reinterpret_cast<uchar4*>(target.data), probe_size, target.surface);
            if (stream.is_cuda()) {
                route.compute().cuda().write_probe_pattern(view, round, stream.handle());
            } else {
                write_pattern_on_host(view, round);
            }
        }
        batch.end();
        for (const auto& path : paths) path->flush();
        if (!holds_pattern(image, round) || !holds_pattern(buffer, round)) return false;
    }
    return true;
}

}  // namespace

ModeStatus probe(Mode mode, Route& route) {
    const ModeTraits& traits = traits_of(mode);
    if (traits.needs_cuda && !route.compute().is_cuda()) {
        return {false, "needs CUDA, and this is the CPU back end"};
    }
    if (traits.kernel_writes_gl_memory() && route.spans_two_gpus()) {
        return {false, "OpenGL runs on GPU " + std::to_string(route.display().index()) + " and CUDA on GPU " +
                           std::to_string(route.compute().index())};
    }
    try {
        if (carries_pattern(mode, route)) return {true, {}};
        return {false, "a test pattern written through it did not reach OpenGL intact"};
    } catch (const Error& error) {
        if (is_sticky(error)) throw;
        if (!traits.maps() || route.gl_warning().empty()) return {false, error.what()};
        return {false, "OpenGL runs on " + gl::context_info().renderer + ", which CUDA cannot reach; " + error.what()};
    }
}

}  // namespace warpglass::detail
