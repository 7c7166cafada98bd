#pragma once

#include "kernels/field/labels.hpp"
#include "spaces/layer.hpp"

namespace warpglass {

std::vector<Parameter> labels_parameters();

// Draws rows and columns of labels, or a grid of them: alone, or over a field.
class LabelsLayer final : public Layer {
public:
    // The settings are those of labels_parameters().
    LabelsLayer(const ViewContext& context, Settings settings);

    void show(const LayerData& data) override;
    void update(const Settings& settings) override { settings_ = settings; }
    void report(ParameterReport& /*report*/) const override {}
    bool is_still() const override { return values_.is_settled() && query_.is_current(); }
    Framing framing() const override { return PlaneFraming{{{size(), cells(), coordinates()}}}; }
    Drawing drawing() const override { return Drawing::painted; }
    void set_company(const Company& company, const PageStyle& /*style*/) override { is_overlay_ = company.is_overlay; }
    ValueWindow& window() override { return values_; }
    std::vector<KeyEntry> key() const override;

    void refresh(const Viewpoint& viewpoint) override;
    void paint(const ScreenPart& screen, const Viewpoint& viewpoint) override;

    std::vector<Stat> stats() override;
    std::vector<Stat> readout() override;
    Histogram histogram() override { return values_.histogram(); }
    std::vector<Stat> probe(const Viewpoint& viewpoint) override;
    std::optional<Pick> pick(const Viewpoint& viewpoint) override;

private:
    Size size() const { return {static_cast<int>(labels_.shape[2]), static_cast<int>(labels_.shape[1])}; }
    int cells() const { return static_cast<int>(labels_.shape[0]); }
    SampleCoordinates coordinates() const { return SampleCoordinates::of(settings_, facts_, size()); }
    field::IgnoredLabels ignored() const;

    ViewContext context_;
    Settings settings_;
    ArrayView labels_;  // (cells, rows, columns)
    ArrayFacts facts_;
    bool is_grid_ = false, is_overlay_ = false;
    ValueWindow values_;
    field::LabelQuery query_;
    std::optional<field::LabelSet> set_;
    bool has_new_labels_ = false;
    ElementQuery element_;
};

}  // namespace warpglass
