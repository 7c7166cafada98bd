#include "control/scene_switcher.hpp"

#include <fmt/format.h>

#include "engine/start_cost.hpp"
#include "opening/watching.hpp"
#include "platform/host.hpp"

namespace warpglass {

namespace {

// They come from a program that cannot show them again.
bool has_last_copies(const Engine& engine) {
    const ProgramSource* program = watched_program(engine);
    return program != nullptr && !program->is_attached() && engine.arrays()->lent_bytes() > 0;
}

}  // namespace

void SceneSwitcher::replace(Change change) {
    question_.reset();
    const auto shared = std::make_shared<Change>(std::move(change));
    const auto start = [this, shared] {
        keep_then([this, shared](std::optional<Checkpoint> replaced) { load(*shared, std::move(replaced)); });
    };
    shared->cost_is_accepted ? start() : ask_if_large(shared->opened.setup, start);
}

void SceneSwitcher::ask_if_large(const SceneSetup& setup, const std::function<void()>& start) {
    const Device device = host_.engine()->stream().device();
    // A start that cannot fit is refused by the scene, with the amounts.
    const bool asks = start_cost(setup, device).bytes <= device.free_memory();
    const std::string cost = asks ? describe_large_start(setup, device) : "";
    if (cost.empty()) return start();
    question_ = {"A large start", fmt::format("{} will take {}.", setup.info->title, cost), "Start", start};
}

void SceneSwitcher::keep_then(const Proceed& proceed) {
    const std::string unsaved = work_.describe(*host_.engine());
    std::optional<Checkpoint> kept;
    if (!host_.attempt([&] { kept = checkpoint(unsaved); })) return;
    const std::string lost =
        unsaved.empty() && has_last_copies(*host_.engine()) ? "the program's last arrays" : unsaved;
    if (kept || lost.empty()) return proceed(std::move(kept));
    question_ = {
        "This cannot be undone",
        fmt::format("There is not enough memory to keep {}. File > Save state writes the scene to disk.", lost),
        "Discard", [proceed] { proceed(std::nullopt); }};
}

std::optional<Checkpoint> SceneSwitcher::checkpoint(const std::string& unsaved) try {
    // A scene with nothing to lose is kept only if nobody has to wait for that.
    constexpr double quick_bytes = 256 << 20;
    Engine& engine = *host_.engine();
    if (engine.arrays() == nullptr && engine.scene().outputs().empty()) return std::nullopt;
    const double room = max_kept_share * static_cast<double>(platform::free_host_memory());
    const bool has_program = watched_program(engine) != nullptr;
    // The files' arrays are kept as they are, and a program's are copied.
    const auto bytes =
        static_cast<double>(engine.arrays() != nullptr ? engine.arrays()->lent_bytes()
                                                       : start_cost(engine.setup(), engine.stream().device()).bytes);
    const bool fits = bytes < (unsaved.empty() && !has_last_copies(engine) ? std::min(room, quick_bytes) : room);
    if (!fits && !(has_program && watched_program(engine)->is_attached())) return std::nullopt;
    Checkpoint kept{.setup = engine.current_setup(), .unsaved = unsaved};
    host_.with_progress("Keeping the scene for undo", [&](Progress& progress) {
        if (has_program && fits) kept.setup.document = engine.arrays()->snapshot(progress);
        kept.state = engine.save_state(progress);
    });
    return kept;
} catch (const OutOfMemory&) {
    return std::nullopt;
}

void SceneSwitcher::load(const Change& change, std::optional<Checkpoint> replaced) {
    host_.attempt([&] {
        try {
            host_.with_progress("Starting " + change.opened.setup.info->title,
                                [&](Progress& progress) { change.opened.load_into(*host_.engine(), progress); });
        } catch (const Error& error) {
            if (!change.on_failure || is_sticky(error) || dynamic_cast<const Cancelled*>(&error) != nullptr) throw;
            return change.on_failure(error);
        }
        work_.restart(*host_.engine());
        if (replaced && !replaced->unsaved.empty()) host_.tell("Ctrl+Z brings back " + replaced->unsaved, false);
        if (replaced) history_.add(std::move(*replaced));
        on_replaced();
        if (change.on_done) change.on_done();
    });
}

void SceneSwitcher::change_data(const std::function<void()>& change) {
    if (!host_.engine()->setup().info->is_simulation || work_.describe(*host_.engine()).empty()) return change();
    keep_then([this, change](std::optional<Checkpoint> replaced) {
        if (!host_.attempt(change)) return;
        work_.restart(*host_.engine());
        if (!replaced) return;
        host_.tell("Ctrl+Z brings back " + replaced->unsaved, false);
        history_.add(std::move(*replaced));
    });
}

void SceneSwitcher::keep_settings() {
    const bool is_saved = work_.describe(*host_.engine()).empty();
    history_.add({.setup = host_.engine()->current_setup(), .unsaved = is_saved ? "" : "your transfer function"});
    host_.tell("Ctrl+Z brings back your transfer function", false);
}

void SceneSwitcher::restore(UndoHistory::Direction direction) {
    if (!can_restore(direction)) return;
    keep_then([this, direction](std::optional<Checkpoint> replaced) {
        host_.attempt([&] {
            Engine& engine = *host_.engine();
            const Checkpoint& kept = *history_.next(direction);
            if (!kept.state && kept.setup.info == engine.setup().info &&
                kept.setup.document == engine.setup().document) {
                engine.configure(kept.setup.settings);
                if (engine.arrays() != nullptr) engine.arrays()->assign(kept.setup.array_settings);
            } else {
                host_.with_progress("Bringing back " + kept.setup.info->title, [&](Progress& progress) {
                    engine.load(kept.setup, kept.state ? &*kept.state : nullptr, progress);
                });
            }
            work_.restart(engine, kept.unsaved);
            if (replaced && !replaced->unsaved.empty()) {
                const char* keys = direction == UndoHistory::Direction::undo ? "Ctrl+Y" : "Ctrl+Z";
                host_.tell(fmt::format("{} brings back {}", keys, replaced->unsaved), false);
            }
            history_.move(direction, std::move(replaced));
            on_replaced();
        });
    });
}

void SceneSwitcher::restore_unsaved() {
    if (kept_unsaved() == nullptr) return;
    history_.put_unsaved_next();
    restore(UndoHistory::Direction::undo);
}

void SceneSwitcher::answer(bool agrees) {
    const std::optional<Question> question = std::exchange(question_, std::nullopt);
    if (question && agrees && host_.engine() != nullptr) question->on_agree();
}

}  // namespace warpglass
