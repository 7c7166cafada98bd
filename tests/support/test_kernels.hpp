#pragma once

#include <vector>

#include "warpglass/compute/stream.hpp"
#include "warpglass/compute/views.hpp"

namespace warpglass {

// A mapped buffer or image with its type forgotten, so that a few kernels serve every format.
struct Elements {
    template <class T>
    Elements(ImageView<T> view)
        : data(view.data()), surface(view.surface()), size(view.size()), element_bytes(sizeof(T)) {}
    template <class T>
    Elements(BufferView<T> view) : Elements(ImageView<T>(view.data(), {static_cast<int>(view.size()), 1})) {}

    void* data;
    unsigned long long surface = 0;
    Size size;
    std::size_t element_bytes;
};

// From 4 to 63, so that as a half or a float it is an ordinary number, which GL stores unchanged.
WARPGLASS_HD unsigned char stamped_byte(std::size_t index, unsigned stamp, unsigned char before = 0) {
    return static_cast<unsigned char>(4 + (index * 7 + index / 251 + stamp + before) % 60);
}

struct Stamping {
    unsigned stamp = 0;
    bool reads = false;
    bool writes = true;
    unsigned char* seen = nullptr;  // gets what was read
    long long delay_cycles = 0;     // on a GPU, odd rows are this late
};

void run_stamping(const Stream& stream, Elements elements, Stamping stamping);

}  // namespace warpglass
