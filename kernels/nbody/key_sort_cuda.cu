#include <cub/device/device_radix_sort.cuh>

#include "kernels/nbody/key_sort.hpp"
#include "warpglass/compute/cuda_check.hpp"

namespace warpglass::nbody {

KeySort::KeySort(const Stream& stream, std::uint32_t bodies)
    : stream_(stream), keys_(stream, bodies), order_(stream, bodies) {
    std::size_t bytes = 0;
    run_in({}, nullptr, bytes);
    space_ = Array<std::byte>(stream, bytes);
}

KeyedOrder KeySort::run(KeyedOrder unsorted) {
    std::size_t bytes = space_.size();
    return run_in(unsorted, space_.data(), bytes);
}

KeyedOrder KeySort::run_in(KeyedOrder unsorted, void* space, std::size_t& bytes) {
    cub::DoubleBuffer<std::uint64_t> keys(unsorted.keys, keys_.data());
    cub::DoubleBuffer<std::uint32_t> order(unsorted.order, order_.data());
    const auto bodies = static_cast<std::uint32_t>(keys_.size());
    check(cub::DeviceRadixSort::SortPairs(space, bytes, keys, order, bodies, 0, 64, stream_.handle()),
          "cub::DeviceRadixSort");
    return {keys.Current(), order.Current()};
}

}  // namespace warpglass::nbody
