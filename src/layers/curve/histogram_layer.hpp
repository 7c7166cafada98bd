#pragma once

#include "spaces/layer.hpp"

namespace warpglass {

std::vector<Parameter> histogram_parameters();

// Counts all of an array's values on its device, and draws the counts as bars.
class HistogramLayer final : public Layer {
public:
    // The settings are those of histogram_parameters().
    HistogramLayer(const ViewContext& context, const Settings& settings);

    void show(const LayerData& data) override;
    void update(const Settings& settings) override;
    void report(ParameterReport& report) const override { values_.report(report); }
    bool is_still() const override { return values_.is_settled() && query_.is_current(); }
    Framing framing() const override;
    Drawing drawing() const override { return Drawing::painted; }
    void set_company(const Company& company, const PageStyle& style) override;
    int colours_taken() const override { return 1; }
    ValueWindow& window() override { return values_; }
    std::vector<KeyEntry> key() const override { return {{"", colour(), KeyEntry::Mark::patch}}; }
    std::string note() const override;

    void refresh(const Viewpoint& viewpoint) override;
    void paint(const ScreenPart& screen, const Viewpoint& /*viewpoint*/) override {
        paint_backdrop(context_.stream, screen);
    }
    void annotate(Overlay& overlay, const Viewpoint& viewpoint) override;

    std::vector<Stat> stats() override;
    std::vector<Stat> readout() override;
    Histogram histogram() override { return values_.histogram(); }
    std::vector<Stat> probe(const Viewpoint& viewpoint) override;

    // The last that have arrived.
    const std::optional<BinCounts>& counts() const { return counts_; }

private:
    Vec3 colour() const;
    std::pair<Interval, int> wanted_bins() const;

    ViewContext context_;
    Settings settings_;
    ArrayView array_;
    ValueWindow values_;
    BinQuery query_;
    std::pair<Interval, int> wanted_;  // the range and the count of the bins
    std::optional<BinCounts> counts_;
    Company company_;
    bool is_on_light_ = false;
};

}  // namespace warpglass
