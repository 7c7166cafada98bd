// What kernels write through. Views are small, passed by value, and valid only while their frame is mapped.
#pragma once

#include <cstring>
#include <type_traits>

#include "types.hpp"

namespace warpglass {

// A buffer's elements, in the memory of the device that computes. Indices are not checked.
template <class T>
class BufferView {
public:
    BufferView() = default;
    WARPGLASS_HD BufferView(T* data, std::size_t size) : data_(data), size_(size) {}

    WARPGLASS_HD T* data() const { return data_; }
    WARPGLASS_HD std::size_t size() const { return size_; }
    WARPGLASS_HD T& operator[](std::size_t index) const { return data_[index]; }

private:
    T* data_ = nullptr;
    std::size_t size_ = 0;
};

// Pixels in tightly packed rows, or behind a CUDA surface. One kernel serves both through store() and load().
template <class T>
class ImageView {
public:
    ImageView() = default;
    WARPGLASS_HD ImageView(T* data, Size size, unsigned long long surface = 0)
        : data_(data), surface_(surface), size_(size) {}

    WARPGLASS_HD Size size() const { return size_; }
    WARPGLASS_HD int width() const { return size_.width; }
    WARPGLASS_HD int height() const { return size_.height; }
    WARPGLASS_HD bool contains(int x, int y) const { return x >= 0 && y >= 0 && x < width() && y < height(); }

    // Null where the texture itself is mapped: in surface mode, and for an adopted one in interop too.
    WARPGLASS_HD T* data() const { return data_; }
    // The cudaSurfaceObject_t where data() is null, else 0.
    WARPGLASS_HD unsigned long long surface() const { return surface_; }

    // Writes one pixel, which must lie inside the image.
    WARPGLASS_HD void store(int x, int y, T pixel) const {
#ifdef __CUDA_ARCH__
        if (surface_ != 0) {
            Word word;
            memcpy(&word, &pixel, sizeof word);
            surf2Dwrite(word, surface_, x * static_cast<int>(sizeof word), y);
            return;
        }
#endif
        data_[index(x, y)] = pixel;
    }

    // Reads one pixel, which must lie inside an image that was mapped read_only or read_write.
    WARPGLASS_HD T load(int x, int y) const {
#ifdef __CUDA_ARCH__
        if (surface_ != 0) {
            const Word word = surf2Dread<Word>(surface_, x * static_cast<int>(sizeof(Word)), y);
            T pixel;
            memcpy(static_cast<void*>(&pixel), &word, sizeof word);
            return pixel;
        }
#endif
        return data_[index(x, y)];
    }

private:
    // Surface instructions move raw bytes, so any pixel travels as the integer of its size.
    using Word =
        std::conditional_t<sizeof(T) == 1, unsigned char,
                           std::conditional_t<sizeof(T) == 2, unsigned short,
                                              std::conditional_t<sizeof(T) == 4, unsigned,
                                                                 std::conditional_t<sizeof(T) == 8, uint2, uint4>>>>;

    WARPGLASS_HD std::size_t index(int x, int y) const {
        return static_cast<std::size_t>(y) * size_.width + x;
    }

    T* data_ = nullptr;
    unsigned long long surface_ = 0;
    Size size_;
};

}  // namespace warpglass
