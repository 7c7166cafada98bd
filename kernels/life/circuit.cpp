// Shannon decomposition with don't-cares, after Matthew Kwan's search for the S-boxes of DES. A function that no single
// gate gives is split on some signal, each half is built on the gates so far, and one more gate joins them. A local
// search over those choices keeps the shortest circuit.

#include "kernels/life/circuit.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <random>
#include <span>
#include <unordered_set>
#include <utility>

#include "core/random.hpp"

namespace warpglass::life {
namespace {

constexpr int max_signals = 192;
constexpr int centre_signal = std::countr_zero(centre_bit);

// The value of every signal for one block.
using Signals = std::bitset<max_signals>;

// These add up the three columns. Most rules look mainly at that total, so every search starts with them.
constexpr int parity = 0x96, majority = 0xe8;
constexpr Circuit::Gate adders[]{
    {{9, 11, 13}, parity}, {{9, 11, 13}, majority}, {{10, 12, 14}, parity}, {{10, 12, 14}, majority}};
constexpr int first_free_signal = Circuit::inputs + std::size(adders);

int row_of(const Signals& values, const std::array<int, 3>& signals) {
    return (values[signals[0]] ? 4 : 0) + (values[signals[1]] ? 2 : 0) + (values[signals[2]] ? 1 : 0);
}

Signals signals_of(unsigned block, std::span<const Circuit::Gate> gates) {
    Signals values(block);
    for (int column = 0; column < 3; ++column) {
        const int sum = std::popcount(block & (0b100'100'100U >> column));
        values[Circuit::first_sum + 2 * column] = sum % 2 != 0;
        values[Circuit::first_sum + 2 * column + 1] = sum >= 2;
    }
    int next = Circuit::inputs;
    for (const Circuit::Gate& gate : gates) values[next++] = (gate.table >> row_of(values, gate.signals) & 1) != 0;
    return values;
}

// Keeps the gates that the last one needs.
Circuit without_unused(const std::vector<Circuit::Gate>& gates) {
    std::vector<bool> is_used(Circuit::inputs + gates.size());
    is_used.back() = true;
    for (std::size_t gate = gates.size(); gate-- > 0;) {
        if (!is_used[Circuit::inputs + gate]) continue;
        for (const int signal : gates[gate].signals) is_used[signal] = true;
    }
    Circuit circuit;
    std::vector<int> renumbered(is_used.size());
    for (int signal = 0; signal < std::ssize(is_used); ++signal) {
        renumbered[signal] =
            signal < Circuit::inputs ? signal : Circuit::inputs + static_cast<int>(circuit.gates.size());
        if (signal < Circuit::inputs || !is_used[signal]) continue;
        for (int& input : circuit.gates.emplace_back(gates[signal - Circuit::inputs]).signals)
            input = renumbered[input];
    }
    return circuit;
}

class CircuitSearch {
public:
    explicit CircuitSearch(const BlockTable& table) {
        // A rule that only counts needs only the total and the centre, which leaves few cases to tell apart.
        if (counts_of(table)) usable_ = (Signals().set() << Circuit::inputs).set(centre_signal);
        std::unordered_set<Signals> seen;
        for (unsigned block = 0; block < block_count; ++block) {
            const Signals values = signals_of(block, adders) & usable_;
            if (!seen.insert(values).second) continue;
            rule_.push_back({static_cast<int>(values_.size()), table[block]});
            values_.push_back(values);
        }
        // In a mixed order, a wrong candidate fails within a few cases.
        std::shuffle(rule_.begin(), rule_.end(), random_);
    }

    Circuit run() {
        constexpr std::int64_t max_work = 24'000'000;
        constexpr int patience = 200;
        Circuit best = attempt().value();
        for (std::size_t current = best.gates.size(), stalled = 0; work_ < max_work; ++stalled) {
            if (stalled > patience) {
                choices_.clear();
                current = max_signals;
            }
            const Choices before = choices_;
            if (!choices_.empty())
                choices_.erase(std::next(choices_.begin(), std::ssize(choices_) * (random_() % 1024) / 1024));
            splits_on_cells_ = false;
            const std::optional<Circuit> circuit = attempt();
            if (!circuit || circuit->gates.size() > current) {
                choices_ = before;
                continue;
            }
            if (circuit->gates.size() < std::exchange(current, circuit->gates.size())) stalled = 0;
            if (current < best.gates.size()) best = *circuit;
        }
        return best;
    }

private:
    struct Case {
        int block;  // an index into values_
        bool wanted;
    };

    using Cases = std::vector<Case>;
    // A seed for each split, by its path from the first one.
    using Choices = std::map<std::uint64_t, std::uint64_t>;

    int signal_count() const { return Circuit::inputs + static_cast<int>(gates_.size()); }

    std::optional<Circuit> attempt() {
        gates_.assign(std::begin(adders), std::end(adders));
        earlier_choices_ = std::exchange(choices_, {});
        const std::optional<int> result = build(rule_, 1);
        if (!result) return std::nullopt;
        // A signal that was there already may be the result's complement.
        if (*result < first_free_signal && !add_gate(rule_, {*result, *result, *result})) return std::nullopt;
        return without_unused(gates_);
    }

    // Returns the new signal, or nothing if no gate on these signals meets the cases.
    std::optional<int> add_gate(const Cases& cases, const std::array<int, 3>& signals) {
        int ones = 0, zeros = 0;
        for (const Case& each : cases) (each.wanted ? ones : zeros) |= 1 << row_of(values_[each.block], signals);
        const int signal = signal_count();
        if ((ones & zeros) != 0 || signal == max_signals) return std::nullopt;
        gates_.push_back({signals, ones});
        for (Signals& values : values_) values[signal] = (ones >> row_of(values, signals) & 1) != 0;
        work_ += std::ssize(values_);
        return signal;
    }

    // Two signals cut the cases into quarters. A third must differ between any two cases of a quarter that want
    // different results. Returns those that pass for a sample of such pairs.
    Signals likely_thirds(const Cases& cases, int a, int b, Signals candidates) {
        std::array<const Signals*, 8> latest{};
        for (const Case& each : cases) {
            ++work_;
            const Signals& values = values_[each.block];
            const int slot = (values[a] ? 4 : 0) + (values[b] ? 2 : 0) + (each.wanted ? 1 : 0);
            latest[slot] = &values;
            if (latest[slot ^ 1] != nullptr && (candidates &= values ^ *latest[slot ^ 1]).none()) break;
        }
        return candidates;
    }

    std::optional<int> add_single_gate(const Cases& cases) {
        for (int a = 0; a < signal_count(); ++a) {
            for (int b = 0; b < a && usable_[a]; ++b) {
                if (!usable_[b]) continue;
                const Signals thirds = likely_thirds(cases, a, b, usable_ & (Signals().set() >> (max_signals - b)));
                for (int c = 0; c < b && thirds.any(); ++c) {
                    if (const auto signal = thirds[c] ? add_gate(cases, {a, b, c}) : std::nullopt) return signal;
                }
            }
        }
        return std::nullopt;
    }

    // What a third signal must do for a gate on `a` and `b` to meet the cases. A quarter that wants one result asks
    // nothing of it, and in each of the others it may be inverted.
    Cases remainder(const Cases& cases, int a, int b, std::uint64_t inversions) const {
        const auto quarter = [&](const Case& each) { return row_of(values_[each.block], {a, a, b}) % 4; };
        std::array<int, 4> results{};
        for (const Case& each : cases) results.at(quarter(each)) |= each.wanted ? 2 : 1;
        Cases left;
        for (const Case& each : cases) {
            if (results.at(quarter(each)) == 3)
                left.push_back({each.block, each.wanted != ((inversions >> quarter(each) & 1) != 0)});
        }
        return left;
    }

    // Returns a signal that meets the cases, or whose complement does. Nothing if there are too many gates.
    std::optional<int> build(const Cases& cases, std::uint64_t path) {
        Signals equal = usable_, opposite = usable_, seen_set, seen_clear;
        for (const Case& each : cases) {
            const Signals& values = values_[each.block];
            equal &= each.wanted ? values : ~values;
            opposite &= each.wanted ? ~values : values;
            seen_set |= values;
            seen_clear |= ~values;
        }
        std::vector<int> splitters;
        for (int signal = 0; signal < signal_count(); ++signal) {
            if (equal[signal] || opposite[signal]) return signal;
            const bool is_allowed = !splits_on_cells_ || signal < Circuit::first_sum || !usable_[0];
            if (is_allowed && signal < first_free_signal && seen_set[signal] && seen_clear[signal])
                splitters.push_back(signal);
        }
        if (const std::optional<int> signal = add_single_gate(cases)) return signal;
        if (signal_count() == max_signals) return std::nullopt;

        const std::uint64_t seed = choices_[path] = earlier_choices_.try_emplace(path, random_()).first->second;
        // Ranking each signal by its own number keeps the choice where the other candidates change.
        const int splitter = std::ranges::max(splitters, {}, [&](int signal) {
            return random_unit(seed, signal) * (signal >= Circuit::inputs || signal == centre_signal ? 1.3 : 1);
        });
        Cases half = cases;
        std::erase_if(half, [&](const Case& each) { return values_[each.block][splitter] == ((seed & 16) != 0); });
        const std::optional<int> first = build(half, 2 * path);
        const auto second = first ? build(remainder(cases, splitter, *first, seed), 2 * path + 1) : std::nullopt;
        return second ? add_gate(cases, {splitter, *first, *second}) : std::nullopt;
    }

    std::mt19937_64 random_{1};
    Signals usable_ = Signals().set();
    std::vector<Signals> values_;  // for each block that differs from the others in a usable signal
    Cases rule_;
    std::vector<Circuit::Gate> gates_;
    Choices choices_, earlier_choices_;
    // The first attempt does, since that never takes more than 127 gates.
    bool splits_on_cells_ = true;
    std::int64_t work_ = 0;
};

}  // namespace

bool Circuit::evaluate(unsigned block) const {
    return signals_of(block, gates)[inputs + gates.size() - 1];
}

Circuit make_circuit(const BlockTable& table) {
    return CircuitSearch(table).run();
}

}  // namespace warpglass::life
