#include "layers/mesh/renderer_choice.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/stopwatch.hpp"
#include "kernels/mesh/tube.hpp"
#include "layers/mesh/rasterised_mesh.hpp"
#include "layers/mesh/vbo_mesh.hpp"
#include "spaces/world_space.hpp"
#include "views/multisample_target.hpp"
#include "views/target_area.hpp"

namespace warpglass {
namespace {

// Below the first, either is quick. Above the second, the buffers' memory alone rules OpenGL out.
constexpr std::size_t least_trial = 1 << 14, greatest_trial = 1 << 22;
// A saved picture must be the same on every run, which no timing could promise.
constexpr std::size_t fixed_crossover = 1 << 16;

// The best of a few runs, since another program may take the card at any time.
template <class Draw>
double milliseconds_of(const Stream& stream, const Draw& draw) {
    constexpr int runs = 5;
    double best = INFINITY;
    const Stopwatch total;
    for (int run = 0; run < runs && (run < 2 || total.milliseconds() < 50); ++run) {
        const Stopwatch stopwatch;
        draw();
        stream.synchronize();
        glFinish();
        best = std::min(best, stopwatch.milliseconds());
    }
    return best;
}

// Draws whole frames of a knotted tube with about this many triangles in both ways, as a layer that is alone would.
bool is_cuda_faster(const Stream& stream, std::size_t triangle_count) {
    constexpr Size picture{1920, 1080};
    // In the best buffer mode, since the answer must still hold after the user has switched modes.
    Interop interop({.backend = Backend::cuda, .device = stream.device().index(), .warn = [](const std::string&) {}},
                    &stream.device().cuda());
    mesh::Tube tube(stream, static_cast<int>(2 * std::sqrt(static_cast<double>(triangle_count))));
    tube.move(0, 0);
    const MeshCamera camera{home_viewpoint(Box{{{-2.4, 2.4}, {-2.4, 2.4}, {-1, 1}}}, picture)};
    const mesh::Triangles triangles{{tube.vertices(), camera.viewpoint.placement}, tube.faces()};
    Array<mesh::NormalSum> normal_sums(stream, triangles.vertices.count());
    const mesh::VertexSource source{.normal_sums = normal_sums.data()};

    const MultisampleTarget samples(picture);
    const gl::RenderTarget target(picture, GL_RGBA8, gl::RenderTarget::Depth::none);
    VboMesh buffers(interop, normal_sums.size(), triangles.count());
    RasterisedMesh rasterised({interop, stream, 0, picture, true}, picture);
    const double by_vbo = milliseconds_of(stream, [&] {
        Frame frame = interop.map(stream.handle(), buffers.vertices, buffers.faces);
        mesh::write_buffers(stream, triangles, source, frame[buffers.vertices], frame[buffers.faces]);
        frame.unmap();
        samples.begin({});
        buffers.draw(camera, source, MeshTarget::shared);
        copy_into_area(samples.target(), target, Rect::of(picture));
    });
    const double by_cuda = milliseconds_of(stream, [&] {
        Frame frame = interop.map(stream.handle(), rasterised.output());
        rasterised.write(frame, camera, triangles, source);
        frame.unmap();
        target.bind();
        rasterised.draw(camera, MeshTarget::blank);
    });
    return by_cuda < by_vbo;
}

// Sizes are tried from small up to about the mesh's own, so that OpenGL never draws far more than it is good for.
bool is_past_measured_crossover(const Stream& stream, std::size_t triangles) {
    static std::map<std::pair<int, std::size_t>, bool> cuda_wins;
    for (std::size_t trial = least_trial; triangles >= least_trial && 2 * trial <= 3 * triangles; trial *= 2) {
        const std::pair key(stream.device().index(), trial);
        try {
            if (!cuda_wins.contains(key)) cuda_wins.emplace(key, is_cuda_faster(stream, trial));
        } catch (const OutOfMemory&) {
            cuda_wins.emplace(key, false);
        }
        if (cuda_wins.at(key)) return true;
    }
    return false;
}

}  // namespace

Parameter mesh_renderer_parameter(std::vector<Condition> shown_when) {
    return {.key = mesh_renderer_key,
            .label = "Renderer",
            .kind = Parameter::Kind::choice,
            .initial = "auto",
            .choices = {{"auto"}, {"vbo"}, {"cuda"}},
            .shown_when = std::move(shown_when),
            .help =
                "vbo has OpenGL draw the triangles from buffers. cuda draws them in kernels, which is faster for "
                "many small ones. auto times both on this card."};
}

MeshRenderer choose_mesh_renderer(const ViewContext& context, MeshRenderer wanted, std::size_t triangles) {
    if (wanted != MeshRenderer::automatic) return wanted;
    const bool takes_cuda =
        triangles >= greatest_trial ||
        (context.stream.is_cuda() && (context.is_interactive ? is_past_measured_crossover(context.stream, triangles)
                                                             : triangles >= fixed_crossover));
    return takes_cuda ? MeshRenderer::cuda : MeshRenderer::vbo;
}

}  // namespace warpglass
