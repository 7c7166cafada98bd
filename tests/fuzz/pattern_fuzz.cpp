#include "io/pattern.hpp"

#include "fuzz.hpp"

void warpglass::fuzz(std::string_view bytes, Progress& progress) {
    const io::Pattern pattern = io::read_pattern(bytes, progress);
    require(pattern.size.width <= io::Pattern::max_side && pattern.size.height <= io::Pattern::max_side);
    for (const io::CellRun& run : pattern.runs) {
        require(run.x >= 0 && run.length > 0 && run.x + run.length <= pattern.size.width);
        require(run.y >= 0 && run.y < pattern.size.height && run.state > 0 && run.state < 256);
    }
}
