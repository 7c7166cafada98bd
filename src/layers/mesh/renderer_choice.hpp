#pragma once

#include "state/settings.hpp"
#include "views/view_context.hpp"

namespace warpglass {

enum class MeshRenderer { automatic, vbo, cuda };

inline constexpr Key<MeshRenderer> mesh_renderer_key{"renderer"};

Parameter mesh_renderer_parameter(std::vector<Condition> shown_when);

// Never `automatic`. It may time both on the device, once in a process, so no frame may be open.
MeshRenderer choose_mesh_renderer(const ViewContext& context, MeshRenderer wanted, std::size_t triangles);

}  // namespace warpglass
