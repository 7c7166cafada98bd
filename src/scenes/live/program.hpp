#pragma once

#include "kernels/nvrtc/compiler.hpp"
#include "scenes/document.hpp"

namespace warpglass::live {

namespace keys {
inline constexpr Key<std::string> starter{"starter"};
}  // namespace keys

// A user's kernel file, or a starter.
struct Program final : Document {
    void exchange_state(StateArchive& archive) override;
    std::string_view code() const override { return source.text; }
    void declare_parameters();

    nvrtc::SourceFile source;
    std::uint8_t is_starter = 0;
    std::string compiled;  // empty in one that came from a saved state, which holds only the source
};

// Puts the prelude before the source. Throws CodeError with the compiler's messages.
std::string build(const nvrtc::SourceFile& source, int compute_capability);

Parameter starter_parameter();
FileReader program_reader();

}  // namespace warpglass::live
