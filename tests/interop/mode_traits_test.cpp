#include "interop/mode_traits.hpp"

#include <gtest/gtest.h>

namespace warpglass {
namespace {

TEST(ModeTraits, GiveTheDocumentedOrderOfFallback) {
    EXPECT_EQ(modes_fastest_first,
              (std::array{Mode::surface, Mode::interop, Mode::p2p, Mode::ring, Mode::zero_copy, Mode::copy}));
}

TEST(ModeTraits, AgreeWithEachOther) {
    for (const Mode mode : all_modes) {
        const ModeTraits& traits = traits_of(mode);
        EXPECT_EQ(mode_named(traits.name), mode);
        EXPECT_EQ(modes_fastest_first.at(traits.speed_rank - 1), mode);
        EXPECT_TRUE(traits.needs_cuda || !traits.maps()) << traits.name;
    }
}

}  // namespace
}  // namespace warpglass
