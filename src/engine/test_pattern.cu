#include "engine/test_pattern.hpp"

#include "warpglass/compute/for_each.hpp"

namespace warpglass {
namespace {

struct WritePixel {
    ImageView<uchar4> image;
    unsigned stamp;
    WARPGLASS_HD void operator()(int x, int y) const { image.store(x, y, test_pixel(x, y, stamp)); }
};

struct WriteVertex {
    BufferView<float4> vertices;
    unsigned stamp;
    WARPGLASS_HD void operator()(std::size_t index) const { vertices[index] = test_vertex(index, stamp); }
};

}  // namespace

void write_test_pattern(const Stream& stream, ImageView<uchar4> image, unsigned stamp) {
    for_each(stream, image.size(), WritePixel{image, stamp});
}

void write_test_pattern(const Stream& stream, BufferView<float4> vertices, unsigned stamp) {
    for_each(stream, vertices.size(), WriteVertex{vertices, stamp});
}

}  // namespace warpglass
