#include "io/raw.hpp"

#include "fuzz.hpp"

// A raw file whose first line is its name.
void warpglass::fuzz(std::string_view bytes, Progress& progress) {
    const std::size_t name_end = bytes.find('\n');
    require_whole(io::read_raw(bytes.substr(name_end + 1), bytes.substr(0, name_end), {}, progress));
}
