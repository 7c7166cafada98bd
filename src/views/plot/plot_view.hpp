#pragma once

#include "kernels/plot/curves.hpp"
#include "kernels/plot/history.hpp"
#include "views/camera/axis_controller.hpp"
#include "views/flat_view.hpp"
#include "views/legend/legend.hpp"

namespace warpglass {

std::vector<Parameter> plot_parameters();

// Draws columns of samples as curves over their index, or over their steps. An array of one element joins a curve over
// time.
class PlotView final : public FlatView {
public:
    // The settings are those of plot_parameters().
    PlotView(const ViewContext& context, const Settings& settings);

    void show(const ViewData& data) override;
    void update(const Settings& settings) override;
    void report(ParameterReport& report) const override;
    void resize(Size picture) override;
    void pointer(const Pointer& pointer) override;
    std::string controls() const override { return "Scroll to zoom, drag to pan."; }
    bool is_still() const override;
    void start_scans() override { all_values_.start_scans(); }
    void paint(const ScreenPart& screen) override;
    void draw_legend(Overlay& overlay) override;
    std::vector<Stat> stats() override;
    std::vector<Stat> readout() override;
    Histogram histogram() override { return all_values_.histogram(); }
    std::vector<Stat> probe() override;
    void exchange_state(StateArchive& archive) override { camera_.exchange_state(archive); }

private:
    void fit_camera();
    // The window follows the samples in view.
    ValueWindow& window() { return is_zoomed_ ? values_in_view_ : all_values_; }
    void refresh_windows();
    // From the bottom of the area to its top, with some room.
    AxisScale vertical_axis();
    std::optional<std::int64_t> pointed_sample() const;
    Vec3 colour_of(int curve) const { return colour_.value_or(plot::curve_colour(curve)); }
    bool is_thinned() const { return series_ && series_->count > places_.count; }
    Interval places_in_view() const;
    void draw_key(Overlay& overlay) const;
    void draw_probe(Overlay& overlay);

    ViewContext context_;
    const Stream& stream_;
    ArrayView samples_;
    std::optional<plot::History> history_;
    std::optional<Series> series_;
    plot::SamplePlaces places_;  // for the host to read

    ValueWindow all_values_, values_in_view_;
    std::pair<std::int64_t, std::int64_t> rows_in_view_{};  // the first, and how many
    bool has_new_elements_ = false;
    bool is_zoomed_ = false;

    AxisController camera_;
    Legend legend_;
    float line_width_ = 1;
    std::optional<Vec3> colour_;
    std::optional<glm::vec2> hover_;
    ElementQuery elements_;

    plot::CurvePainter painter_;
};

}  // namespace warpglass
