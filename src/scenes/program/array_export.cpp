#include "scenes/program/array_export.hpp"

#include <cstring>

#include "core/in_pieces.hpp"
#include "io/npy.hpp"
#include "platform/host.hpp"
#include "scenes/geometry_export.hpp"

namespace warpglass::program {

std::string to_npy(const ArrayView& array, std::string_view comment, const Stream& stream, Progress& progress) {
    const std::size_t element_bytes = size_of(array.type);
    std::vector<std::byte> copy;
    const ArrayView on_host = download(array, stream, copy);

    // A bfloat16 is the upper half of a float.
    const ElementType type = array.type == ElementType::bfloat16 ? ElementType::float32 : array.type;
    const std::size_t stride = size_of(type), offset = stride - element_bytes;
    const std::size_t count = array ? array.count() : 0;
    platform::require_host_memory(count * stride);
    std::vector<std::byte> elements(count * stride);
    Progress gathering = progress.part(0, 0.8F), writing = progress.part(0.8F, 1);
    for_each_index(gathering, count, [&](std::size_t index) {
        std::memcpy(&elements[index * stride + offset], on_host.at_flat(static_cast<std::int64_t>(index)),
                    element_bytes);
    });
    return io::write_npy(type, std::vector<std::size_t>(array.shape, array.shape + array.rank), elements, writing,
                         comment);
}

}  // namespace warpglass::program
