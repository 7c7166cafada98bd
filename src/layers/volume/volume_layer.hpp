#pragma once

#include "layers/volume/ray_renderer.hpp"
#include "layers/volume/slice_fields.hpp"
#include "spaces/layer.hpp"

namespace warpglass {

// How a built-in volume is best seen at first.
struct VolumeHome {
    std::optional<OrbitCamera> camera{};  // in place of one that frames the box
    glm::vec3 slice_places{0.5F};
};

// Draws an array of (z, y, x): by rays in a world, or as slices.
class VolumeLayer final : public Layer {
public:
    // The settings are those of volume_parameters().
    VolumeLayer(const ViewContext& context, const Settings& settings, const VolumeHome& home = {});

    void show(const LayerData& data) override;
    void update(const Settings& settings) override;
    void report(ParameterReport& report) const override;
    void resize(Size picture) override;
    bool is_still() const override;
    Framing framing() const override;
    std::optional<Box> volume_box() const override { return box_; }
    Drawing drawing() const override {
        return !rays_ ? Drawing::painted : rays_->layout().has_depth ? Drawing::with_depth : Drawing::whole_picture;
    }
    void set_company(const Company& company, const PageStyle& style) override;
    std::vector<KeyEntry> key() const override;
    float surface_opacity() const override;
    ValueWindow& window() override { return classification_.colours(); }
    const ColourMapping* legend_colours() const override {
        return classification_.plain_colour() ? nullptr : &classification_.colours();
    }
    std::optional<Vec3> background() const override;
    void camera_moved() override;
    void step(int count, const Viewpoint& viewpoint) override;
    std::span<const Use> outputs() override;
    void refresh(const Viewpoint& viewpoint) override;
    void paint(const ScreenPart& screen, const Viewpoint& viewpoint) override;
    void write(const Frame& frame, const Viewpoint& viewpoint) override {
        rays_->write(frame, {viewpoint, box_, turn()});
    }
    void draw(const Canvas& canvas, const Viewpoint& viewpoint) override;
    void draw_fog(const Canvas& canvas, const Viewpoint& viewpoint) override;
    void annotate(Overlay& overlay, const Viewpoint& viewpoint) override;
    std::optional<Pick> pick(const Viewpoint& viewpoint) override;
    std::vector<Stat> stats() override;
    std::vector<Stat> readout() override;
    Histogram histogram() override;
    std::vector<Stat> probe(const Viewpoint& viewpoint) override;
    void exchange_state(StateArchive& archive) override;

    // In the data's own coordinates. Throws InputError unless a surface is shown.
    volume::SurfaceTriangles surface() const;

private:
    // Of an oblique volume, about the middle of its box.
    glm::dmat3 turn() const;
    glm::dvec3 position_of(glm::dvec3 voxel) const;
    void allocate(const Settings& settings, const ArrayFacts& facts, volume::Lattice size, Size picture);
    void prepare();
    // Null unless a voxel has been found under the pointer.
    const ProbedElements* probe_voxel(const Viewpoint& viewpoint);
    std::vector<Stat> style_stats(bool may_wait);

    ViewContext context_;
    Settings settings_;
    VolumeHome home_;
    volume::Style style_;

    ArrayView array_;
    ArrayFacts facts_;
    volume::Lattice size_;
    glm::dvec3 spacing_{1};
    Box box_;
    bool is_among_others_ = false;  // or on a light page, which its own backdrop would not suit
    std::uint64_t version_ = 0;     // of the elements
    bool is_prepared_ = false;

    volume::Classification classification_;
    // One of these two exists, once there is an array.
    std::optional<volume::SliceFields> slices_;
    std::unique_ptr<volume::RayRenderer> rays_;
    ElementQuery slice_probe_;
    volume::VoxelQuery ray_probe_;
};

}  // namespace warpglass
