#pragma once

#include "show/check_kernels.hpp"
#include "show/cuda_driver.hpp"

namespace warpglass::client {

// check_kernels.ptx in one context, which must be current for every call. It stays loaded, since a graph may hold its
// kernels. Failures throw cuda::DriverError.
class KernelModule {
public:
    // It may wait for the card.
    KernelModule(const cuda::Driver& driver, int device);

    void launch(const kernels::KeepPart& keep, cuda::Handle stream) const;
    void launch(const kernels::FinishCall& finish, cuda::Handle stream) const;
    void launch(const kernels::Measure& measure, std::size_t tensors, cuda::Handle stream) const;

private:
    // Enough for one thread to each chunk, or to fill the card.
    unsigned blocks_for(std::size_t bytes, std::size_t resident_blocks) const;
    void launch(cuda::Handle kernel, unsigned blocks, unsigned rows, unsigned threads, const void* argument,
                cuda::Handle stream) const;

    const cuda::Driver& driver_;
    cuda::Handle keep_ = nullptr, finish_ = nullptr, measure_ = nullptr;
    int multiprocessors_ = 0;
};

}  // namespace warpglass::client
