#include "io/state_file.hpp"

#include <sstream>

#include "fuzz.hpp"

void warpglass::fuzz(std::string_view bytes, Progress& progress) {
    std::istringstream stream{std::string(bytes)};
    std::size_t held = 0;
    for (const auto& [name, block] : io::read_state_file(stream, progress)) held += name.size() + block.size();
    require(held < bytes.size());
}
