#include "scenes/program/array_export.hpp"

#include <cstring>

#include "core/in_pieces.hpp"
#include "io/npy.hpp"

namespace warpglass::program {

std::string to_npy(const ArrayView& array, const Stream& stream, Progress& progress) {
    const std::size_t element_bytes = size_of(array.type);
    std::size_t reach = element_bytes;
    for (int axis = 0; axis < array.rank; ++axis) reach += array.strides[axis] * (array.shape[axis] - 1);
    std::vector<std::byte> copy(reach);
    stream.copy(copy.data(), array.data, reach);
    stream.synchronize();
    ArrayView on_host = array;
    on_host.data = copy.data();

    // A bfloat16 is the upper half of a float.
    const ElementType type = array.type == ElementType::bfloat16 ? ElementType::float32 : array.type;
    const std::size_t stride = size_of(type), offset = stride - element_bytes;
    std::vector<std::byte> elements(array.count() * stride);
    Progress gathering = progress.part(0, 0.8F), writing = progress.part(0.8F, 1);
    for_each_index(gathering, array.count(), [&](std::size_t index) {
        std::memcpy(&elements[index * stride + offset], on_host.at_flat(static_cast<std::int64_t>(index)),
                    element_bytes);
    });
    return io::write_npy(type, std::vector<std::size_t>(array.shape, array.shape + array.rank), elements, writing);
}

}  // namespace warpglass::program
