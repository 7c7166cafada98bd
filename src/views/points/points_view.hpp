#pragma once

#include "views/geometry/geometry_view.hpp"
#include "views/points/point_renderer.hpp"

namespace warpglass {

std::vector<Parameter> points_parameters();

// Draws points in two or three dimensions. It reads them where they lie, and unless they are few enough for spheres,
// its memory depends on the picture alone.
class PointsView final : public GeometryView {
public:
    // The settings are those of points_parameters().
    PointsView(const ViewContext& context, const Settings& settings);

    void show(const ViewData& data) override;
    void update(const Settings& settings) override;
    void report(ParameterReport& report) const override;
    void resize(Size picture) override;
    bool is_still() const override;
    std::span<const Use> outputs() override;
    const ColourMapping* legend_colours() const override;
    void set_shared(bool is_shared) override;
    void write_seen_by(const DataCamera& camera, const Frame& frame) override;
    void draw_with_depth(const DataCamera& camera) override { renderer_->draw_with_depth(point_frame(camera)); }
    void draw(const Canvas& canvas) override;
    std::vector<Stat> stats() override;
    std::vector<Stat> readout() override;
    Histogram histogram() override;
    std::vector<Stat> probe() override;

private:
    // Allocates what the rows and the settings need, and only then takes them.
    void arrange(const PositionsAndValues& rows, const Settings& settings, bool has_new_elements);
    void fit_camera();
    PointFrame point_frame(const DataCamera& camera);

    ViewContext context_;
    Settings settings_;
    PositionsAndValues rows_;
    PointStyle style_ = PointStyle::automatic;  // the renderer's
    std::unique_ptr<PointRenderer> renderer_;
    std::optional<Use> output_;
    bool is_shared_ = false;
};

}  // namespace warpglass
