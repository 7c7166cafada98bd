#include "show/kernel_module.hpp"

#include <span>

namespace warpglass::client {

KernelModule::KernelModule(const cuda::Driver& driver, int device) : driver_(driver) {
    static const char* const lines[]{
#include "check_kernels.inc"
    };
    std::string ptx;
    for (const char* line : lines) ptx.append(line).append("\n");
    cuda::Handle module = nullptr;
    driver.load_module(&module, ptx.c_str());
    driver.function(&keep_, module, "keep_part");
    driver.function(&finish_, module, "finish_call");
    driver.function(&measure_, module, "measure");
    driver.device_attribute(&multiprocessors_, cuda::device_multiprocessors, device);
}

unsigned KernelModule::blocks_for(std::size_t bytes, std::size_t resident_blocks) const {
    constexpr std::size_t block_bytes = std::size_t{kernels::block_threads} * kernels::chunk_bytes;
    return static_cast<unsigned>(std::min(bytes / block_bytes + 1, resident_blocks * std::max(multiprocessors_, 1)));
}

void KernelModule::launch(cuda::Handle kernel, unsigned blocks, unsigned rows, unsigned threads, const void* argument,
                          cuda::Handle stream) const {
    driver_.launch(kernel, blocks, rows, 1, threads, 1, 1, 0, stream, &argument, nullptr);
}

void KernelModule::launch(const kernels::KeepPart& keep, cuda::Handle stream) const {
    launch(keep_, blocks_for(keep.words.count * keep.word_bytes, kernels::resident_blocks), 1, kernels::block_threads,
           &keep, stream);
}

void KernelModule::launch(const kernels::FinishCall& finish, cuda::Handle stream) const {
    launch(finish_, 1, 1, 1, &finish, stream);
}

void KernelModule::launch(const kernels::Measure& measure, std::size_t tensors, cuda::Handle stream) const {
    std::size_t most_bytes = 0;
    for (const kernels::Tensor& tensor : std::span(measure.tensors, tensors))
        most_bytes = std::max(most_bytes, tensor.count * size_of(static_cast<ElementType>(tensor.type)));
    // Each block ends in atomics on one place, so it should have several chunks for each thread.
    constexpr std::size_t chunks_for_a_thread = 8;
    launch(measure_, blocks_for(most_bytes / chunks_for_a_thread, std::size_t{2} * kernels::resident_blocks),
           static_cast<unsigned>(tensors), kernels::block_threads, &measure, stream);
}

}  // namespace warpglass::client
