// The entries of check_kernels.ptx. It is kept in the repository, so that the client builds with no CUDA Toolkit.
#include "show/check_kernels.hpp"

using namespace warpglass::client::kernels;

extern "C" __global__ void __launch_bounds__(block_threads, resident_blocks) keep_part(const KeepPart keep) {
    keep(std::int64_t{blockIdx.x} * block_threads + threadIdx.x, std::int64_t{gridDim.x} * block_threads);
}

extern "C" __global__ void finish_call(const FinishCall finish) {
    finish();
}

extern "C" __global__ void __launch_bounds__(block_threads) measure(const Measure measure) {
    constexpr int lanes = 32, warps = block_threads / lanes;
    __shared__ std::uint32_t bins[bin_count];
    __shared__ alignas(Share) std::byte of_warps[warps * sizeof(Share)];
    const Tensor tensor = measure.tensors[blockIdx.y];
    // No chunk has fewer than two words.
    if (std::int64_t{blockIdx.x} * block_threads * 2 >= tensor.count) return;
    if (threadIdx.x < bin_count) bins[threadIdx.x] = 0;
    __syncthreads();

    Share share;
    share.add(tensor, std::int64_t{blockIdx.x} * block_threads + threadIdx.x, std::int64_t{gridDim.x} * block_threads,
              measure.counts_bins != 0 ? bins : nullptr);
    const auto join_lanes = [&share](int count) {
        WARPGLASS_ONE_AT_A_TIME
        for (int apart = count / 2; apart > 0; apart /= 2) {
            share.least = fminf(share.least, __shfl_xor_sync(~0U, share.least, apart));
            share.greatest = fmaxf(share.greatest, __shfl_xor_sync(~0U, share.greatest, apart));
            share.sum_of_squares += __shfl_xor_sync(~0U, share.sum_of_squares, apart);
            share.bad += __shfl_xor_sync(~0U, share.bad, apart);
            share.has_other_bad |= __shfl_xor_sync(~0U, share.has_other_bad, apart);
        }
    };
    join_lanes(lanes);
    auto* const shares = reinterpret_cast<Share*>(of_warps);
    if (threadIdx.x % lanes == 0) shares[threadIdx.x / lanes] = share;
    __syncthreads();
    if (threadIdx.x < bin_count && bins[threadIdx.x] > 0)
        atomicAdd(&tensor.figures->bins[threadIdx.x], bins[threadIdx.x]);
    if (threadIdx.x >= lanes) return;
    share = shares[threadIdx.x % warps];
    join_lanes(warps);
    if (threadIdx.x == 0) share.hand_in(tensor, blockIdx.x == 0);
}
