// Keeps the memory of a GPU array from being freed until its copy has run, and no longer.
#pragma once

#include "python/interpreter.hpp"
#include "warpglass/show.h"

namespace warpglass::python {

// It follows a call that queued a copy, and takes the reference.
void hold(Reference owner, std::size_t pooled_bytes = 0);
void release_finished();

}  // namespace warpglass::python

extern "C" {
// `pooled_bytes` is the owner's size if its framework's allocator has the memory, and otherwise 0.
WARPGLASS_SHOW_API void warpglass_python_hold(PyObject* owner, std::size_t pooled_bytes);
WARPGLASS_SHOW_API void warpglass_python_release();
// Sleeps until an owner has been held for a while, as after the program's last call. Call it without the GIL.
WARPGLASS_SHOW_API void warpglass_python_await_old_owner();
}
