#pragma once

#include "kernels/strokes/flow.hpp"
#include "layers/strokes/stroke_canvas.hpp"
#include "spaces/layer.hpp"

namespace warpglass {

std::vector<Parameter> vectors_parameters();

// Draws a field of vectors as arrows or streamlines: in a plane, where they keep their spacing on the screen, or in a
// volume.
class VectorsLayer final : public Layer {
public:
    // The settings are those of vectors_parameters().
    VectorsLayer(const ViewContext& context, const Settings& settings);

    void show(const LayerData& data) override;
    void update(const Settings& settings) override;
    void report(ParameterReport& report) const override;
    void resize(Size picture) override;
    bool is_still() const override { return speeds_.is_settled(); }
    Framing framing() const override;
    Drawing drawing() const override { return is_flat() ? Drawing::painted : Drawing::with_depth; }
    void set_company(const Company& company, const PageStyle& style) override {
        is_overlay_ = company.is_overlay;
        if (std::exchange(volume_, company.volume) != company.volume) traced_for_.reset();
        speeds_.suit_lines_on(style);
    }
    ValueWindow& window() override { return speeds_; }
    const ColourMapping* legend_colours() const override { return has_one_colour() ? nullptr : &speeds_; }
    std::vector<KeyEntry> key() const override;

    std::span<const Use> outputs() override;
    void refresh(const Viewpoint& /*viewpoint*/) override { speeds_.refresh(); }
    void paint(const ScreenPart& screen, const Viewpoint& viewpoint) override;
    void write(const Frame& frame, const Viewpoint& viewpoint) override;
    void draw_strokes(const Viewpoint& viewpoint) override { strokes_.draw(viewpoint); }

    std::vector<Stat> stats() override;
    std::vector<Stat> readout() override;
    Histogram histogram() override { return speeds_.histogram(); }
    std::vector<Stat> probe(const Viewpoint& viewpoint) override;
    std::optional<Pick> pick(const Viewpoint& viewpoint) override;

private:
    bool is_flat() const { return vectors_.rank != 4; }
    bool has_one_colour() const;
    Size size() const {
        return {static_cast<int>(vectors_.shape[vectors_.rank - 2]),
                static_cast<int>(vectors_.shape[vectors_.rank - 3])};
    }
    SampleCoordinates coordinates() const { return SampleCoordinates::of(settings_, facts_, size()); }
    Box box() const {
        if (volume_ && settings_[keys::extent] == "auto" && facts_.spacing[0] == 0) return *volume_;
        return box_of_voxels(settings_, facts_, {vectors_.shape[2], vectors_.shape[1], vectors_.shape[0]});
    }
    // These give only the geometry.
    strokes::Flow flow_in_plane(const Viewpoint& viewpoint) const;
    strokes::Flow flow_in_volume(const Viewpoint& viewpoint) const;
    void rasterise(const Viewpoint& viewpoint);

    ViewContext context_;
    Settings settings_;
    ArrayView vectors_;
    ArrayFacts facts_;
    std::optional<Box> volume_;  // It fills that one, unless it has an extent of its own.
    bool is_overlay_ = false;
    Vec3 ink_;
    ColourMapping speeds_;
    StrokeCanvas strokes_;
    strokes::Streamlines streamlines_;
    std::optional<std::array<float, 16>> traced_for_;  // the geometry, with these elements
    ElementQuery element_;
    std::vector<Use> outputs_;
};

}  // namespace warpglass
