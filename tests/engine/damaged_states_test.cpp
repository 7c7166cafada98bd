// States with a right checksum and wrong values. Each must be refused with InputError, or run.
#include <gmock/gmock.h>

#include <cstring>
#include <random>

#include "support/gl_test.hpp"
#include "support/state_runner.hpp"
#include "support/test_data.hpp"

namespace warpglass {
namespace {

class DamagedStates : public GlTest {
protected:
    static constexpr std::uint32_t nan = 0x7fffffff;  // also the top half of a double NaN, and the largest int
};

io::Blocks with_word(io::Blocks blocks, const std::string& name, std::size_t word, std::uint32_t bits) {
    std::memcpy(&blocks.at(name).at(word * sizeof bits), &bits, sizeof bits);
    return blocks;
}

TEST_F(DamagedStates, AWrongCountOfParticlesIsRefused) {
    StateRunner runner(test_data() / "damaged_states/fluid_wrong_count.wgs");
    EXPECT_EQ(message_of<InputError>([&] { runner.run(runner.blocks()); }),
              "the saved 'ledger' is damaged: its count of particles does not fit the tank");
}

TEST_F(DamagedStates, RefusalsNameTheBlock) {
    struct Damage {
        std::string state, block;
        std::size_t word;
    };
    const Damage damages[] = {{"fluid", "particles", 0},     {"fluid", "particles", 3},
                              {"fluid", "ledger", 5},        {"fluid", "hand", 15},
                              {"fluid", "tilt", 0},          {"fluid", "camera", 3},
                              {"ripples", "heights", 20},    {"ripples", "heights_before", 20},
                              {"ocean", "foam", 0},          {"ocean", "camera", 0},
                              {"nbody", "accelerations", 1}, {"nbody", "time", 1},
                              {"life", "camera", 5},         {"life", "generation", 1},
                              {"depth", "steps", 1},         {"depth", "viewer", 6},
                              {"volume", "exposure", 3}};
    for (const Damage& damage : damages) {
        StateRunner runner(test_data() / "saved_states" / (damage.state + ".wgs"));
        EXPECT_THAT(
            message_of<InputError>([&] { runner.run(with_word(runner.blocks(), damage.block, damage.word, nan)); }),
            testing::ContainsRegex((damage.block == "viewer" ? "camera" : damage.block) + "'? is damaged"))
            << damage.state;
    }
}

TEST_F(DamagedStates, SeededMutationsAreRefusedOrRun) {
    // As integers, floats and the top halves of doubles: zero, the extremes, and large ordinary values.
    constexpr std::uint32_t others[] = {0, 0xffffffff, 0x80000000, 0x7f7fffff, 0x00100001, 0x4e000000, 0xc2c00000};
    constexpr std::size_t max_words = 20;
    for (const auto& entry : std::filesystem::directory_iterator(test_data() / "saved_states")) {
        SCOPED_TRACE(entry.path().filename().string());
        std::mt19937 random(1);
        StateRunner runner(entry.path());
        int refused = 0;
        const auto attempt = [&](const io::Blocks& blocks) {
            try {
                runner.run(blocks);
            } catch (const InputError&) {
                ++refused;
            }
        };
        for (const auto& [name, bytes] : runner.blocks()) {
            const std::size_t words = bytes.size() / 4;
            const bool is_small = words <= max_words;
            for (std::size_t i = 0; i < (is_small ? words : 4); ++i) {
                const std::size_t word = is_small ? i : random() % words;
                for (const std::uint32_t bits : {nan, others[random() % std::size(others)]})
                    attempt(with_word(runner.blocks(), name, word, bits));
            }
            for (const std::size_t size : {std::size_t{0}, bytes.size() / 2, bytes.size() + 1, 2 * bytes.size()}) {
                io::Blocks resized = runner.blocks();
                resized[name].resize(size);
                attempt(resized);
            }
        }
        EXPECT_GT(refused, 0);
        EXPECT_NO_THROW(runner.run(runner.blocks()));
    }
}

}  // namespace
}  // namespace warpglass
