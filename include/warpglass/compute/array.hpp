#pragma once

#include <span>
#include <utility>
#include <vector>

#include "error.hpp"
#include "memory.hpp"
#include "stream.hpp"

namespace warpglass {

// Simulation state: elements in the memory of a stream's device. Starts as zeros.
template <class T>
class Array {
public:
    Array() = default;
    // Both throw OutOfMemory.
    Array(const Stream& stream, std::size_t size)
        : memory_(stream.device(), Memory::Kind::device, size * sizeof(T)), size_(size) {
        clear(stream);
    }
    Array(const Stream& stream, std::span<const T> values) : Array(stream, values.size()) { upload(stream, values); }
    Array(Array&& other) noexcept : memory_(std::move(other.memory_)), size_(std::exchange(other.size_, 0)) {}
    Array& operator=(Array&& other) noexcept {
        memory_ = std::move(other.memory_);
        size_ = std::exchange(other.size_, 0);
        return *this;
    }

    // A pointer into the device's memory, which the host cannot read on the CUDA back end.
    T* data() { return reinterpret_cast<T*>(memory_.data()); }
    const T* data() const { return reinterpret_cast<const T*>(memory_.data()); }
    std::size_t size() const { return size_; }
    std::size_t bytes() const { return size_ * sizeof(T); }

    // Sets every byte to zero, in the stream's order.
    void clear(const Stream& stream) { stream.clear(data(), bytes()); }

    // Copies the values to the elements from `first` on, and waits for the stream. Throws UsageError past the end.
    void upload(const Stream& stream, std::span<const T> values, std::size_t first = 0) {
        require_range(first, values.size());
        stream.copy(data() + first, values.data(), values.size_bytes());
        stream.synchronize();
    }
    // Copies elements to the host, and waits for the stream. Throws UsageError past the end.
    std::vector<T> download(const Stream& stream, std::size_t first, std::size_t count) const {
        require_range(first, count);
        std::vector<T> values(count);
        stream.copy(values.data(), data() + first, count * sizeof(T));
        stream.synchronize();
        return values;
    }
    std::vector<T> download(const Stream& stream) const { return download(stream, 0, size_); }

private:
    void require_range(std::size_t first, std::size_t count) const {
        if (first > size_ || count > size_ - first) throw UsageError("the range lies outside the array");
    }

    Memory memory_;
    std::size_t size_ = 0;
};

}  // namespace warpglass
