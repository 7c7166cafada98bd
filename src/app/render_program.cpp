#include "app/render_program.hpp"

#include <fmt/ranges.h>

#include "app/commands.hpp"
#include "core/stopwatch.hpp"
#include "opening/watching.hpp"
#include "views/colour/value_window.hpp"

namespace warpglass {

void follow_program(Engine& engine, double seconds) {
    const Stopwatch clock;
    do {
        watched_program(engine)->feed().wait(seconds - clock.milliseconds() / 1000);
        engine.arrays()->poll();
    } while (clock.milliseconds() < 1000 * seconds);
}

void await_arrays(Engine& engine) {
    constexpr double first_ms = 60'000, others_ms = 10'000, look_seconds = 0.05;
    const ProgramSource& program = *watched_program(engine);
    std::vector<std::string> silent;
    std::size_t arrived = 0;
    for (Stopwatch since_news; !interrupted();) {
        follow_program(engine, look_seconds);
        silent.clear();
        for (const ShownArray* array : engine.arrays()->shown_arrays()) {
            if (!array->has_arrived()) silent.push_back(array->name());
        }
        const std::size_t count = engine.arrays()->shown_arrays().size() - silent.size();
        if (std::exchange(arrived, count) != count) since_news.lap();
        if ((arrived > 0 && silent.empty()) || program.feed().state() != Feed::State::attached ||
            since_news.milliseconds() > (arrived > 0 ? others_ms : first_ms))
            break;
    }
    // The steps up to a bad value follow it, one at a time.
    constexpr double quiet_seconds = 0.5;
    const auto count_from_rings = [&history = engine.arrays()->history()] {
        std::size_t count = 0;
        for (const History::Moment& moment : history.moments()) count += moment.from_rings.size();
        return count;
    };
    for (std::size_t last = SIZE_MAX; engine.arrays()->history().bad_value() && !interrupted() &&
                                      std::exchange(last, count_from_rings()) != count_from_rings();)
        follow_program(engine, quiet_seconds);
    if (interrupted()) return;
    if (arrived == 0) {
        throw InputError(program.feed().state() == Feed::State::attached
                             ? "the program has shown no array for a minute"
                             : "no array came before " + program.feed().problem());
    }
    if (!silent.empty()) engine.warn(fmt::format("the program has not shown '{}' again", fmt::join(silent, "', '")));
}

Json describe_arrays(Engine& engine) {
    Json list = Json::array();
    for (const ShownArray* shown : engine.arrays()->shown_arrays()) {
        if (!shown->has_arrived()) continue;
        const StoredArray& source = shown->source();
        const ArrayView& array = source.array;
        Json entry{{"name", shown->name()},
                   {"kind", name_of(shown->kind())},
                   {"dtype", name_of(array.type)},
                   {"shape", array.lengths()},
                   {"step", source.step}};
        if (source.later_step) entry["later_step"] = *source.later_step;
        const ValueSummary own =
            array ? ValueScanner(stream_for(array, engine.stream())).scan_now(array) : ValueSummary{};
        for (const Stat& stat : summary_stats(shown->unreduced_figures().value_or(own)))
            entry[stat.key] = to_json_value(stat.value);
        if (const std::optional<Series>& series = source.series)
            entry.update(
                {{"samples", series->count}, {"sum", to_json_value(series->sum)}, {"not_finite", series->not_finite}});
        if (source.facts.spacing[0] != 0)
            entry.update({{"origin", source.facts.origin}, {"spacing", source.facts.spacing}});
        if (const std::optional<Difference::Errors> errors = shown->errors(true))
            entry.update({{"max_error", to_json_value(errors->largest)}, {"rms_error", to_json_value(errors->rms)}});
        if (!source.note.empty()) entry["note"] = source.note;
        list.push_back(entry);
    }
    return list;
}

Json describe_tiles(const Engine& engine) {
    Json tiles = Json::array();
    for (const Tiles::Tile& tile : engine.arrays()->tiles().in_view()) {
        Json& names = tiles.emplace_back();
        for (const ShownArray* array : tile.arrays) names.push_back(array->name());
    }
    return tiles;
}

}  // namespace warpglass
