#pragma once

#include "views/points/point_renderer.hpp"

namespace warpglass {

std::vector<Parameter> points_parameters();

// Draws points in two or three dimensions. It reads them where they lie, and unless they are few enough for spheres,
// its memory depends on the picture alone.
class PointsView final : public View {
public:
    // The settings are those of points_parameters().
    PointsView(const ViewContext& context, const Settings& settings);

    void show(const ViewData& data) override;
    void update(const Settings& settings) override;
    void report(ParameterReport& report) const override;
    void resize(Size picture) override;
    void pointer(const Pointer& pointer) override;
    std::string controls() const override { return camera_.controls(); }
    void step(int count) override { camera_.advance(count); }
    bool is_still() const override;
    std::span<const Use> outputs() override;
    void write(const Frame& frame) override;
    void draw(const Canvas& canvas) override;
    std::vector<Stat> stats() override;
    std::vector<Stat> readout() override;
    Histogram histogram() override;
    std::vector<Stat> probe() override;
    void exchange_state(StateArchive& archive) override { camera_.exchange_state(archive); }

private:
    // Allocates what the rows and the settings need, and only then takes them.
    void arrange(const PositionsAndValues& rows, const Settings& settings, bool has_new_elements);
    void fit_camera();
    const ColourMapping* legend_colours() const;
    PointFrame point_frame();

    ViewContext context_;
    Settings settings_;
    PositionsAndValues rows_;
    PointStyle style_ = PointStyle::automatic;  // the renderer's
    std::unique_ptr<PointRenderer> renderer_;
    std::optional<Use> output_;

    PointBounds bounds_;
    ElementColours colours_;
    DataCamera camera_;
    Legend legend_;
    std::optional<glm::vec2> hover_;
};

}  // namespace warpglass
