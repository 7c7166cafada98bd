#include "layers/kinds.hpp"

#include "layers/curve/curve_layer.hpp"
#include "layers/field/field_layer.hpp"
#include "layers/mesh/mesh_layer.hpp"
#include "layers/points/points_layer.hpp"
#include "layers/volume/volume_layer.hpp"

namespace warpglass {

std::vector<Parameter> layer_parameters(ArrayKind kind) {
    switch (kind) {
        case ArrayKind::plot: return curve_parameters();
        case ArrayKind::points: return points_parameters();
        case ArrayKind::image: return field_parameters();
        case ArrayKind::volume: return volume_parameters();
        default: return mesh_parameters();
    }
}

std::unique_ptr<Layer> make_layer(ArrayKind kind, const ViewContext& context, const Settings& settings) {
    switch (kind) {
        case ArrayKind::plot: return std::make_unique<CurveLayer>(context, settings);
        case ArrayKind::points: return std::make_unique<PointsLayer>(context, settings);
        case ArrayKind::image: return std::make_unique<FieldLayer>(context, settings);
        case ArrayKind::volume: return std::make_unique<VolumeLayer>(context, settings);
        default: return std::make_unique<MeshLayer>(context, settings);
    }
}

}  // namespace warpglass
