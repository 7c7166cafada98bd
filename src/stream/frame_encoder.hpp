#pragma once

#include <memory>

#include "stream/gpu_jpeg.hpp"
#include "stream/lossy_cells.hpp"
#include "stream/picture.hpp"

namespace warpglass::stream {

struct Patch {
    PixelRect area;
    std::string image;  // a PNG or a JPEG
    int reduction = 1;
    bool spares_cards = false;  // It must not be drawn over the picture's cards.
};

// Turns pictures into the patches that bring one page up to date. The panel is always exact. Cards keep their full
// size, so that their text can be read. The scene takes what is left of the budget, and is made exact when it rests.
class FrameEncoder {
public:
    static constexpr double rest_seconds = 0.4;

    explicit FrameEncoder(GpuJpeg& gpu) : gpu_(gpu) {}

    // The budget is in bytes. It is met over a few frames, and not by each.
    std::vector<Patch> encode(std::shared_ptr<const Picture> picture, double budget, double now);
    // When encode() will have something to add for the same picture; infinite if never.
    double next_refinement() const { return lossy_.oldest() + rest_seconds; }

private:
    std::vector<PixelRect> changes(PixelRect zone, const Picture& picture, int tolerance = 0) const;
    void add_panels(const Picture& picture);
    void add_cards(const Picture& picture, double now);
    void add_scene(const Picture& picture, double budget, double now);
    void add_scene_patch(const Picture& picture, PixelRect area);
    void add_refinements(const Picture& picture, double budget, double now);
    double bytes_so_far() const;

    GpuJpeg& gpu_;
    std::shared_ptr<const Picture> shown_;
    LossyCells lossy_;
    int level_ = 2;
    std::vector<Patch> patches_;
};

}  // namespace warpglass::stream
