// Files of what a layer shows.
#pragma once

#include "scenes/document.hpp"
#include "spaces/layer.hpp"
#include "store/store.hpp"

namespace warpglass {

// The first is the usual one.
std::vector<ExportFormat> export_formats(ArrayKind kind);

// The contents of a file in one of those formats. It holds the part that the layer was given, as the layer has
// filtered it.
std::string export_layer(Layer& layer, const LayerData& shown, ArrayKind kind, std::string_view extension,
                         const Stream& stream, Progress& progress);

// The contents of a .npy file of the whole array. A curve whose steps are not its indices becomes rows of a step and a
// number.
std::string export_whole(const StoredArray& stored, ArrayKind kind, const Stream& stream, Progress& progress);

}  // namespace warpglass
