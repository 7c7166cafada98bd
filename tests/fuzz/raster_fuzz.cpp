#include "io/raster.hpp"

#include "fuzz.hpp"

void warpglass::fuzz(std::string_view bytes, Progress& progress) {
    for (const auto read : {io::read_mask, io::read_raster}) {
        const io::Raster raster = read(bytes, progress);
        require(raster.size.area() > 0 && raster.channels <= 4 && raster.samples.size() == raster.bytes());
    }
}
