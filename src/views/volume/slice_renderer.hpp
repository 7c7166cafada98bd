#pragma once

#include "views/legend/legend.hpp"
#include "views/legend/ruler.hpp"
#include "views/volume/classification.hpp"
#include "views/volume/slice_panes.hpp"

namespace warpglass::volume {

// One slice or three, with their labels, crosshair and ruler. It reads the array itself, and keeps no copy.
class SliceRenderer {
public:
    explicit SliceRenderer(const ViewContext& context) : stream_(context.stream), ruler_(context) {}

    const SlicePanes& panes() const { return panes_; }

    void update(const Settings& settings, bool takes_camera);
    void report(ParameterReport& report, bool has_camera) const;
    void lay_out(Lattice size, glm::dvec3 spacing, Size picture, const Legend& legend);
    void pointer(const Pointer& pointer);
    std::string controls() const;
    // The (x, y, z) of the voxel at a position in the picture.
    std::optional<std::array<std::int64_t, 3>> voxel_at(glm::vec2 position) const;

    void write(const ArrayView& array, const Classification& classification, ImageView<uchar4> image);
    void draw_legend(Overlay& overlay, const Legend& legend, const ColourMapping& colours, bool is_anatomical);
    bool has_ruler() const { return ruler_.is_set(); }
    std::vector<Stat> stats() { return ruler_.stats(panes_.spacing(panes_.active())); }
    void exchange_state(StateArchive& archive, const SlicePanes::SavedCamera& saved) {
        panes_.exchange_state(archive, saved);
        ruler_.exchange_state(archive);
    }

private:
    void draw_crosshair(Overlay& overlay, int pane) const;
    void draw_labels(Overlay& overlay, int pane, bool is_anatomical) const;
    Rect graph_area(const Overlay& overlay, Rect all) const;

    const Stream& stream_;
    SlicePanes panes_;
    Ruler ruler_;
    bool is_smooth_ = false;
    std::optional<int> dragged_pane_;
};

}  // namespace warpglass::volume
