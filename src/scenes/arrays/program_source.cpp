#include "scenes/arrays/program_source.hpp"

#include <cmath>

#include "scenes/arrays/parameters.hpp"

namespace warpglass {

ProgramSource::ProgramSource(const ArrayDocument& document, const Stream& stream)
    : stream_(stream), feed_(document.feed.lock()) {
    if (!feed_ || feed_->state() == Feed::State::replaced) {
        History earlier = feed_ ? feed_->history() : document.history;
        document.feed = feed_ =
            std::make_shared<Feed>(document.program.value().pid, stream.device(), document.is_guest);
        feed_->history() = std::move(earlier);
    }
    feed_->move_to(stream);
}

// The feed gives the program its memory back, so no kernel may still be reading it.
ProgramSource::~ProgramSource() {
    try {
        stream_.synchronize();
    } catch (const Error&) {  // The device is lost, and runs no more kernels.
    }
}

void ProgramSource::poll(bool keeps_arrays) {
    feed_->listen();
    const bool holds_pictures =
        is_paused_ && !feed_->figures().has_sync && !is_stepping_ && !feed_->has_screenshot_request();
    if (!keeps_arrays && !holds_pictures && feed_->update(stream_)) is_stepping_ = false;
}

void ProgramSource::set_paused(bool is_paused) {
    is_paused_ = is_paused;
    feed_->set_paused(is_paused);
}

void ProgramSource::step() {
    if (!is_paused_) return;
    feed_->step();
    is_stepping_ = true;
}

void ProgramSource::update(const Settings& settings, const Settings& before) {
    FeedPace pace = feed_->pace();
    const bool has_new_share = settings[array_keys::share] != before[array_keys::share],
               has_new_fps = settings[array_keys::fps] != before[array_keys::fps];
    if (has_new_share) pace.share = settings[array_keys::share];
    if (has_new_fps) pace.fps = settings[array_keys::fps];
    if (has_new_share || has_new_fps) feed_->set_pace(pace);
}

void ProgramSource::report(ParameterReport& report) const {
    report.value(array_keys::share, feed_->pace().share);
    report.value(array_keys::fps, static_cast<std::int64_t>(std::ceil(feed_->pace().fps)));
    report.hide(array_keys::share, feed_->pace().fps != 0);
}

}  // namespace warpglass
