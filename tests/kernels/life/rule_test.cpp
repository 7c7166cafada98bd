#include "kernels/life/rule.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "core/input_error.hpp"
#include "kernels/life/hensel.hpp"

namespace warpglass::life {
namespace {

TEST(LifeRule, ReadsTheUsualSpellings) {
    const std::vector<std::vector<const char*>> spellings{
        {"B3/S23", "b3/s23", "s23/b3", "23/3", "B3S23", " Life ", "B3/S23/2", "B3_S23", "B3/S2aceikn3",
         "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA=="},
        {"/2/3", "B2/S/3", "B2/S/C3"},
        {"B234/S", "B234"},
        {"B2-a/S12", "B2ceikn/S12", "b2NKIEC/s21"},
        {"B4aceikny/S", "B4-qjrtwz/S"},
        {"34/2/5H", "34/2H/5", "B2/S34/C5h"},
        {"B13/S012V", "012/13v"},
        {"R5,C0,M1,S34..58,B34..45,NM", "5,34,45,34,58", "r5, c2, m1, s34..58, b34..45, nm"},
        {"R2,C0,M0,S6..9,B7..7,NM", "R2,C2,S6-9,B7"}};
    for (const auto& texts : spellings) {
        for (const char* text : texts) EXPECT_EQ(to_string(parse_rule(text)), texts.front()) << text;
    }
}

TEST(LifeRule, EverySpellingReadsBack) {
    std::mt19937 random(3);
    for (const unsigned neighbours : {moore_bits, hexagonal_bits, von_neumann_bits, 0U}) {
        for (const int states : {2, 3, 256}) {
            // With no neighbourhood named, the rule goes by Hensel's letters.
            const std::uint64_t salt = random();
            Rule rule{.states = states};
            for (unsigned block = 0; block < block_count; ++block) {
                const unsigned kind = neighbours != 0 ? block & neighbours
                                                      : 1000 * hensel_letter(block) + std::popcount(block & moore_bits);
                rule.table[block] = std::mt19937_64(salt + kind + (block & centre_bit))() % 2 == 0;
            }
            EXPECT_EQ(to_string(rule).starts_with("MAP"), neighbours != 0);
            EXPECT_TRUE(parse_rule(to_string(rule)) == rule) << to_string(rule);
        }
    }
}

// The numbers of letters are those of the blocks that no turn or mirroring takes into each other.
TEST(LifeRule, HenselsLettersCoverEveryBlock) {
    const std::vector<std::size_t> expected{1, 2, 6, 10, 13, 10, 6, 2, 1};
    for (int count = 0; count <= 8; ++count) EXPECT_EQ(hensel_letters(count).size(), expected[count]);
    for (unsigned block = 0; block < block_count; ++block) EXPECT_NE(hensel_letter(block), 0);
}

TEST(LifeRule, RefusesOthersByName) {
    for (const char* text : {"", "3", "B9/S23", "B1a/S", "B2a/S34H", "B5/SV", "B3/S23:T30", "WireWorld", "/2/1",
                             "/2/257", "/2/", "MAPAAAA", "W22", "R17,C0,M1,S1..2,B1..2,NM", "R1,C0,M1,S1..10,B1..2,NM",
                             "R2,C0,M1,S1..2,B1..2,NX", "R2,C2,S2,4-5,B3"}) {
        try {
            parse_rule(text);
            ADD_FAILURE() << "accepted " << text;
        } catch (const InputError& error) {
            EXPECT_NE(std::string(error.what()).find(fmt::format("'{}'", text)), std::string::npos);
        }
    }
}

}  // namespace
}  // namespace warpglass::life
