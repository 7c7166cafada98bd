// CUDA source, through NVRTC. Compiling needs no GPU and may run on any thread.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace warpglass::nvrtc {

struct SourceFile {
    std::string name;
    std::string text;
};

struct Compilation {
    std::string code;  // machine code or PTX; empty if it failed
    std::string log;
};

// Throws Error if NVRTC is missing.
void require_compiler();

// The first header goes before the source.
Compilation compile(const SourceFile& source, std::span<const SourceFile> headers, int compute_capability);

}  // namespace warpglass::nvrtc
