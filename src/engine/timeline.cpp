#include "engine/timeline.hpp"

#include <fmt/format.h>

#include <cmath>

#include "engine/engine.hpp"
#include "engine/start_cost.hpp"
#include "scenes/arrays/scene.hpp"
#include "scenes/file_parameters.hpp"

namespace warpglass {
namespace {

constexpr double nominal_frames_per_second = 60;

bool has_file_of_data(const SceneSetup& setup) {
    return setup.document && setup.info->reader && setup.info->reader->takes_datasets;
}

}  // namespace

std::optional<Timeline::Position> Timeline::position_in(const Engine& engine) {
    const SceneSetup& setup = engine.setup();
    if (!has_file_of_data(setup)) return std::nullopt;
    if (setup.document->length > 1) return Position{keys::frame, setup.settings[keys::frame], setup.document->length};
    if (engine.arrays() == nullptr) return std::nullopt;
    if (const std::optional<ArrayScene::Moments> moments = engine.arrays()->moments())
        return Position{array_keys::step, moments->index, moments->length};
    const auto length_of = [](const ShownArray* array) { return array->axes().length(0); };
    const auto longest = std::ranges::max_element(engine.arrays()->shown_arrays(), {}, length_of);
    if (longest == engine.arrays()->shown_arrays().end() || length_of(*longest) == 1) return std::nullopt;
    return Position{index_key(0), (*longest)->settings().integer(index_key(0)),
                    static_cast<int>(std::min<std::int64_t>(length_of(*longest), INT32_MAX))};
}

void Timeline::move(Engine& engine, const std::string& key, std::int64_t index) {
    if (key == array_keys::step.name) return engine.arrays()->show_moment(index);
    engine.assign(std::array{fmt::format("{}={}", key, index)});
}

bool Timeline::is_playing(const Engine& engine) {
    return has_file_of_data(engine.setup()) && engine.setup().settings[keys::play] && position_in(engine);
}

int Timeline::frames_to_play(const Engine& engine) {
    const double frames =
        position_in(engine).value().length * nominal_frames_per_second / engine.setup().settings[keys::rate];
    return static_cast<int>(std::min<double>(std::ceil(frames), INT32_MAX));
}

void Timeline::require_frame(const Document* document, const Settings& settings) {
    // A saved state holds one file, and keeps the number that it had.
    if (document == nullptr || document->path.empty() || !document->code().empty() || !settings.has(keys::frame.name))
        return;
    const int frame = settings[keys::frame], length = document->length;
    if (frame < length) return;
    throw InputError(fmt::format("frame cannot be {}: {}", frame,
                                 length == 1 ? "no files beside this one are numbered like it"
                                             : fmt::format("it must be from 0 to {}", length - 1)));
}

void Timeline::restart() {
    files_.clear();
    owed_ = 0;
    unreadable_ = -1;
}

bool Timeline::is_waiting(const Engine& engine) const {
    const SceneSetup& setup = engine.setup();
    if (!setup.document || setup.document->length == 1) return false;
    return setup.settings[keys::frame] != setup.document->place && setup.settings[keys::frame] != unreadable_;
}

void Timeline::advance(Engine& engine, int steps) {
    constexpr double rounding = 1e-9;
    const bool plays = is_playing(engine);
    if (plays && owed_ + rounding >= 1 && !(engine.is_interactive && is_waiting(engine))) {
        const auto [key, index, length] = position_in(engine).value();
        const double due = engine.is_interactive ? 1 : std::floor(owed_ + rounding);
        owed_ = std::min(owed_ - due, 1.0);
        move(engine, key, (index + static_cast<std::int64_t>(due)) % length);
    }
    if (is_waiting(engine)) show_wanted_file(engine);
    if (plays)
        owed_ +=
            steps * engine.setup().settings[keys::rate] / nominal_frames_per_second / engine.scene().steps_per_frame();
}

void Timeline::show_wanted_file(Engine& engine) {
    const int wanted = engine.setup().settings[keys::frame];
    const bool plays = is_playing(engine);
    const auto aim_at = [&](int place) {
        const Document& shown = *engine.setup().document;
        std::error_code error;
        const std::size_t stored = std::filesystem::file_size(shown.path, error);
        files_.aim_at(shown, place % shown.length, plays,
                      std::max(error ? 0 : stored, start_cost(engine.setup(), engine.stream().device()).bytes));
    };
    try {
        aim_at(wanted);
        const std::shared_ptr<Document> next = files_.take(wanted, !engine.is_interactive || engine.is_recording);
        if (!next) return;
        engine.replace_document(next);
        unreadable_ = -1;
    } catch (const InputError& error) {
        if (!engine.is_interactive) throw;
        unreadable_ = wanted;
        engine.warn(error.what());
    }
    if (plays) aim_at(wanted + 1);
}

}  // namespace warpglass
