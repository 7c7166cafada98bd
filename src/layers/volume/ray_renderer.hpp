#pragma once

#include <memory>

#include "kernels/volume/picking.hpp"
#include "kernels/volume/pictures.hpp"
#include "layers/volume/adaptive_stride.hpp"
#include "layers/volume/classification.hpp"
#include "layers/volume/space_camera.hpp"
#include "layers/volume/surface_mesh.hpp"
#include "views/texel_pass.hpp"

namespace warpglass::volume {

// The four views in a world: maximum, composite, path tracing and surface. It holds the one copy of the array, and
// redoes only the stages whose inputs have changed.
class RayRenderer {
public:
    // What cannot change without a new renderer.
    struct Layout {
        Lattice size;
        glm::dvec3 spacing{1};
        Shadows shadows = Shadows::fast;
        // It has no backdrop and no floor, and is drawn among the surfaces of a world. Paths give way to compositing.
        bool has_depth = false;

        bool operator==(const Layout&) const = default;
    };

    RayRenderer(const ViewContext& context, const Layout& layout, const Settings& settings, Size picture);

    const Layout& layout() const { return layout_; }
    // If it throws, all goes on as it was.
    void configure(const Settings& settings, Size picture);
    // By the pointer.
    void camera_moved();

    // Queues the work that new elements or a new classification need. `version` rises with the elements.
    void prepare(const ArrayView& array, std::uint64_t version, const Classification& classification);
    // The rest need prepare() first.
    void add_paths(int count, const VolumeCamera& seen);
    std::span<const Use> outputs() const { return outputs_; }
    void write(const Frame& frame, const VolumeCamera& seen);
    void draw(const Canvas& canvas, const VolumeCamera& seen) const;
    // With depth, these two take its place.
    void draw_surface(const VolumeCamera& seen) const;
    void draw_fog(const Canvas& canvas, const Viewpoint& viewpoint, const VolumeCamera& seen, float opacity) const;
    bool is_still() const;
    // Asks for the voxel that is seen at a position in the picture.
    void pick(VoxelQuery& query, const VolumeCamera& seen, glm::vec2 position) const;
    // Null unless the view is the surface.
    const SurfaceMesh* mesh() const { return mesh_.get(); }
    std::vector<Stat> stats(bool may_wait);
    void exchange_state(StateArchive& archive);

private:
    struct Options {
        Style style = Style::composite;
        float density = 0, lamp = 0, sampling = 1, clip_at = 0;
        Vec3 clip_normal;
        int bounces = 1;
        bool has_floor = false, marks_not_finite = false;
    };

    // How far path tracing has come. Saved states hold it as it is.
    struct PathCount {
        Size size;
        int stride = 1;
        int paths = 0;
    };

    RayCamera rays(const VolumeCamera& seen, int stride) const;
    StudioLighting studio() const;
    void start_paths(const VolumeCamera& seen, int stride);
    void add_path(const VolumeCamera& seen);
    void follow_optical_depth(bool is_automatic);
    void draw_marks(const Canvas& canvas) const;
    void prepare_marks(const ColourMapping& colours);

    ViewContext context_;
    Layout layout_;
    Options options_;
    Size picture_;

    Grid grid_;
    Medium medium_;
    Lighting lighting_;
    ArrayView array_;
    Voxels voxels_;
    std::uint64_t array_version_ = 0;
    std::uint64_t table_version_ = 0;
    int surface_level_ = 0;
    bool is_medium_stale_ = true;
    bool is_light_stale_ = true;

    AdaptiveStride stride_;
    int drawn_stride_ = 1;  // of the last frame
    PathCount path_count_;
    Array<Vec4> path_sums_;  // only while path tracing

    // An automatic transfer function is made denser where nothing of the volume could be seen.
    OpticalDepthQuery optical_depths_;
    float density_gain_ = 1;
    int classifications_unmeasured_ = 0;
    bool is_measuring_ = false;
    Image<uchar4> image_;
    std::optional<Image<float4>> fog_;
    std::optional<TexelPass> fog_pass_;
    std::unique_ptr<SurfaceMesh> mesh_;  // only in the surface view
    std::optional<NotFiniteMarks> marks_;
    std::optional<Image<uchar4>> marks_image_;  // from the first value that is not finite
    std::vector<Use> outputs_;
};

// The sides of a volume's box, of which the longest is 1.
Vec3 extent_of(Lattice size, glm::dvec3 spacing);

}  // namespace warpglass::volume
