#include "io/nrrd.hpp"

#include "fuzz.hpp"

void warpglass::fuzz(std::string_view bytes, Progress& progress) {
    const auto second_half = [&](const std::string& /*name*/) { return std::string(bytes.substr(bytes.size() / 2)); };
    require_whole(io::read_nrrd(bytes, second_half, progress));
}
