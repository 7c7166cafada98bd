// The time of a call that nobody watches.
#include <chrono>
#include <cstdio>
#include <warpglass/show.hpp>

int main() try {
    constexpr int calls = 20'000'000, rows = 2160, columns = 3840;
    const std::vector<float> field(std::size_t{rows} * columns);
    for (const char* viewer : {"off", "none"}) {
        warpglass::start(viewer);
        const auto start = std::chrono::steady_clock::now();
        for (int call = 0; call < calls; ++call) warpglass::show("temperature", field.data(), {rows, columns});
        const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
        std::printf("%s: %.1f ns a call\n", viewer, time.count() / calls);
    }
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
