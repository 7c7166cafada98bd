// A scene's entries in `bench --suite transport`, which times each of them in every buffer mode.
#pragma once

#include "scenes/kernel_case.hpp"

namespace warpglass {

class Interop;

struct TransportCase {
    std::string name;
    double bytes = 0;  // handed over by one run()
    // Both arguments outlive the result. The benchmark waits for the stream and for OpenGL.
    std::function<std::unique_ptr<KernelRun>(Interop& interop, const Stream& stream)> start;
    bool in_quick_run = true;
};

}  // namespace warpglass
