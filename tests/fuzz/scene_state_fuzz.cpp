// The first byte picks one of tests/saved_states. Each eight bytes after it are an edit: a block, a kind, a place, and
// four bytes to put there. The result goes through exchange_state, and then runs.
#include <algorithm>
#include <deque>

#include "fuzz.hpp"
#include "present/headless_context.hpp"
#include "support/state_runner.hpp"

namespace warpglass {
namespace {

struct Edit {
    std::uint8_t block;
    std::uint8_t kind;
    std::uint16_t word;
    std::uint32_t bits;
};

// Never destroyed, since the GL driver may have shut down before static objects are.
struct Runners {
    HeadlessContext context;
    std::deque<StateRunner> all;

    Runners() {
        std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(WARPGLASS_SAVED_STATES), {});
        std::ranges::sort(files);
        for (const std::filesystem::path& file : files) all.emplace_back(file);
    }
};

}  // namespace
}  // namespace warpglass

void warpglass::fuzz(std::string_view bytes, Progress& /*progress*/) {
    static Runners& runners = *new Runners;
    if (bytes.empty()) return;
    StateRunner& runner = runners.all[static_cast<unsigned char>(bytes.front()) % runners.all.size()];
    io::Blocks blocks = runner.blocks();
    for (bytes.remove_prefix(1); bytes.size() >= sizeof(Edit); bytes.remove_prefix(sizeof(Edit))) {
        Edit edit{};
        std::memcpy(&edit, bytes.data(), sizeof edit);
        auto& [name, block] = *std::next(blocks.begin(), static_cast<std::ptrdiff_t>(edit.block % blocks.size()));
        if (name == "setup") continue;  // It could ask for a valid scene that takes minutes to start.
        if (edit.kind == 0xff) {
            block.resize(edit.word);
        } else if (const std::size_t words = block.size() / sizeof edit.bits; words > 0) {
            std::memcpy(&block[edit.word % words * sizeof edit.bits], &edit.bits, sizeof edit.bits);
        }
    }
    runner.run(blocks);
}
