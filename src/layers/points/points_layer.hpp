#pragma once

#include "layers/geometry_layer.hpp"
#include "layers/points/point_renderer.hpp"

namespace warpglass {

std::vector<Parameter> points_parameters();

// Draws points in two or three dimensions. It reads them where they lie, and unless they are few enough for spheres,
// its memory depends on the picture alone.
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
    void set_shared(bool is_shared) override;
    const ColourMapping* legend_colours() const override;
    std::span<const Use> outputs() override;
    void refresh(const Viewpoint& viewpoint) override;
    void write(const Frame& frame, const Viewpoint& viewpoint) override {
        renderer_->write(frame, point_frame(viewpoint));
    }
    void draw(const Canvas& canvas, const Viewpoint& viewpoint) override {
        renderer_->draw(canvas, point_frame(viewpoint));
    }
    std::vector<Stat> stats() override;
    std::vector<Stat> readout() override;
    Histogram histogram() override;
    std::vector<Stat> probe(const Viewpoint& /*viewpoint*/) override { return renderer_->probe(); }

private:
    // Allocates what the rows and the settings need, and only then takes them.
    void arrange(const PositionsAndValues& rows, const Settings& settings, bool has_new_elements);
    bool is_flat() const override { return rows_.positions.shape[1] == 2; }
    PointFrame point_frame(const Viewpoint& viewpoint);

    ViewContext context_;
    Settings settings_;
    PointStyle style_ = PointStyle::automatic;  // the renderer's
    std::unique_ptr<PointRenderer> renderer_;
    std::optional<Use> output_;
    bool is_shared_ = false;
};

}  // namespace warpglass
