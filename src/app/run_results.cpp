#include "app/run_results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "app/output_names.hpp"
#include "opening/saving.hpp"
#include "platform/file.hpp"
#include "platform/numbered_files.hpp"

namespace warpglass {

RunResults::RunResults(Engine& engine, const Options& options, WriteFailures& failures)
    : engine_(engine), options_(options), failures_(failures) {
    for (const std::string& path : options.saves) require_saveable(engine, path);
    require_inputs_kept(options, engine);
    if (options.save_every) numbered_saves_ = options.saves;
    if (!options.stats.empty()) stats_.emplace(options.stats);
    if (!options.record.empty()) recorder_.emplace(options.record, engine.target().size());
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
        if (is_due) write_due_results();
    } while (steps > 0);
}

void RunResults::write_due_results() {
    if (stats_) {
        const std::string row = figures_.row(engine_.steps(), engine_.scene().stats());
        if (!failures_.attempt(options_.stats, [&] { stats_->append(row); })) stats_.reset();
    }
    std::erase_if(numbered_saves_, [&](const std::string& path) {
        const std::filesystem::path file = platform::numbered_path(path, engine_.steps() / options_.save_every.value());
        return !failures_.attempt(file.string() + " and later", [&] {
            // Another program has made it since the run began.
            if (std::filesystem::exists(file))
                throw Error(fmt::format("cannot write {}: it exists already", file.string()));
            save(engine_, file);
        });
    });
    has_written_ |= stats_ || options_.save_every;
    stop_if_all_have_failed();
}

void RunResults::record_frame() {
    if (!recorder_ || failures_.attempt(options_.record, [&] { recorder_->add(engine_.picture()); })) return;
    recorder_.reset();
    stop_if_all_have_failed();
}

void RunResults::stop_if_all_have_failed() const {
    const bool writes_at_end = !options_.screenshot.empty() || (!options_.saves.empty() && !options_.save_every);
    if (!writes_at_end && !stats_ && !recorder_ && numbered_saves_.empty()) failures_.throw_if_any();
}

std::filesystem::path RunResults::save_interrupted_state() {
    const std::string& extension = saved_state_format.extension;
    const std::vector<std::string>& saves = options_.saves;
    auto named = std::ranges::find(saves, extension, platform::extension_of);
    if (named == saves.end() && engine_.setup().info->is_simulation) named = saves.begin();
    if (named == saves.end() || engine_.steps() == 0) return {};
    // Under the name that was asked for, it would pass for the whole run.
    std::filesystem::path path;
    const bool is_saved = failures_.attempt(*named, [&] {
        path = platform::fresh_path(std::filesystem::absolute(*named).replace_extension().string() + "-interrupted",
                                    extension);
        save(engine_, path);
    });
    return is_saved ? path : std::filesystem::path();
}

bool RunResults::finish() {
    if (stats_ && has_written_) failures_.attempt(options_.stats, [&] { stats_->commit(); });
    stats_.reset();
    const bool has_recorded = recorded_frames() > 0 && failures_.attempt(options_.record, [&] { recorder_->finish(); });
    recorder_.reset();
    return has_written_ || has_recorded;
}

}  // namespace warpglass
