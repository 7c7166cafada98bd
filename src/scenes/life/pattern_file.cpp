#include "scenes/life/pattern_file.hpp"

#include <charconv>

#include "io/lines.hpp"
#include "kernels/life/patterns.hpp"
#include "scenes/life/parameters.hpp"

namespace warpglass::life {
namespace {

static_assert(io::Pattern::max_side == CellGrid::max_side);

const std::vector<std::string> extensions{".rle", ".cells", ".lif", ".life", ".mc", ".mcl"};

// What a rule's suffix says.
struct Grid {
    std::string topology;
    Size size;
};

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
    if (suffix.empty()) return {"unbounded", {}};
    std::string_view rest = suffix;
    const auto take_side = [&] {
        int side = -1;
        const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), side);
        rest = trimmed(rest.substr(end - rest.data()));
        return error == std::errc::result_out_of_range ? CellGrid::max_side + 1 : side;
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
    if (std::max(width, height) > CellGrid::max_side) {
        throw InputError(
            fmt::format("grid {} is past the limit of {} cells a side", excerpt(suffix), CellGrid::max_side));
    }
    return {torus ? "torus" : "plane", {width, height}};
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
    // Golly widens a grid that is narrower than the neighbourhood.
    if (rule.larger)
        grid.size = {std::max(grid.size.width, 2 * rule.range()), std::max(grid.size.height, 2 * rule.range())};
    const std::string topology =
        is_set(keys::topology) && settings[keys::topology] != "auto" ? settings[keys::topology] : grid.topology;
    if (topology == "unbounded" || grid.topology == "unbounded") {
        grid.size = {std::max(side_with_room(pattern.size.width, rule), settings[keys::width]),
                     std::max(side_with_room(pattern.size.height, rule), settings[keys::height])};
    } else if (!is_set(keys::width) && !is_set(keys::height) &&
               (pattern.size.width > grid.size.width || pattern.size.height > grid.size.height)) {
        throw InputError(fmt::format("the pattern is {}x{} cells, which does not fit in grid {}", pattern.size.width,
                                     pattern.size.height, excerpt(pattern.grid)));
    }
    const UniverseShape shape{rule, grid.size, topology};
    require_runnable(shape);
    std::vector<std::string> assignments = assignments_of(shape);
    assignments.emplace_back("pattern=file");
    return assignments;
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
    // Choosing the file's pattern again brings back its rule and its grid.
    std::vector<Parameter> own = parameters();
    Choice& choice = std::ranges::find(own, keys::pattern.name, &Parameter::key)->choices.back();
    for (const std::string& assignment : file->assignments) {
        const std::size_t equals = assignment.find('=');
        choice.implies.emplace_back(assignment.substr(0, equals), assignment.substr(equals + 1));
    }
    file->declare(std::move(own));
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
        whole = whole && within(run.x, 0, CellGrid::max_side) && within(run.y, 0, CellGrid::max_side) &&
                within(run.length, 1, CellGrid::max_side) && within(run.state, 1, Rule::max_states - 1);
        if (whole)
            pattern.size = {std::max(pattern.size.width, run.x + run.length), std::max(pattern.size.height, run.y + 1)};
    }
    if (!whole) throw InputError("the saved pattern is damaged");
}

Box PatternFile::put(World& world, Progress& progress) const {
    const Size room = world.cells().size();
    int2 corner = centred_corner(room, pattern.size);
    const std::int64_t x = pattern.corner.x - world.facts().origin.x, y = pattern.corner.y - world.facts().origin.y;
    const bool lies_inside =
        x >= 0 && y >= 0 && x + pattern.size.width <= room.width && y + pattern.size.height <= room.height;
    if (lies_inside && !world.facts().shape.is_unbounded()) corner = {static_cast<int>(x), static_cast<int>(y)};
    world.set_start({pattern.corner.x - corner.x, pattern.corner.y - corner.y}, pattern.generation);
    put_runs(pattern, corner, world.edit(), progress);
    return {corner, pattern.size};
}

void put_runs(const io::Pattern& pattern, int2 corner, CellGrid& grid, Progress& progress) {
    std::vector<Run> runs;
    runs.reserve(pattern.runs.size());
    for (const io::CellRun& run : pattern.runs) {
        if (run.state < grid.states()) runs.push_back({{corner.x + run.x, corner.y + run.y}, run.length, run.state});
    }
    grid.put(runs, progress);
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
        throw InputError("pattern=file needs a pattern: open an RLE, plaintext, Life 1.0x, macrocell or MCell file");
    return *file;
}

io::Pattern pattern_of(const CellGrid& grid, io::Place origin, Progress& progress) {
    io::PatternBuilder cells;
    grid.get(
        [&](const Run& run) {
            if (const char* limit = cells.add({origin.x + run.start.x, origin.y + run.start.y}, run.length, run.state))
                throw InputError(fmt::format("{}: save a .wgs file instead", limit));
        },
        progress);
    io::Pattern pattern;
    cells.finish(pattern);
    return pattern;
}

std::string to_rle(const World& world, Progress& progress) {
    Progress finding = progress.part(0, 0.7F);
    Progress writing = progress.part(0.7F, 1);
    const World::Facts& facts = world.facts();
    io::Pattern pattern = pattern_of(world.cells(), facts.origin, finding);
    pattern.rule = to_string(facts.shape.rule);
    pattern.generation = facts.generation;
    if (!facts.shape.is_unbounded()) {
        const Size size = world.cells().size();
        pattern.grid = fmt::format("{}{},{}", facts.shape.topology == "torus" ? 'T' : 'P', size.width, size.height);
    }
    return io::write_rle(pattern, writing);
}

}  // namespace warpglass::life
