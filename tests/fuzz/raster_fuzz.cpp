#include "io/raster.hpp"

#include "fuzz.hpp"

void warpglass::fuzz(std::string_view bytes, io::Progress& progress) {
    const io::Raster raster = io::read_raster(bytes, progress);
    require(raster.size.area() > 0 && raster.channels <= 4 && raster.samples.size() == raster.bytes());
}
