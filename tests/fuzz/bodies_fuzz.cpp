#include "io/bodies.hpp"

#include "fuzz.hpp"

void warpglass::fuzz(std::string_view bytes, Progress& progress) {
    io::is_tipsy(bytes);
    io::is_body_table(bytes);
    const io::Bodies bodies = io::read_bodies(bytes, progress);
    require(bodies.count() > 0 && bodies.gas + bodies.stars <= bodies.count());
    require(io::read_bodies(io::write_body_table(bodies), progress).values == bodies.values);
}
