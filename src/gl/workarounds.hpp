// Each driver fault that we steer round, with where it was seen.
#pragma once

#include "fence.hpp"

namespace warpglass::gl {

// NVIDIA 580: glNamedBufferSubData can overtake a glClearNamedBufferData that is still queued, which then wipes the
// new data. Call this after clearing a buffer.
inline void keep_clear_ahead_of_uploads() {
    Fence cleared;
    cleared.insert();
    cleared.wait();
}

}  // namespace warpglass::gl
