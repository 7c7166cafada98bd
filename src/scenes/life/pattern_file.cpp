#include "scenes/life/pattern_file.hpp"

#include <charconv>

#include "io/lines.hpp"
#include "kernels/life/patterns.hpp"
#include "scenes/life/parameters.hpp"

namespace warpglass::life {
namespace {

static_assert(io::Pattern::max_side == Universe::max_side);

const std::vector<std::string> extensions{".rle", ".cells", ".lif", ".life", ".mc"};

io::Place origin_of(Size size) {
    return {-(size.width / 2), -(size.height / 2)};
}

bool lies_inside(const io::Pattern& pattern, const Grid& grid) {
    const std::int64_t x = pattern.corner.x - grid.origin.x;
    const std::int64_t y = pattern.corner.y - grid.origin.y;
    return x >= 0 && y >= 0 && x + pattern.size.width <= grid.size.width && y + pattern.size.height <= grid.size.height;
}

const char* unsupported_kind(std::string_view suffix) {
    switch (to_lower(suffix.front())) {
        case 'k': return "a Klein bottle";
        case 'c': return "a cross-surface";
        case 's': return "a sphere";
        default: return suffix.find_first_of("+-") != suffix.npos ? "a shifted torus" : "unknown";
    }
}

// "T64,48", "P64,48" or "T30".
Grid parse_grid(std::string_view suffix) {
    if (suffix.empty()) return {"unbounded", {}, {}};
    std::string_view rest = suffix;
    const auto take_side = [&] {
        int side = -1;
        const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), side);
        rest = trimmed(rest.substr(end - rest.data()));
        return error == std::errc::result_out_of_range ? Universe::max_side + 1 : side;
    };
    const bool torus = take_word(rest, "t");
    const bool known = torus || take_word(rest, "p");
    const int width = take_side();
    const int height = take_word(rest, ",") ? take_side() : width;
    if (known && rest.empty() && width == 0 && height == 0) return parse_grid("");
    if (!known || !rest.empty() || std::min(width, height) < 1) {
        const bool endless = known && rest.empty() && std::min(width, height) == 0;
        throw InputError(
            fmt::format("topology {} ({}) is not supported: use a torus, as in :T64,48, or a plane, as in :P64,48",
                        excerpt(suffix), endless ? "endless one way" : unsupported_kind(suffix)));
    }
    if (std::max(width, height) > Universe::max_side) {
        throw InputError(
            fmt::format("grid {} is past the limit of {} cells a side", excerpt(suffix), Universe::max_side));
    }
    return {torus ? "torus" : "plane", {width, height}, origin_of({width, height})};
}

// In 2048 cells, light travels for 2048 generations and a glider for 8192.
int side_with_margins(int side, int usual) {
    constexpr int min_margin = 2048;
    constexpr int whole_words = word_bits * margin;
    const int wanted = side + 2 * std::max(min_margin, side / 8);
    return std::clamp(divide_up(wanted, whole_words) * whole_words, usual, Universe::max_side);
}

void require_states(const io::Pattern& pattern, const Rule& rule) {
    for (const io::CellRun& run : pattern.runs) {
        if (run.state < rule.states) continue;
        throw InputError(fmt::format("rule {} has no state {}, which row {} of the pattern uses", to_string(rule),
                                     run.state, run.y + 1));
    }
}

// What the user has set is not taken from the file, so it may be something that could not run.
std::vector<std::string> assignments_for(const io::Pattern& pattern, const ReadRequest& request) {
    const auto is_set = [&](auto key) { return std::ranges::count(request.keys_set_by_user, std::string(key)) != 0; };
    const Settings& settings = request.settings;
    const Rule rule = is_set(keys::rule)     ? parse_rule(settings[keys::rule])
                      : pattern.rule.empty() ? Rule{}
                                             : parse_rule(pattern.rule);
    if (!is_set(keys::rule)) require_states(pattern, rule);

    Grid grid = parse_grid("");
    try {
        grid = parse_grid(pattern.grid);
    } catch (const InputError&) {
        if (!is_set(keys::topology)) throw;
    }
    const std::string topology = is_set(keys::topology) ? settings[keys::topology] : grid.topology;
    if (topology == "unbounded" && (rule.birth & 1) != 0) {
        throw InputError(
            fmt::format("rule {} is not supported on an unbounded plane, which it would fill: set topology=torus",
                        to_string(rule)));
    }
    if (topology == "unbounded" || grid.topology == "unbounded") {
        grid.size = {side_with_margins(pattern.size.width, settings[keys::width]),
                     side_with_margins(pattern.size.height, settings[keys::height])};
    } else if (!is_set(keys::width) && !is_set(keys::height) &&
               (pattern.size.width > grid.size.width || pattern.size.height > grid.size.height)) {
        throw InputError(fmt::format("the pattern is {}x{} cells, which does not fit in grid {}", pattern.size.width,
                                     pattern.size.height, excerpt(pattern.grid)));
    }
    return {"pattern=file", "rule=" + to_string(rule), "topology=" + topology, fmt::format("width={}", grid.size.width),
            fmt::format("height={}", grid.size.height)};
}

std::unique_ptr<Document> read(const ReadRequest& request) {
    auto file = std::make_unique<PatternFile>();
    file->pattern = io::read_pattern(request.contents, request.progress);
    file->keeps_zoom = std::ranges::count(request.keys_set_by_user, keys::zoom.name) != 0;
    try {
        file->assignments = assignments_for(file->pattern, request);
    } catch (const InputError& error) {
        throw InputError(fmt::format("line {}: {}", file->pattern.rule_line, error.what()));
    }
    return file;
}

Claim claim(const FileHead& head) {
    const io::PatternFormat format = io::pattern_format(head.bytes);
    const bool is_named = std::ranges::count(extensions, head.extension) != 0;
    if (format == io::PatternFormat::none) {
        // The comments of an RLE file may fill the head.
        const bool has_comments = head.bytes.starts_with("#C") || head.bytes.starts_with("#N");
        return is_named ? Claim::likely : (has_comments ? Claim::possible : Claim::none);
    }
    const bool has_signature = format != io::PatternFormat::plaintext && format != io::PatternFormat::bare_rle;
    return is_named || has_signature ? Claim::certain : Claim::possible;
}

}  // namespace

Grid grid_of(const Settings& settings) {
    const Size size{settings[keys::width], settings[keys::height]};
    return {settings[keys::topology], size, origin_of(size)};
}

void PatternFile::exchange_state(StateArchive& archive) {
    archive.vector("pattern_runs", pattern.runs);
    archive.value("pattern_corner", pattern.corner);
    archive.value("pattern_generation", pattern.generation);
    if (!archive.is_loading()) return;

    const auto within = [](std::int64_t value, std::int64_t low, std::int64_t high) {
        return value >= low && value <= high;
    };
    constexpr std::int64_t max = io::Pattern::max_number;
    bool whole = within(pattern.corner.x, -max, max) && within(pattern.corner.y, -max, max) &&
                 within(pattern.generation, 0, max);
    for (const io::CellRun& run : pattern.runs) {
        whole = whole && within(run.x, 0, Universe::max_side) && within(run.y, 0, Universe::max_side) &&
                within(run.length, 1, Universe::max_side) && within(run.state, 1, Rule::max_states - 1);
        if (whole)
            pattern.size = {std::max(pattern.size.width, run.x + run.length), std::max(pattern.size.height, run.y + 1)};
    }
    if (!whole) throw InputError("the saved pattern is damaged");
}

int2 PatternFile::put(Universe& universe, Grid& grid, Progress& progress) const {
    int2 corner = centred_corner(grid.size, pattern.size);
    if (grid.topology == "unbounded") {
        grid.origin = {pattern.corner.x - corner.x, pattern.corner.y - corner.y};
    } else if (lies_inside(pattern, grid)) {
        corner = {static_cast<int>(pattern.corner.x - grid.origin.x),
                  static_cast<int>(pattern.corner.y - grid.origin.y)};
    }
    std::vector<Run> runs;
    runs.reserve(pattern.runs.size());
    for (const io::CellRun& run : pattern.runs) {
        // Under another rule than the file's, cells may be past their last state.
        if (run.state < universe.rule().states)
            runs.push_back({{corner.x + run.x, corner.y + run.y}, run.length, run.state});
    }
    universe.put(runs, progress);
    return corner;
}

FileReader pattern_reader() {
    return {.kind = "Life patterns",
            .extensions = extensions,
            .max_bytes = io::Pattern::max_bytes,
            .claim = claim,
            .read = read,
            .blank = []() -> std::unique_ptr<Document> { return std::make_unique<PatternFile>(); }};
}

const PatternFile& pattern_file_in(const SceneContext& context) {
    const auto* file = dynamic_cast<const PatternFile*>(context.document.get());
    if (file == nullptr)
        throw InputError("pattern=file needs a pattern: open an RLE, plaintext, Life 1.0x or macrocell file");
    return *file;
}

std::string to_rle(const Universe& universe, const Grid& grid, std::int64_t generation, Progress& progress) {
    Progress finding = progress.part(0, 0.7F);
    Progress writing = progress.part(0.7F, 1);
    io::PatternBuilder cells;
    universe.get(
        [&](const Run& run) {
            const io::Place start{grid.origin.x + run.start.x, grid.origin.y + run.start.y};
            if (const char* limit = cells.add(start, run.length, run.state)) {
                throw InputError(fmt::format("{}: save a .wgs file instead", limit));
            }
        },
        finding);
    io::Pattern pattern;
    cells.finish(pattern);
    pattern.rule = to_string(universe.rule());
    pattern.generation = generation;
    if (grid.topology != "unbounded") {
        pattern.grid = fmt::format("{}{},{}", grid.topology == "torus" ? 'T' : 'P', grid.size.width, grid.size.height);
    }
    return io::write_rle(pattern, writing);
}

}  // namespace warpglass::life
