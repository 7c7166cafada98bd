// A scene's entries in `bench --suite kernels`.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "warpglass/compute/stream.hpp"

namespace warpglass {

class KernelRun {
public:
    virtual ~KernelRun() = default;

    // Called once, first. Throws Error if the kernel disagrees with a plain reference; returns what it compared.
    virtual std::string check() = 0;
    // Queues one timed unit of work. The benchmark waits for the stream.
    virtual void run() = 0;
};

struct KernelCase {
    std::string name;
    std::string unit;  // of the rate: "cells/s"
    double work = 0;   // cells, interactions or the like in one run()
    double bytes = 0;  // the least memory traffic of one run(), where that is what bounds it
    std::function<std::unique_ptr<KernelRun>(const Stream& stream)> start;
    bool in_quick_run = true;
};

// For a variation on another case.
inline KernelCase not_in_quick_run(KernelCase kernel) {
    kernel.in_quick_run = false;
    return kernel;
}

}  // namespace warpglass
