#pragma once

#include "layers/strokes/stroke_layer.hpp"

namespace warpglass {

std::vector<Parameter> lines_parameters();

// Draws a path, several of one length, or segments between indexed points, in two or three dimensions.
class LinesLayer final : public StrokeLayer {
public:
    // The settings are those of lines_parameters().
    LinesLayer(const ViewContext& context, const Settings& settings) : StrokeLayer(context, settings, "Vertex") {}

    void show(const LayerData& data) override;
    std::vector<KeyEntry> key() const override;
    std::vector<Stat> stats() override;
    std::vector<Stat> readout() override;

private:
    void rasterise(const strokes::Target& target, const Viewpoint& viewpoint) override;
    std::vector<Stat> size_stats() const;
    std::int64_t path_length() const { return part_length_ > 0 ? part_length_ : rows_.count(); }

    ArrayView segments_;  // optional
};

}  // namespace warpglass
