#pragma once

#include "kernels/plot/curves.hpp"
#include "kernels/values/derived.hpp"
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
    Framing framing() const override;
    void set_company(const Company& company, const PageStyle& style) override;
    int colours_taken() const override { return static_cast<int>(samples_.shape[1]); }
    std::vector<KeyEntry> key() const override;
    bool has_faint_part() const override { return smoothing_ > 0; }
    void paint_faint_part(const ScreenPart& screen, const Viewpoint& viewpoint) override;
    std::optional<Pick> pick(const Viewpoint& viewpoint) override { return Pick{{pointed_sample(viewpoint)}}; }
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
    void paint_curves(const ScreenPart& screen, const Viewpoint& viewpoint, const ArrayView& samples, float width,
                      float opacity);
    std::int64_t pointed_sample(const Viewpoint& viewpoint) const;
    std::int64_t not_finite() override { return count_not_finite(); }
    std::int64_t count_not_finite() const {
        return series_ && is_thinned() ? series_->not_finite : all_values_.figures().not_finite();
    }
    Vec3 colour_of(int curve) const {
        return colour_.value_or(plot::curve_colour(company_.first_colour + curve, is_on_light_));
    }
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

    float line_width_ = 1, opacity_ = 1;
    double smoothing_ = 0;
    DerivedArray smoother_;
    ArrayView smoothed_;
    Company company_;
    bool is_on_light_ = false;
    std::optional<Vec3> colour_;
    ElementQuery elements_;

    plot::CurvePainter painter_;
};

}  // namespace warpglass
