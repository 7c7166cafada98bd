#include "control/file_follower.hpp"

#include <algorithm>

#include "platform/log.hpp"

namespace warpglass {

void FileFollower::restart(std::vector<platform::FileWatch> earlier) {
    read_.reset();
    files_.clear();
    const Document* document = host_.engine()->setup().document.get();
    if (document == nullptr) return;
    place_ = document->place;
    for (const Document::File& file : document->files) {
        const auto watch = std::ranges::find(earlier, file.path, &platform::FileWatch::path);
        files_.push_back({watch != earlier.end() ? *watch : platform::FileWatch(file.path), file.states_its_length});
    }
}

bool FileFollower::is_busy() const {
    return read_ || std::ranges::any_of(files_, [](const File& file) { return file.since_change.has_value(); });
}

bool FileFollower::advance() {
    // A half-written table would still parse, so only a pause shows that its writer has finished.
    constexpr double pause_ms = 500;
    constexpr double lasting_fault_ms = 2000;
    if (files_.empty()) return false;
    const Document& shown = *host_.engine()->setup().document;
    if (shown.place != place_) restart();
    if (read_) return read_->is_done() && finish(*std::exchange(read_, nullptr), files_.at(last_read_));
    // The files take turns.
    for (std::size_t turn = 0; turn < files_.size() && !read_; ++turn) {
        last_read_ = (last_read_ + 1) % files_.size();
        File& file = files_[last_read_];
        if (file.watch.changed()) {
            file.since_change.emplace();
            file.fault.clear();
        }
        if (file.since_change && (file.states_its_length || file.since_change->milliseconds() > pause_ms)) {
            file.since_change.reset();
            read_ = std::make_unique<Reading>(std::bind_front(shown.read_again, shown.place, file.watch.path()));
        }
        if (!file.fault.empty() && file.since_fault.milliseconds() > lasting_fault_ms)
            host_.tell(std::exchange(file.fault, "") + "; the last version stays on screen", true);
    }
    return false;
}

bool FileFollower::finish(Reading& reading, File& file) {
    bool is_shown = false;
    host_.attempt([&] {
        std::shared_ptr<Document> next;
        try {
            next = reading.take();
        } catch (const CodeError& error) {
            log_line(code_error = error.what());
        } catch (const InputError& error) {
            file.fault = error.what();
            file.since_fault.lap();
        }
        if (!next || file.watch.is_being_written()) return;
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
    const platform::FileWatch watch = files_.front().watch;
    replace();
    switcher_.on_replaced();
    restart({watch});
}

}  // namespace warpglass
