#include "io/npy.hpp"

#include "fuzz.hpp"

void warpglass::fuzz(std::string_view bytes, Progress& progress) {
    const io::NpyHeader header = io::read_npy_header(bytes);
    require(io::read_npy_elements<float>(header, bytes, progress).size() == header.count);
}
