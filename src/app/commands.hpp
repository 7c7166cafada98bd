#pragma once

#include "app/options.hpp"

namespace warpglass {

// The whole program. Returns the exit status: 0 done, 1 the machine or the run failed, 2 a wrong option or input.
int run(int argc, const char* const* argv, std::span<const SceneInfo> scenes);

void run_window(const Options& options);
void run_render(const Options& options);
void run_attach(Options options);
void run_serve(const Options& options);
void run_bench(const Options& options);
void run_doctor(const Options& options);
void run_list(const Options& options);

// After a sticky CUDA error, says so and exits with status 1 at once: closing a GL context that shared memory with the
// lost device can block in the driver. Returns for any other error.
void exit_if_cuda_is_lost(const std::exception& error);

// True once SIGINT or SIGTERM has arrived. Every long loop asks, so that the program closes in order.
bool interrupted();

}  // namespace warpglass
