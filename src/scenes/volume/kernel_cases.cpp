#include "scenes/volume/kernel_cases.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "kernels/volume/isosurface.hpp"
#include "kernels/volume/lily.hpp"
#include "kernels/volume/medium.hpp"
#include "kernels/volume/pictures.hpp"
#include "layers/volume/space_camera.hpp"
#include "scenes/volume/lily_camera.hpp"
#include "state/transfer.hpp"

namespace warpglass::volume {
namespace {

constexpr float threshold = 0.16F;

// The lily, classified and lit.
struct LitLily {
    LitLily(const Stream& stream, int side, const std::string& transfer_text)
        : grid(stream, {side, side, side}, {1, 1, 1}),
          table(stream),
          medium(stream, grid.view().bricks),
          lighting(stream, grid.view(), Shadows::traced) {
        const Array<Level> levels = grow_lily(stream, side, 1);
        grid.load(Voxels::of(ArrayView::dense(levels.data(), ElementType::uint16, {side, side, side}), {0, top_level}));
        const Transfer transfer = Transfer::parse(transfer_text);
        table.fill([&](float level) { return transfer.colour_at(level); },
                   [&](float level) { return transfer.at(level).opacity; });
        medium.classify(grid.view(), table, 600);
        lighting.illuminate(medium.view(), StudioLighting::around(grid.view().extent, -1.2F, true));
        stream.synchronize();
    }

    Grid grid;
    TransferTable table;
    Medium medium;
    Lighting lighting;
};

class CompositeRun final : public KernelRun {
public:
    CompositeRun(const Stream& stream, int resolution, Size picture, const std::string& transfer)
        : stream_(stream), lily_(stream, resolution, transfer), picture_(picture), pixels_(stream, picture.area()) {}

    // Leaps move the batches in which samples are shaded, so single pixels may differ a little.
    std::string check() override {
        run();
        const std::vector<uchar4> leaping = pixels_.download(stream_);
        MediumView without_leaps = lily_.medium.view();
        const Array<std::uint8_t> no_clearance(stream_, without_leaps.grid.bricks.count());
        without_leaps.clearance = no_clearance.data();
        draw(without_leaps);
        const std::vector<uchar4> expected = pixels_.download(stream_);
        double difference = 0;
        for (std::size_t i = 0; i < expected.size(); ++i) difference += std::abs(leaping[i].x - expected[i].x);
        difference /= static_cast<double>(expected.size());
        const auto [darkest, brightest] = std::ranges::minmax(leaping, {}, &uchar4::x);
        if (difference > 1.5 || brightest.x - darkest.x < 40)
            throw Error("the picture differs from one with no skipping");
        return fmt::format("within {:.2f} of 255, in the mean, of a picture with no skipping", difference);
    }

    void run() override { draw(lily_.medium.view()); }

private:
    void draw(const MediumView& medium) {
        draw_composite(stream_, medium, lily_.lighting.view(), ray_camera(VolumeCamera(camera_on_the_lily()), picture_),
                       {pixels_.data(), picture_});
    }

    const Stream& stream_;
    LitLily lily_;
    Size picture_;
    Array<uchar4> pixels_;
};

// All that a new threshold costs the mesh: from the voxels to lit vertices and indices.
class SurfaceRun final : public KernelRun {
public:
    SurfaceRun(const Stream& stream, int resolution)
        : stream_(stream), lily_(stream, resolution, "lily"), surface_(stream, lily_.grid.view().size) {
        surface_.find(lily_.grid.view(), threshold);
        const Isosurface::Counts counts = surface_.wait_for_counts();
        surface_.reserve(counts.vertices);
        vertices_ = Array<MeshVertex>(stream, counts.vertices);
        indices_ = Array<unsigned>(stream, counts.indices());
    }

    // In a closed mesh each edge is walked as often one way as the other, so any odd function of the edges sums to 0.
    std::string check() override {
        run();
        const std::vector<unsigned> indices = indices_.download(stream_);
        std::uint64_t balance = 0;
        for (std::size_t i = 0; i < indices.size(); ++i) {
            const std::uint64_t from = indices[i];
            const std::uint64_t to = indices[i % 3 == 2 ? i - 2 : i + 1];
            if (from == to || from >= vertices_.size()) throw Error("a triangle has a wrong index");
            balance += from * to * (from - to);
        }
        if (indices.empty() || balance != 0) throw Error("the surface is not closed");
        return fmt::format("its {} triangles form a closed surface", indices.size() / 3);
    }

    void run() override {
        surface_.find(lily_.grid.view(), threshold);
        surface_.write(lily_.medium.view(), lily_.lighting.view(), {0, -1, 1}, {vertices_.data(), vertices_.size()},
                       {indices_.data(), indices_.size()});
    }

private:
    const Stream& stream_;
    LitLily lily_;
    Isosurface surface_;
    Array<MeshVertex> vertices_;
    Array<unsigned> indices_;
};

}  // namespace

std::vector<KernelCase> kernel_cases(Device device) {
    const int side = device.is_cuda() ? 512 : 64;
    const Size picture = device.is_cuda() ? Size{1920, 1080} : Size{320, 180};
    const auto composite = [&](const char* name, const std::string& transfer) {
        return KernelCase{.name = fmt::format("volume-{}-{}", name, side),
                          .unit = "rays/s",
                          .work = static_cast<double>(picture.area()),
                          .start = [=](const Stream& stream) {
                              return std::make_unique<CompositeRun>(stream, side, picture, transfer);
                          }};
    };
    std::vector<KernelCase> cases{
        composite("composite", "lily"),
        {.name = fmt::format("volume-surface-{}", side),
         .unit = "voxels/s",
         .work = static_cast<double>(Lattice{side, side, side}.count()),
         .start = [=](const Stream& stream) { return std::make_unique<SurfaceRun>(stream, side); }}};
    // The worst case: no brick is clear, and no ray stops early.
    if (device.is_cuda()) cases.push_back(not_in_quick_run(composite("fog", "0:ffffff:0.002,1:ff8000:0.01")));
    return cases;
}

}  // namespace warpglass::volume
