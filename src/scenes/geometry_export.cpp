#include "scenes/geometry_export.hpp"

#include "io/ply.hpp"
#include "platform/host.hpp"
#include "views/colour/element_colours.hpp"

namespace warpglass {

ArrayView download(const ArrayView& array, const Stream& stream, std::vector<std::byte>& bytes) {
    if (!array) return array;
    std::size_t reach = size_of(array.type), before = 0;
    for (int axis = 0; axis < array.rank; ++axis) {
        const std::int64_t along = array.strides[axis] * (array.shape[axis] - 1);
        reach += std::abs(along);
        before += std::max<std::int64_t>(-along, 0);
    }
    platform::require_host_memory(reach);
    bytes.resize(reach);
    stream.copy(bytes.data(), array.data - before, reach);
    stream.synchronize();
    ArrayView on_host = array;
    on_host.data = bytes.data() + before;
    on_host.device = -1;
    return on_host;
}

std::string to_ply(const ViewData& data, const Stream& stream, Progress& progress) {
    std::vector<std::byte> array, values, faces;
    const PositionsAndValues rows =
        PositionsAndValues::of({download(data.array, stream, array), download(data.values, stream, values)}, -1);
    return io::write_ply(rows.positions, rows.values, download(data.faces, stream, faces), progress);
}

}  // namespace warpglass
