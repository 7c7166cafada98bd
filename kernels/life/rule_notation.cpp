// Rules as text, and back.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <utility>
#include <vector>

#include "core/input_error.hpp"
#include "core/text.hpp"
#include "kernels/life/hensel.hpp"
#include "kernels/life/rule.hpp"

namespace warpglass::life {
namespace {

struct Neighbourhood {
    unsigned bits;
    std::string_view suffix;

    // A MAP rule lists the blocks of these cells and the centre, in order.
    std::vector<unsigned> blocks() const {
        std::vector<unsigned> listed;
        for (unsigned block = 0; block < block_count; ++block) {
            if (block == own_part(block)) listed.push_back(block);
        }
        return listed;
    }

    unsigned own_part(unsigned block) const { return block & (bits | centre_bit); }
    std::size_t map_digits() const { return ((2U << std::popcount(bits)) + 5) / 6; }

    // The table that looks at no other cell.
    BlockTable restricted(const BlockTable& table) const {
        BlockTable result;
        for (unsigned block = 0; block < block_count; ++block) result[block] = table[own_part(block)];
        return result;
    }
};

constexpr std::array<Neighbourhood, 3> neighbourhoods{
    {{moore_bits, ""}, {hexagonal_bits, "H"}, {von_neumann_bits, "V"}}};
constexpr std::string_view base64_digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
constexpr std::string_view shape_letters = "MNC";  // in the order of LargerThanLife::Outline

// For each number of live neighbours, the letters of the blocks that are meant.
using Conditions = std::array<std::string, 9>;

// Takes the parts of a rule off the front of its text, which has no blanks.
class RuleReader {
public:
    RuleReader(std::string_view typed, std::string_view text) : typed_(typed), rest_(text) {}

    Rule read() {
        Rule rule;
        if (take("map")) {
            rule = read_map();
        } else if (rest_.find(',') != rest_.npos) {
            rule = read_larger_than_life();
        } else if (!take("life")) {
            rule = read_birth_and_survival();
        }
        if (take(":")) refuse("names a grid: set topology, width and height instead");
        if (!rest_.empty()) refuse_notation();
        if (rule.states < 2 || rule.states > Rule::max_states)
            refuse(fmt::format("must have from 2 to {} states", Rule::max_states));
        return rule;
    }

private:
    [[noreturn]] void refuse(std::string_view cause) const {
        throw InputError(fmt::format("rule '{}' {}", typed_, cause));
    }

    [[noreturn]] void refuse_notation() const {
        refuse(
            "is not supported: use a rule such as B3/S23, B3/S2-i34q, B2/S34H, 345/2/4, "
            "R5,C0,M1,S34..58,B34..45,NM or a MAP rule");
    }

    bool take(std::string_view word) { return take_word(rest_, word); }
    bool take_slash() { return take("/") || take("_"); }

    void expect(std::string_view word) {
        if (!take(word)) refuse_notation();
    }

    std::optional<char> take_any(std::string_view letters) {
        if (rest_.empty() || letters.find(to_lower(rest_.front())) == letters.npos) return std::nullopt;
        return to_lower(std::exchange(rest_, rest_.substr(1)).front());
    }

    int take_number() {
        constexpr int past_every_limit = 1'000'000;
        if (rest_.empty() || !is_digit(rest_.front())) refuse_notation();
        int number = 0;
        while (const auto digit = take_any("0123456789"))
            number = std::min(number * 10 + *digit - '0', past_every_limit);
        return number;
    }

    Conditions take_conditions() {
        Conditions conditions;
        while (const auto digit = take_any("012345678")) {
            const int count = *digit - '0';
            const std::string all = hensel_letters(count);
            const bool is_negated = take("-");
            std::string listed;
            while (const auto letter = take_any("aceijknqrtwyz")) {
                if (count % 8 == 0 || all.find(*letter) == all.npos)
                    refuse(fmt::format("has {}{}, which is not in Hensel's notation", count, *letter));
                listed += *letter;
            }
            has_letters_ |= !listed.empty();
            for (const char letter : all) {
                if (listed.empty() || (listed.find(letter) == listed.npos) == is_negated)
                    conditions.at(count) += letter;
            }
        }
        return conditions;
    }

    // The second half of a lettered rule, which may be left out, as may the slash before it.
    Conditions take_second_half(std::string_view letter) {
        const std::string_view before = rest_;
        take_slash();
        if (take(letter)) return take_conditions();
        rest_ = before;
        return {};
    }

    unsigned take_neighbourhood() { return take("h") ? hexagonal_bits : take("v") ? von_neumann_bits : moore_bits; }

    int take_states() {
        if (!take_slash()) return 2;
        take_any("cg");
        return take_number();
    }

    Rule read_birth_and_survival() {
        Conditions birth, survival;
        if (take("b")) {
            birth = take_conditions();
            survival = take_second_half("s");
        } else if (take("s")) {
            survival = take_conditions();
            birth = take_second_half("b");
        } else {
            survival = take_conditions();
            if (!take_slash()) refuse_notation();
            birth = take_conditions();
        }
        unsigned neighbours = take_neighbourhood();
        Rule rule{.states = take_states()};
        if (neighbours == moore_bits) neighbours = take_neighbourhood();
        if (neighbours != moore_bits && has_letters_) refuse("has Hensel's letters, which need all eight neighbours");
        for (int count = std::popcount(neighbours) + 1; count <= 8; ++count) {
            if (!birth.at(count).empty() || !survival.at(count).empty())
                refuse(fmt::format("counts {} neighbours, of {}", count, std::popcount(neighbours)));
        }
        for (unsigned block = 0; block < block_count; ++block) {
            const Conditions& conditions = (block & centre_bit) != 0 ? survival : birth;
            const unsigned live = block & neighbours;
            rule.table[block] = conditions.at(std::popcount(live)).find(hensel_letter(live)) != std::string::npos;
        }
        return rule;
    }

    // A slash is a digit of base 64 too, so only the length tells where the table ends.
    Rule read_map() {
        constexpr std::size_t longest_ending = std::string_view("==/C256").size();
        const auto* neighbourhood = std::ranges::find_if(neighbourhoods, [&](const Neighbourhood& each) {
            return rest_.size() >= each.map_digits() && rest_.size() <= each.map_digits() + longest_ending;
        });
        if (neighbourhood == neighbourhoods.end() ||
            rest_.find_first_not_of(base64_digits) < neighbourhood->map_digits())
            refuse("must have 86, 22 or 6 digits of base 64 after MAP");
        BlockTable table;
        const std::vector<unsigned> blocks = neighbourhood->blocks();
        for (std::size_t bit = 0; bit < blocks.size(); ++bit)
            table[blocks[bit]] = (base64_digits.find(rest_[bit / 6]) >> (5 - bit % 6) & 1) != 0;
        rest_.remove_prefix(neighbourhood->map_digits());
        take("==");
        return {neighbourhood->restricted(table), take_states()};
    }

    LargerThanLife::Limits take_limits(std::string_view before) {
        expect(before);
        const int min = take_number();
        return {min, take("..") || take("-") || (before == "," && take(",")) ? take_number() : min};
    }

    Rule read_larger_than_life() {
        const bool is_lettered = take("r");
        LargerThanLife larger{take_number(), LargerThanLife::Outline::moore, true, {}, {}};
        int states = 2;
        if (is_lettered) {
            expect(",c");
            states = std::max(take_number(), 2);
            larger.counts_middle = !take(",m0") && take(",m1");
            larger.survival = take_limits(",s");
            larger.birth = take_limits(",b");
            if (take(",n")) {
                if (take("n"))
                    larger.shape = LargerThanLife::Outline::von_neumann;
                else if (take("c"))
                    larger.shape = LargerThanLife::Outline::circular;
                else
                    expect("m");
            }
        } else {
            larger.birth = take_limits(",");
            larger.survival = take_limits(",");
        }
        if (larger.range < 1 || larger.range > LargerThanLife::max_range)
            refuse(fmt::format("must have a range from 1 to {}", LargerThanLife::max_range));
        if (std::max({larger.birth.min, larger.birth.max, larger.survival.min, larger.survival.max}) > larger.area())
            refuse(fmt::format("counts more than the {} cells of its neighbourhood", larger.area()));
        return {{}, states, larger};
    }

    std::string_view typed_, rest_;
    bool has_letters_ = false;
};

std::string spell_counts(std::uint16_t counts) {
    std::string text;
    for (char count = 0; count <= 8; ++count) {
        if (((counts >> count) & 1) != 0) text += static_cast<char>('0' + count);
    }
    return text;
}

// Nothing if the table tells blocks of one letter apart.
std::optional<std::string> spell_hensel(const BlockTable& table, unsigned centre) {
    std::array<Conditions, 2> seen;  // the letters that give a dead cell, and those that give a live one
    for (unsigned block = 0; block < block_count; ++block) {
        if ((block & centre_bit) == centre)
            seen.at(table[block] ? 1 : 0).at(std::popcount(block & moore_bits)) += hensel_letter(block);
    }
    std::string text;
    for (int count = 0; count <= 8; ++count) {
        std::string absent, present;
        for (const char letter : hensel_letters(count)) {
            const bool dies = seen[0].at(count).find(letter) != std::string::npos;
            if (dies && seen[1].at(count).find(letter) != std::string::npos) return std::nullopt;
            (dies ? absent : present) += letter;
        }
        if (present.empty()) continue;
        text += std::to_string(count);
        if (!absent.empty()) text += absent.size() + 1 < present.size() ? '-' + absent : present;
    }
    return text;
}

std::string spell_map(const Rule& rule) {
    const auto smallest = std::find_if(neighbourhoods.rbegin(), neighbourhoods.rend(), [&](const Neighbourhood& each) {
        return each.restricted(rule.table) == rule.table;
    });
    const std::vector<unsigned> blocks = smallest->blocks();
    std::string text = "MAP";
    for (std::size_t first = 0; first < blocks.size(); first += 6) {
        std::size_t digit = 0;
        for (std::size_t bit = first; bit < first + 6; ++bit)
            digit = 2 * digit + (bit < blocks.size() && rule.table[blocks[bit]] ? 1 : 0);
        text += base64_digits[digit];
    }
    return rule.states == 2 ? text : fmt::format("{}/{}", text, rule.states);
}

}  // namespace

Rule parse_rule(std::string_view text) {
    std::string plain(text);
    std::erase_if(plain, [](unsigned char letter) { return std::isspace(letter) != 0; });
    return RuleReader(text, plain).read();
}

std::string to_string(const Rule& rule) {
    if (const std::optional<LargerThanLife>& larger = rule.larger) {
        return fmt::format("R{},C{},M{:d},S{}..{},B{}..{},N{}", larger->range, rule.states == 2 ? 0 : rule.states,
                           larger->counts_middle, larger->survival.min, larger->survival.max, larger->birth.min,
                           larger->birth.max, shape_letters[static_cast<std::size_t>(larger->shape)]);
    }
    const auto joined = [&](const std::string& birth, const std::string& survival, std::string_view suffix) {
        return rule.states == 2 ? fmt::format("B{}/S{}{}", birth, survival, suffix)
                                : fmt::format("{}/{}/{}{}", survival, birth, rule.states, suffix);
    };
    for (const Neighbourhood& neighbourhood : neighbourhoods) {
        if (const std::optional<Counts> counts = counts_of(rule.table, neighbourhood.bits))
            return joined(spell_counts(counts->birth), spell_counts(counts->survival), neighbourhood.suffix);
    }
    const auto birth = spell_hensel(rule.table, 0), survival = spell_hensel(rule.table, centre_bit);
    return birth && survival ? joined(*birth, *survival, "") : spell_map(rule);
}

}  // namespace warpglass::life
