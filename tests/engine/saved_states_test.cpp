// Files that released versions wrote. They are never rewritten: if one stops opening, the code is wrong.
#include <fstream>
#include <set>

#include "io/state_file.hpp"
#include "opening/saving.hpp"
#include "support/scene_test.hpp"
#include "support/scratch_folder.hpp"

namespace warpglass {
namespace {

struct KeptState {
    const char* name;
    const char* stat;
    double value;  // when it was saved, after 7 steps
};

constexpr KeptState kept_states[] = {{"ocean", "significant_wave_height", 2.84088},
                                     {"nbody", "energy", -0.2157},
                                     {"nbody-file", "energy", 0.75},
                                     {"fluid", "particles", 512},
                                     {"ripples", "energy", 0.0289029},
                                     {"life", "population", 69},
                                     {"life-file", "generation", 17},
                                     {"volume", "paths", 8},
                                     {"volume-file", "sum", 54},
                                     {"image", "width", 64},
                                     {"image-file", "width", 3},
                                     {"depth", "points", 12},
                                     {"live", "time", 7.0 / 60},
                                     {"points", "points", 64},
                                     {"points-file", "points", 500},
                                     {"mesh", "triangles", 144},
                                     {"plot", "max", 1.71483},
                                     {"plot-file", "sum", 736.73}};

io::Blocks blocks_of(const std::filesystem::path& file) {
    std::ifstream stream(file, std::ios::binary);
    Progress progress;
    return io::read_state_file(stream, progress);
}

using SavedStates = SceneTest;
ON_BOTH_BACKENDS(SavedStates);

TEST_P(SavedStates, OfVersionOneOpenWhole) {
    const ScratchFolder folder;
    const auto beside_this_program = std::filesystem::read_symlink("/proc/self/exe").parent_path();
    std::set<const SceneInfo*> covered;
    for (const auto& [name, key, expected] : kept_states) {
        SCOPED_TRACE(name);
        const io::Blocks blocks = blocks_of(beside_this_program / "saved_states" / (std::string(name) + ".wgs"));
        const Opened opened = unpack_state(blocks, all_scenes(), GetParam());
        covered.insert(opened.setup.info);
        EXPECT_EQ(opened.needs_trust(), name == std::string("live"));
        if (!opened.setup.info->obstacle(stream().device()).empty()) continue;

        Engine engine(strict_options(stream().device()), opened.picture.value());
        opened.load_into(engine);
        save(engine, folder / "again.wgs");
        io::Blocks again = blocks_of(folder / "again.wgs");
        // A picture's samples have moved to the block that any array has.
        if (again.contains("document/picture")) again["document/samples"] = again["document/array"];
        for (const auto& [block, bytes] : blocks)
            EXPECT_TRUE(block == "setup" || block == "document/header" || again[block] == bytes) << block;
        if (blocks.contains("document/header")) {
            const auto reopened = open(folder / "again.wgs", std::nullopt, {}, opened.picture.value());
            EXPECT_EQ(hash_after(*reopened, {0}), hash_after(engine, {0}));
        }

        engine.frame(0);
        const std::vector<Stat> stats = engine.scene().stats();
        const auto found = std::ranges::find(stats, key, &Stat::key);
        ASSERT_NE(found, stats.end());
        EXPECT_NEAR(std::stod(to_text(found->value)), expected, 1e-4 * std::abs(expected));
    }
    EXPECT_EQ(covered.size(), all_scenes().size());
}

}  // namespace
}  // namespace warpglass
