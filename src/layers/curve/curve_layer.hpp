#pragma once

#include "kernels/plot/curves.hpp"
#include "spaces/layer.hpp"

namespace warpglass {

std::vector<Parameter> curve_parameters();

// Draws columns of samples as curves over their index, or over their steps.
class CurveLayer final : public Layer {
public:
    // The settings are those of curve_parameters().
    CurveLayer(const ViewContext& context, const Settings& settings);

    void show(const LayerData& data) override;
    void update(const Settings& settings) override;
    void report(ParameterReport& report) const override { window_in_view().report(report); }
    void resize(Size picture) override;
    bool is_still() const override;
    Framing framing() const override { return PlotFraming{{places_[0], places_[places_.count - 1]}, vertical_axis()}; }
    Drawing drawing() const override { return Drawing::painted; }
    ValueWindow& window() override { return all_values_; }
    void refresh(const Viewpoint& viewpoint) override;
    void paint(const ScreenPart& screen, const Viewpoint& viewpoint) override;
    void annotate(Overlay& overlay, const Viewpoint& viewpoint) override;
    std::vector<Stat> stats() override;
    std::vector<Stat> readout() override;
    Histogram histogram() override { return all_values_.histogram(); }
    std::vector<Stat> probe(const Viewpoint& viewpoint) override;

private:
    const ValueWindow& window_in_view() const { return is_zoomed_ ? values_in_view_ : all_values_; }
    // From the bottom of the area to its top, with some room.
    AxisScale vertical_axis() const;
    Vec3 colour_of(int curve) const { return colour_.value_or(plot::curve_colour(curve)); }
    bool is_thinned() const { return series_ && series_->count > places_.count; }
    void draw_key(Overlay& overlay, Rect area) const;
    void draw_probe(Overlay& overlay, const Viewpoint& viewpoint);

    const Stream& stream_;
    int width_;  // of the picture
    ArrayView samples_;
    std::optional<Series> series_;
    plot::SamplePlaces places_;  // for the host to read

    ValueWindow all_values_, values_in_view_;
    std::pair<std::int64_t, std::int64_t> rows_in_view_{};  // the first, and how many
    bool has_new_elements_ = false;
    bool is_zoomed_ = false;

    float line_width_ = 1;
    std::optional<Vec3> colour_;
    ElementQuery elements_;

    plot::CurvePainter painter_;
};

}  // namespace warpglass
