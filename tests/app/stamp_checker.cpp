// A viewer for the Python tests. The program fills an int32 array with the number that it gives as the title.
// Usage: warpglass_stamp_checker PID ATTACHES FRAMES-IN-EACH
#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "compute/cuda_api.hpp"
#include "feed/feed.hpp"
#include "support/elements_of.hpp"

namespace warpglass {
namespace {

struct Counts {
    int frames = 0, torn = 0, stale = 0;
};

void check_frames(int pid, const Stream& stream, int frames, Counts& counts) {
    Feed feed(pid, stream.device());
    feed.set_pace({1, 1000});
    for (int seen = 0, last = -1; seen < frames && feed.state() == Feed::State::attached;) {
        feed.wait(0.01);
        if (!feed.poll(stream)) continue;
        const StoredArray& array = feed.arrays().at(0);
        const std::vector<double> stamps = elements_of(array.array, stream);
        counts.torn += std::ranges::count(stamps, stamps[0]) != std::ssize(stamps) ? 1 : 0;
        counts.stale += stamps[0] != std::stoi(array.parameters.at(0).second) || stamps[0] <= last ? 1 : 0;
        last = static_cast<int>(stamps[0]);
        ++counts.frames;
        ++seen;
    }
}

std::string resources(const Device& device) {
    std::int64_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages >> pages;
    return fmt::format(R"({{"resident": {}, "descriptors": {}, "device_free": {}}})", pages * 4096,
                       std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {}),
                       device.is_cuda() ? device.free_memory() : 0);
}

}  // namespace
}  // namespace warpglass

int main(int argc, char** argv) try {
    using namespace warpglass;
    if (argc != 4) return 2;
    const Stream stream(why_cuda_is_unusable(system_cuda(), 0).empty() ? Device(*system_cuda(), 0) : Device());
    const int attaches = std::stoi(argv[2]);
    Counts counts;
    std::string early;
    for (int attach = 0; attach < attaches; ++attach) {
        check_frames(std::stoi(argv[1]), stream, std::stoi(argv[3]), counts);
        if (attach == attaches / 10) early = resources(stream.device());
    }
    fmt::print(R"({{"frames": {}, "torn": {}, "stale": {}, "early": {}, "late": {}}})", counts.frames, counts.torn,
               counts.stale, early, resources(stream.device()));
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
