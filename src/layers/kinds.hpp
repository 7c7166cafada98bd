// The layer that draws each kind of array.
#pragma once

#include <memory>

#include "core/array_kind.hpp"
#include "spaces/view.hpp"

namespace warpglass {

// With those of its camera and its legend.
std::vector<Parameter> layer_parameters(ArrayKind kind);
// The settings have those parameters.
std::unique_ptr<Layer> make_layer(ArrayKind kind, const ViewContext& context, const Settings& settings);

}  // namespace warpglass
