#include "app/run_results.hpp"

#include <fmt/format.h>

#include "engine/saving.hpp"
#include "platform/numbered_files.hpp"

namespace warpglass {

RunResults::RunResults(Engine& engine, const Options& options) : engine_(engine), options_(options) {
    for (const std::string& path : options.saves) {
        require_saveable(*engine.setup().info, path);
        if (const auto first = platform::numbered_path(path, 1); options.save_every && std::filesystem::exists(first))
            throw InputError(fmt::format("cannot save {}: {} belongs to an earlier run", path, first.string()));
    }
    if (!options.stats.empty()) stats_.emplace(options.stats);
}

std::int64_t RunResults::steps_until_due() const {
    if (const std::optional<int> period = options_.save_every) return *period - engine_.steps() % *period;
    const int per_frame = std::max(1, engine_.scene().steps_per_frame());
    return stats_ ? per_frame - engine_.steps() % per_frame : INT32_MAX;
}

void RunResults::run_frame(int steps) {
    do {
        const int count =
            options_.save_every ? static_cast<int>(std::min<std::int64_t>(steps, steps_until_due())) : steps;
        const bool is_due = !options_.save_every || count == steps_until_due();
        engine_.frame(count);
        steps -= count;
        if (!is_due) continue;
        if (stats_) stats_->append(figures_.row(engine_.steps(), engine_.scene().stats()));
        for (const std::string& path : options_.saves) {
            if (options_.save_every)
                save(engine_, platform::numbered_path(path, engine_.steps() / *options_.save_every));
        }
        has_written_ |= stats_ || options_.save_every;
    } while (steps > 0);
}

bool RunResults::finish() {
    if (stats_ && has_written_) stats_->commit();
    stats_.reset();
    return has_written_;
}

}  // namespace warpglass
