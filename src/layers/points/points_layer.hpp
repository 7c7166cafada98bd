#pragma once

#include <memory>

#include "layers/geometry_layer.hpp"
#include "layers/points/point_renderer.hpp"

namespace warpglass {

std::vector<Parameter> points_parameters();

// Draws points in two or three dimensions, with an arrow at each if they have vectors. It reads them where they lie,
// and unless they are few enough for spheres, its memory depends on the picture alone.
class PointsLayer final : public GeometryLayer {
public:
    // The settings are those of points_parameters().
    PointsLayer(const ViewContext& context, const Settings& settings);

    void show(const LayerData& data) override;
    void update(const Settings& settings) override;
    void report(ParameterReport& report) const override;
    void resize(Size picture) override;
    bool is_still() const override;
    Drawing drawing() const override;
    void set_company(const Company& company, const PageStyle& style) override;
    const ColourMapping* legend_colours() const override;
    float surface_opacity() const override;

    std::span<const Use> outputs() override;
    void refresh(const Viewpoint& viewpoint) override;
    void paint(const ScreenPart& screen, const Viewpoint& viewpoint) override;
    void write(const Frame& frame, const Viewpoint& viewpoint) override;
    void draw(const Canvas& canvas, const Viewpoint& viewpoint) override {
        renderer_->draw(canvas, point_frame(viewpoint));
    }

    std::vector<Stat> stats() override;
    std::vector<Stat> readout() override;
    Histogram histogram() override;
    std::vector<Stat> probe(const Viewpoint& viewpoint) override;

private:
    // Allocates what the rows and the settings need, and only then takes them.
    void arrange(const PositionsAndValues& rows, const ArrayView& vectors, const Settings& settings,
                 bool has_new_elements);
    ColourMapping* density_colours() const { return renderer_ ? renderer_->own_colours() : nullptr; }
    PointFrame point_frame(const Viewpoint& viewpoint);
    void draw_arrows(const strokes::Target& target, const Viewpoint& viewpoint);

    PointStyle style_ = PointStyle::automatic;
    std::unique_ptr<PointRenderer> renderer_;  // null for dots
    ArrayView vectors_;                        // optional
    DerivedArray merged_vectors_;
    std::optional<ValueWindow> lengths_;  // of those
};

}  // namespace warpglass
