#include "control/file_follower.hpp"

#include <algorithm>

#include "platform/log.hpp"

namespace warpglass {

void FileFollower::restart(std::vector<platform::FileWatch> earlier) {
    read_.reset();
    since_change_.reset();
    fault_.clear();
    watches_.clear();
    const Document* document = host_.engine()->setup().document.get();
    if (document == nullptr) return;
    place_ = document->place;
    for (const Document::File& file : document->files) {
        if (std::ranges::count(watches_, file.path, &platform::FileWatch::path) > 0) continue;
        const auto watch = std::ranges::find(earlier, file.path, &platform::FileWatch::path);
        watches_.push_back(watch != earlier.end() ? *watch : platform::FileWatch(file.path));
    }
}

bool FileFollower::advance() {
    // A half-written table would still parse, so only a pause shows that its writer has finished.
    constexpr double pause_ms = 500;
    constexpr double lasting_fault_ms = 2000;
    if (watches_.empty()) return false;
    const Document& shown = *host_.engine()->setup().document;
    if (shown.place != place_) restart();
    if (read_) return read_->is_done() && finish(*std::exchange(read_, nullptr));
    for (platform::FileWatch& watch : watches_) {
        if (!watch.changed()) continue;
        since_change_.emplace();
        fault_.clear();
    }
    if (since_change_ && (shown.states_its_length || since_change_->milliseconds() > pause_ms)) {
        since_change_.reset();
        read_ = std::make_unique<Reading>(std::bind_front(shown.read_again, shown.place));
    }
    if (!fault_.empty() && since_fault_.milliseconds() > lasting_fault_ms)
        host_.tell(std::exchange(fault_, "") + "; the last version stays on screen", true);
    return false;
}

bool FileFollower::finish(Reading& reading) {
    bool is_shown = false;
    host_.attempt([&] {
        std::shared_ptr<Document> next;
        try {
            next = reading.take();
        } catch (const CodeError& error) {
            log_line(code_error = error.what());
        } catch (const InputError& error) {
            fault_ = error.what();
            since_fault_.lap();
        }
        if (!next || std::ranges::any_of(watches_, &platform::FileWatch::is_being_written)) return;
        show(next);
        is_shown = true;
    });
    return is_shown;
}

void FileFollower::show(const std::shared_ptr<Document>& next) {
    code_error.clear();
    const auto replace = [this, next] {
        Engine& engine = *host_.engine();
        const std::vector<std::string> told = engine.setup().document->notices;
        engine.replace_document(next);
        for (const std::string& notice : next->notices) {
            if (std::ranges::count(told, notice) == 0) engine.warn(notice);
        }
    };
    if (!host_.engine()->setup().info->takes_code()) return switcher_.change_data(replace);
    // A kernel takes over the state of its last version, so nothing is lost.
    const std::vector<platform::FileWatch> watches = watches_;
    replace();
    switcher_.on_replaced();
    restart(watches);
}

}  // namespace warpglass
