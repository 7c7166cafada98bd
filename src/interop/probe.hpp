#pragma once

#include "interop/route.hpp"

namespace warpglass::detail {

// Tries a mode for real: a driver can accept every call and still show a blank picture. Throws only if CUDA is lost.
ModeStatus probe(Mode mode, Route& route);

}  // namespace warpglass::detail
