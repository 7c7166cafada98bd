// A target includes this and defines fuzz(). An InputError is a right answer; any other way out is a finding.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "core/input_error.hpp"
#include "core/progress.hpp"
#include "io/dataset.hpp"

namespace warpglass {

static void fuzz(std::string_view bytes, Progress& progress);

inline void require(bool holds) {
    if (!holds) std::abort();
}

inline void require_whole(const io::Dataset& dataset) {
    for (const HostArray* array : {&dataset.array, &dataset.values, &dataset.faces}) {
        std::size_t bytes = size_of(array->type);
        for (const std::int64_t length : array->shape) bytes *= length;
        require(array->bytes.size() == bytes || (array->shape.empty() && array->bytes.empty()));
    }
    require(dataset.bodies ? dataset.bodies->count() > 0 : !dataset.array.bytes.empty());
}

}  // namespace warpglass

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        warpglass::Progress progress;
        warpglass::fuzz({reinterpret_cast<const char*>(data), size}, progress);
    } catch (const warpglass::InputError&) {
    }
    return 0;
}
