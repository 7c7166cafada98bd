// Files that released versions wrote. They are never rewritten: if one stops opening, the code is wrong.
#include <fstream>
#include <set>

#include "io/state_file.hpp"
#include "opening/saving.hpp"
#include "opening/version_1.hpp"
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
        // Migration has renamed the blocks of views. A frame follows its data, and a layout gains the selected name.
        for (const auto& [block, bytes] : opened.state.value())
            EXPECT_TRUE(block.ends_with("/frame") || block == "layout" || again[block] == bytes) << block;
        for (const auto& [block, bytes] : blocks) {
            const bool is_of_arrays = engine.arrays() != nullptr;
            if (is_of_arrays && (block == "document/array" || block == "document/samples")) {
                EXPECT_TRUE(again["document/0/array"] == bytes) << block;
            } else if (!is_of_arrays && block.starts_with("document/")) {
                EXPECT_TRUE(again[block] == bytes) << block;
            }
        }
        if (engine.arrays() != nullptr) {
            const auto reopened = open(folder / "again.wgs", std::nullopt, {}, opened.picture.value());
            EXPECT_EQ(hash_after(*reopened, {0}), hash_after(engine, {0}));
        }

        engine.frame(0);
        const std::vector<Stat> stats = engine.scene().stats();
        const auto found = std::ranges::find(stats, key, &Stat::key);
        ASSERT_NE(found, stats.end());
        EXPECT_NEAR(std::stod(to_text(found->value)), expected, 1e-4 * std::abs(expected));
    }
    EXPECT_EQ(covered.size(), all_scenes().size() + 1) << "with the scene of arrays";
}

TEST(SavedSettings, OfVersionOneGiveTheSameSurfaceSliceAndRange) {
    using Texts = std::vector<std::string>;
    EXPECT_EQ(migrated_settings("volume", {"source=lily", "resolution=100", "threshold=0.2", "surface_at=threshold",
                                           "surface_value=0.5", "axis=x", "slice=0.75"}),
              (Texts{"axis=x", "resolution=100", "slice_x=75", "slice_y=-1", "slice_z=50", "surface_value=13107"}));
    EXPECT_EQ(migrated_settings("image", {"source=landscape", "window=data", "low=3"}),
              (Texts{"low=3", "window=locked"}));
    EXPECT_EQ(migrated_settings("image", {"window=trimmed"}), Texts{"window=trimmed"});
}

}  // namespace
}  // namespace warpglass
