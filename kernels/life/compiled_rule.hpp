#pragma once

#include <future>
#include <memory>

#include "kernels/life/pass.hpp"
#include "kernels/nvrtc/compiler.hpp"
#include "kernels/nvrtc/module.hpp"

namespace warpglass::life {

// The CUDA kernel of bands.cuh, with a circuit made for one rule of range 1. It compiles on another thread.
class CompiledRule {
public:
    // The stream must outlive this.
    CompiledRule(const Stream& stream, const Rule& rule, Topology topology);

    // Waits for the compiler. Returns false if there is no kernel, as when NVRTC is missing.
    bool wait();
    // As run_pass_cuda, but returns 0 if the kernel is not ready or makes more generations than are wanted.
    int run_pass(Pass pass, int wanted);

    // The compiler's part, which needs no GPU. Throws Error if NVRTC is missing.
    static nvrtc::Compilation compile(const Rule& rule, Topology topology, int compute_capability);

private:
    const Stream* stream_;
    int depth_;
    std::future<nvrtc::Compilation> compilation_;
    std::unique_ptr<nvrtc::Module> module_;
    int resident_blocks_ = 0;
};

}  // namespace warpglass::life
