#include "io/gzip.hpp"

#include "fuzz.hpp"

void warpglass::fuzz(std::string_view bytes, Progress& progress) {
    const std::string start = io::gunzip_start(bytes, 100);
    require(io::gunzip(bytes, 1 << 20, progress).starts_with(start));
}
