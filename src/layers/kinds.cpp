#include "layers/kinds.hpp"

#include "layers/curve/curve_layer.hpp"
#include "layers/curve/histogram_layer.hpp"
#include "layers/field/field_layer.hpp"
#include "layers/field/labels_layer.hpp"
#include "layers/mesh/mesh_layer.hpp"
#include "layers/points/points_layer.hpp"
#include "layers/strokes/boxes_layer.hpp"
#include "layers/strokes/lines_layer.hpp"
#include "layers/strokes/vectors_layer.hpp"
#include "layers/volume/volume_layer.hpp"

namespace warpglass {

std::vector<Parameter> layer_parameters(ArrayKind kind) {
    switch (kind) {
        case ArrayKind::plot: return curve_parameters();
        case ArrayKind::points: return points_parameters();
        case ArrayKind::image: return field_parameters();
        case ArrayKind::volume: return volume_parameters();
        case ArrayKind::grid: return grid_parameters();
        case ArrayKind::labels: return labels_parameters();
        case ArrayKind::vectors: return vectors_parameters();
        case ArrayKind::lines: return lines_parameters();
        case ArrayKind::boxes: return boxes_parameters();
        case ArrayKind::histogram: return histogram_parameters();
        default: return mesh_parameters();
    }
}

std::unique_ptr<Layer> make_layer(ArrayKind kind, const ViewContext& context, const Settings& settings) {
    switch (kind) {
        case ArrayKind::plot: return std::make_unique<CurveLayer>(context, settings);
        case ArrayKind::points: return std::make_unique<PointsLayer>(context, settings);
        case ArrayKind::image:
        case ArrayKind::grid: return std::make_unique<FieldLayer>(context, settings);
        case ArrayKind::volume: return std::make_unique<VolumeLayer>(context, settings);
        case ArrayKind::labels: return std::make_unique<LabelsLayer>(context, settings);
        case ArrayKind::vectors: return std::make_unique<VectorsLayer>(context, settings);
        case ArrayKind::lines: return std::make_unique<LinesLayer>(context, settings);
        case ArrayKind::boxes: return std::make_unique<BoxesLayer>(context, settings);
        case ArrayKind::histogram: return std::make_unique<HistogramLayer>(context, settings);
        default: return std::make_unique<MeshLayer>(context, settings);
    }
}

}  // namespace warpglass
