// What python/warpglass/_meter.py and _gather.py need of the client.
#include "show/client.hpp"
#include "show/plain_text.hpp"

using namespace warpglass;
using namespace warpglass::client;

// Returns 0 if it has failed, after one line that says why.
extern "C" WARPGLASS_SHOW_API int warpglass_python_measure(const kernels::Tensor* tensors, int count, int is_on_gpu,
                                                           void* stream, int counts_bins) try {
    if (Client* client = running_client())
        client->measure({tensors, static_cast<std::size_t>(count)}, is_on_gpu != 0, stream, counts_bins != 0);
    return 1;
} catch (const std::exception& error) {
    print_line(std::string("the model is no longer watched, and the program goes on: ") + error.what());
    return 0;
}

extern "C" WARPGLASS_SHOW_API void warpglass_python_report(const char* name, const char* within, std::int64_t step,
                                                           double value, const std::int64_t* index, int rank) {
    protocol::Found found{.step = step,
                          .value = value,
                          .rank = std::min(rank, protocol::max_rank),
                          .name = {plain_text(name, protocol::max_name_bytes)},
                          .within = {within}};
    std::copy_n(index, found.rank, found.index.begin());
    if (Client* client = running_client()) client->report(found);
}
