#pragma once

#include "layers/strokes/stroke_layer.hpp"

namespace warpglass {

std::vector<Parameter> boxes_parameters();

// Draws the edges of boxes along the axes, in two or three dimensions, with a class and a text for each if they have
// one.
class BoxesLayer final : public StrokeLayer {
public:
    static constexpr std::int64_t max_captions = 256;

    // The settings are those of boxes_parameters().
    BoxesLayer(const ViewContext& context, const Settings& settings) : StrokeLayer(context, settings, "Corner") {}

    void show(const LayerData& data) override;
    std::vector<KeyEntry> key() const override {
        return has_class_colours() ? std::vector<KeyEntry>() : StrokeLayer::key();
    }
    void refresh(const Viewpoint& viewpoint) override;
    void annotate(Overlay& overlay, const Viewpoint& viewpoint) override;
    std::vector<Stat> stats() override;
    std::vector<Stat> readout() override;
    std::vector<Stat> probe(const Viewpoint& viewpoint) override;
    std::optional<Pick> pick(const Viewpoint& viewpoint) override;

private:
    void rasterise(const strokes::Target& target, const Viewpoint& viewpoint) override;
    bool has_class_colours() const;
    std::string text_of(const strokes::BoxCaption& caption) const;

    ArrayView classes_, texts_;  // both optional
    Array<strokes::BoxCaption> gathered_;
    std::vector<strokes::BoxCaption> captions_;
    bool are_captions_stale_ = true;
};

}  // namespace warpglass
