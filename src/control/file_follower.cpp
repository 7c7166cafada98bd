#include "control/file_follower.hpp"

#include <algorithm>

namespace warpglass {

void FileFollower::restart(std::optional<platform::FileWatch> watch) {
    read_.reset();
    since_change_.reset();
    fault_.clear();
    watch_.reset();
    const SceneSetup& setup = host_.engine()->setup();
    // A live kernel has a follower of its own, which keeps its state.
    if (!setup.document || !setup.document->read_alike || setup.info->takes_code()) return;
    watch_ =
        watch && watch->path() == setup.document->path ? std::move(*watch) : platform::FileWatch(setup.document->path);
}

bool FileFollower::advance() {
    // Half of a table is a table too, so only a pause shows that its writer has finished.
    constexpr double pause_ms = 500;
    constexpr double lasting_fault_ms = 2000;
    if (!watch_) return false;
    const Document& shown = *host_.engine()->setup().document;
    if (shown.path != watch_->path()) restart();
    if (read_) return read_->is_done() && finish(*std::exchange(read_, nullptr));
    if (watch_->changed()) {
        since_change_.emplace();
        fault_.clear();
    }
    if (since_change_ && (shown.states_its_length || since_change_->milliseconds() > pause_ms)) {
        since_change_.reset();
        read_ = std::make_unique<BackgroundRead>(shown, shown.path);
    }
    if (!fault_.empty() && since_fault_.milliseconds() > lasting_fault_ms)
        host_.tell(std::exchange(fault_, "") + "; the last version stays on screen", true);
    return false;
}

bool FileFollower::finish(BackgroundRead& read) {
    bool is_shown = false;
    host_.attempt([&] {
        std::shared_ptr<Document> next;
        try {
            next = read.take();
        } catch (const InputError& error) {
            fault_ = error.what();
            since_fault_.lap();
        }
        if (!next || watch_->is_being_written()) return;
        switcher_.change_data([this, next] {
            Engine& engine = *host_.engine();
            const std::vector<std::string> told = engine.setup().document->notices;
            engine.replace_document(next, engine.setup().document->place);
            for (const std::string& notice : next->notices) {
                if (std::ranges::count(told, notice) == 0) engine.warn(notice);
            }
        });
        is_shown = true;
    });
    return is_shown;
}

}  // namespace warpglass
