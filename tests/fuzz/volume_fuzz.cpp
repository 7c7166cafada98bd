#include "io/volume.hpp"

#include "fuzz.hpp"

// A raw file whose first line is its name.
void warpglass::fuzz(std::string_view bytes, Progress& progress) {
    const std::size_t name_end = bytes.find('\n');
    const HostArray array =
        io::read_raw_volume(bytes.substr(name_end + 1), bytes.substr(0, name_end), {}, {}, progress).array;
    require(array.shape.size() == 3 && array.bytes.size() == array.view().count() * size_of(array.type));
}
