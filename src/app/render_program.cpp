#include "app/render_program.hpp"

#include <fmt/ranges.h>

#include "app/commands.hpp"
#include "core/stopwatch.hpp"
#include "engine/watching.hpp"
#include "views/colour/value_window.hpp"

namespace warpglass {

void follow_program(Engine& engine, double seconds) {
    ProgramScene& program = *watched_program(engine);
    const Stopwatch clock;
    do {
        program.feed().wait(seconds - clock.milliseconds() / 1000);
        program.poll();
    } while (clock.milliseconds() < 1000 * seconds);
}

void await_arrays(Engine& engine) {
    constexpr double first_ms = 60'000, others_ms = 10'000, look_seconds = 0.05;
    ProgramScene& program = *watched_program(engine);
    std::vector<std::string> silent;
    std::size_t arrived = 0;
    for (Stopwatch since_news; !interrupted();) {
        follow_program(engine, look_seconds);
        silent.clear();
        for (const program::ShownArray* array : program.arrays()) {
            if (!array->has_arrived()) silent.push_back(array->name());
        }
        const std::size_t count = program.arrays().size() - silent.size();
        if (std::exchange(arrived, count) != count) since_news.lap();
        if ((arrived > 0 && silent.empty()) || program.feed().state() != Feed::State::attached ||
            since_news.milliseconds() > (arrived > 0 ? others_ms : first_ms))
            break;
    }
    if (interrupted()) return;
    if (arrived == 0) {
        throw InputError(program.feed().state() == Feed::State::attached
                             ? "the program has shown no array for a minute"
                             : "no array came before " + program.feed().problem());
    }
    if (!silent.empty()) engine.warn(fmt::format("the program has not shown '{}' again", fmt::join(silent, "', '")));
}

Json describe_arrays(Engine& engine) {
    ValueScanner scanner(engine.stream());
    Json list = Json::array();
    for (const program::ShownArray* shown : watched_program(engine)->arrays()) {
        if (!shown->has_arrived()) continue;
        const FeedArray& source = shown->source();
        const ArrayView& array = source.array;
        Json entry{{"name", shown->name()},
                   {"kind", protocol::kind_names.at(static_cast<std::size_t>(shown->kind()))},
                   {"dtype", name_of(array.type)},
                   {"shape", array.lengths()},
                   {"step", source.step}};
        if (source.later_step) entry["later_step"] = *source.later_step;
        for (const Stat& stat : summary_stats(array ? scanner.scan_now(array) : ValueSummary{}))
            entry[stat.key] = to_json_value(stat.value);
        if (const std::optional<Series>& series = source.series)
            entry.update(
                {{"samples", series->count}, {"sum", to_json_value(series->sum)}, {"not_finite", series->not_finite}});
        if (source.grid != protocol::Grid{})
            entry.update({{"origin", source.grid.origin}, {"spacing", source.grid.spacing}});
        if (!source.note.empty()) entry["note"] = source.note;
        list.push_back(entry);
    }
    return list;
}

}  // namespace warpglass
