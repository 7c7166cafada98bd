#include "io/nrrd.hpp"

#include "fuzz.hpp"

void warpglass::fuzz(std::string_view bytes, Progress& progress) {
    const auto second_half = [&](const std::string& /*name*/) { return std::string(bytes.substr(bytes.size() / 2)); };
    const HostArray array = io::read_nrrd(bytes, second_half, progress).array;
    require(array.shape.size() == 3 && array.bytes.size() == array.view().count() * size_of(array.type));
}
