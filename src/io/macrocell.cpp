// Golly's quadtrees, in which a node may be used many times. A few lines can stand for more cells than any memory
// holds, so each node's box and count of runs are found as it is read, and the tree is walked only if they fit.
#include <array>
#include <bit>

#include "io/pattern_reader.hpp"

namespace warpglass::io {
namespace {

constexpr int leaf_level = 3;
constexpr int max_level = 60;
constexpr std::size_t max_nodes = 1 << 22;

// A square of side 2^level.
struct Node {
    int level = 0;
    std::uint32_t runs = 0;  // no fewer than it has; 0 if it is empty
    std::uint64_t leaf = 0;  // of a two-state leaf: bit 8 y + x
    // North-west, north-east, south-west, south-east: nodes, or at level 1 states.
    std::array<std::uint32_t, 4> quarters{};
    Place low, high;

    void cover(Place from, Place to, std::uint32_t more_runs) {
        low = runs == 0 ? from : Place{std::min(low.x, from.x), std::min(low.y, from.y)};
        high = runs == 0 ? to : Place{std::max(high.x, to.x), std::max(high.y, to.y)};
        runs += more_runs;
    }

    Place corner_of(int quarter, Place corner) const {
        const std::int64_t half = std::int64_t{1} << (level - 1);
        return {corner.x + quarter % 2 * half, corner.y + quarter / 2 * half};
    }
};

class MacrocellReader {
public:
    explicit MacrocellReader(PatternReader& reader) : reader_(reader), lines_(reader.lines) {}

    void read() {
        bool begun = false;
        while (lines_.next()) {
            std::string_view line = lines_.line();
            if (!begun) {
                begun = take_word(line, "[m2]");
            } else if (take_word(line, "#r ")) {
                reader_.set_rule(line);
            } else if (take_word(line, "#g ")) {
                reader_.pattern.generation = reader_.take_generation(line);
            } else if (!line.empty() && !line.starts_with('#')) {
                add_node(is_digit(line.front()) ? read_inner(line) : read_leaf(line));
            }
        }
        if (nodes_.size() == 1) lines_.refuse("the file ends before its first node");
        // Golly writes only what the root needs, so a spare node shows that the true root is missing.
        if (const auto spare = std::find(used_.begin() + 1, used_.end() - 1, false); spare != used_.end() - 1) {
            lines_.refuse(fmt::format("the file ends early: nothing uses node {}", spare - used_.begin()));
        }
        // The root's south-east quarter starts at (0, 1).
        const std::int64_t half = std::int64_t{1} << (nodes_.back().level - 1);
        walk(nodes_.back(), {-half, 1 - half});
    }

private:
    void add_node(const Node& node) {
        const std::int64_t width = node.high.x - node.low.x;
        const std::int64_t height = node.high.y - node.low.y;
        if (std::max(width, height) > Pattern::max_side) {
            lines_.refuse(
                fmt::format("the node spans {}x{} cells; the limit is {} a side", width, height, Pattern::max_side));
        }
        if (node.runs > Pattern::max_runs) {
            lines_.refuse(fmt::format("the node has more than the limit of {} runs of cells", Pattern::max_runs));
        }
        if (nodes_.size() > max_nodes)
            lines_.refuse(fmt::format("there are more than the limit of {} nodes", max_nodes));
        nodes_.push_back(node);
        used_.push_back(false);
    }

    Node read_leaf(std::string_view line) const {
        Node node;
        node.level = leaf_level;
        Place at;
        bool in_run = false;
        for (const char letter : line) {
            if (letter == '$') {
                at = {0, at.y + 1};
            } else if ((letter != '.' && letter != '*') || at.x >= 8 || at.y >= 8) {
                lines_.refuse(fmt::format("{} is not a leaf of 8x8 cells", excerpt(line)));
            } else if (++at.x; letter == '*') {
                node.leaf |= std::uint64_t{1} << (8 * at.y + at.x - 1);
                node.cover({at.x - 1, at.y}, {at.x, at.y + 1}, in_run ? 0 : 1);
            }
            in_run = letter == '*';
        }
        return node;
    }

    Node read_inner(std::string_view line) {
        const std::int64_t level = reader_.take_number(line, "a level");
        if (level < 1 || level > max_level) {
            lines_.refuse(fmt::format("level {} is not from 1 to the limit of {}", level, max_level));
        }
        Node node;
        node.level = static_cast<int>(level);
        for (int quarter = 0; quarter < 4; ++quarter) {
            const std::int64_t number = reader_.take_number(line, level == 1 ? "a state" : "a node's number");
            if (number == 0) continue;
            const Place at = node.corner_of(quarter, {});
            if (level == 1) {
                if (number < 0 || number > 255) lines_.refuse(fmt::format("state {} is not from 0 to 255", number));
                node.cover(at, {at.x + 1, at.y + 1}, 1);
            } else {
                if (number < 0 || number >= std::ssize(nodes_) || nodes_[number].level != level - 1) {
                    lines_.refuse(fmt::format("{} is not an earlier node of level {}", number, level - 1));
                }
                const Node& part = nodes_[number];
                used_[number] = true;
                if (part.runs == 0) continue;
                node.cover({at.x + part.low.x, at.y + part.low.y}, {at.x + part.high.x, at.y + part.high.y}, part.runs);
            }
            node.quarters[quarter] = static_cast<std::uint32_t>(number);
        }
        if (!line.empty()) lines_.refuse(fmt::format("{} follows the node's four quarters", excerpt(line)));
        return node;
    }

    void walk(const Node& node, Place corner) {
        for (std::uint64_t bits = node.leaf; bits != 0; bits &= bits - 1) {
            const int bit = std::countr_zero(bits);
            reader_.add({corner.x + bit % 8, corner.y + bit / 8}, 1, 1);
        }
        for (int quarter = 0; quarter < 4; ++quarter) {
            const std::uint32_t number = node.quarters[quarter];
            if (number == 0) continue;
            if (node.level == 1) {
                reader_.add(node.corner_of(quarter, corner), 1, static_cast<int>(number));
            } else {
                walk(nodes_[number], node.corner_of(quarter, corner));
            }
        }
    }

    PatternReader& reader_;
    Lines& lines_;
    std::vector<Node> nodes_{1};  // They count from 1.
    std::vector<bool> used_{false};
};

}  // namespace

void read_macrocell(PatternReader& reader) {
    MacrocellReader(reader).read();
}

}  // namespace warpglass::io
