#include "support/test_kernels.hpp"

#include "warpglass/compute/for_each.hpp"

namespace warpglass {
namespace {

template <std::size_t bytes>
struct Stamp {
    struct alignas(bytes) Element {
        unsigned char byte[bytes];
    };

    ImageView<Element> image;
    Stamping how;

    WARPGLASS_HD void operator()(int x, int y) const {
#ifdef __CUDA_ARCH__
        for (const long long start = clock64(); y % 2 == 1 && clock64() - start < how.delay_cycles;) {
        }
#endif
        Element element = how.reads ? image.load(x, y) : Element{};
        const std::size_t first = (static_cast<std::size_t>(y) * image.width() + x) * bytes;
        for (std::size_t i = 0; i < bytes; ++i) {
            if (how.seen != nullptr) how.seen[first + i] = element.byte[i];
            element.byte[i] = stamped_byte(first + i, how.stamp, element.byte[i]);
        }
        if (how.writes) image.store(x, y, element);
    }
};

template <std::size_t bytes>
void run_sized(const Stream& stream, Elements elements, Stamping stamping) {
    if (elements.element_bytes == bytes) {
        using Element = typename Stamp<bytes>::Element;
        const ImageView<Element> image{static_cast<Element*>(elements.data), elements.size, elements.surface};
        for_each(stream, elements.size, Stamp<bytes>{image, stamping});
    } else if constexpr (bytes > 1) {
        run_sized<bytes / 2>(stream, elements, stamping);
    }
}

}  // namespace

void run_stamping(const Stream& stream, Elements elements, Stamping stamping) {
    run_sized<16>(stream, elements, stamping);
}

}  // namespace warpglass
