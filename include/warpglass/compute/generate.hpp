// Fills a mapped buffer or image from a functor, on either back end. As with for_each, include it from a .cu file.
#pragma once

#include "for_each.hpp"
#include "views.hpp"

namespace warpglass {

namespace detail {

template <class T, class Functor>
struct StoreElement {
    BufferView<T> buffer;
    Functor functor;

    WARPGLASS_HD void operator()(std::size_t index) const { buffer[index] = functor(index); }
};

template <class T, class Functor>
struct StorePixel {
    ImageView<T> image;
    Functor functor;

    WARPGLASS_HD void operator()(int x, int y) const { image.store(x, y, functor(x, y)); }
};

}  // namespace detail

// buffer[index] = functor(index)
template <class T, class Functor>
void generate(const Stream& stream, BufferView<T> buffer, const Functor& functor) {
    for_each(stream, buffer.size(), detail::StoreElement<T, Functor>{buffer, functor});
}

// The pixel at (x, y) = functor(x, y)
template <class T, class Functor>
void generate(const Stream& stream, ImageView<T> image, const Functor& functor) {
    for_each(stream, image.size(), detail::StorePixel<T, Functor>{image, functor});
}

}  // namespace warpglass
