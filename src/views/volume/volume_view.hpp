#pragma once

#include "views/camera/orbit_controller.hpp"
#include "views/volume/slice_renderer.hpp"
#include "views/volume/space_renderer.hpp"

namespace warpglass {

// What the source of a volume may know beyond its elements.
struct VolumeHints {
    glm::dvec3 spacing{1};              // what `spacing=auto` stands for
    bool is_anatomical = false;         // x runs to the patient's left, y to the back and z to the head.
    std::optional<Interval> range{};    // that the values are meant to be seen in
    std::optional<OrbitCamera> home{};  // in place of a camera that frames the box
};

// Draws an array of (z, y, x), with the parameters of volume_parameters().
class VolumeView final : public View {
public:
    VolumeView(const ViewContext& context, const Settings& settings);

    // Call it before the first show(), if at all.
    void set_hints(const VolumeHints& hints);
    void show(const ViewData& data) override;

    void update(const Settings& settings) override;
    void report(ParameterReport& report) const override;
    void resize(Size picture) override;
    void pointer(const Pointer& pointer) override;
    std::string controls() const override;
    bool is_still() const override;
    void step(int count) override;
    std::span<const Use> outputs() override;
    void write(const Frame& frame) override;
    void draw(const Canvas& canvas) override;
    std::vector<Stat> stats() override;
    std::vector<Stat> readout() override;
    Histogram histogram() override;
    std::vector<Stat> probe() override;
    void exchange_state(StateArchive& archive) override;

    // In units of the spacing, from the middle of the first voxel. Throws InputError unless a surface is shown.
    volume::SurfaceTriangles surface() const;

private:
    void allocate(const Settings& settings, volume::Lattice size, Size picture);
    void take_settings(const Settings& settings);
    void lay_out();
    void prepare();
    void note_change();
    std::vector<Stat> view_stats(bool may_wait);

    ViewContext context_;
    Settings settings_;
    VolumeHints hints_;
    volume::Style style_ = volume::Style::composite;
    Size picture_;
    glm::dvec3 spacing_{1};

    ArrayView array_;
    volume::Lattice size_;
    std::uint64_t version_ = 0;  // of the elements
    bool is_prepared_ = false;
    int frames_unchanged_ = 0;

    volume::Classification classification_;
    Legend legend_;
    OrbitController orbit_;
    std::string orbit_pose_ = "auto";  // the last text of `camera` that was meant for the orbit
    std::string last_pose_ = "auto";
    std::array<std::optional<int>, 3> missing_layers_{};  // that the user has been told of

    volume::SliceRenderer slices_;
    // One of these two exists, once there is an array.
    std::optional<Image<uchar4>> slice_image_;
    std::unique_ptr<volume::SpaceRenderer> space_;
    std::vector<Use> slice_outputs_;

    std::optional<glm::vec2> pointer_position_;
    ElementQuery slice_probe_;
    volume::VoxelQuery space_probe_;
};

}  // namespace warpglass
