#include "engine/stage_timer.hpp"

#include <algorithm>

namespace warpglass {
namespace {

constexpr std::size_t frames_kept = 8;
constexpr auto first_gl_stage = static_cast<std::size_t>(Stage::draw);

double stamp_milliseconds(const gl::Query& from, const gl::Query& to) {
    GLint64 start = 0;
    GLint64 end = 0;
    glGetQueryObjecti64v(from.name(), GL_QUERY_RESULT, &start);
    glGetQueryObjecti64v(to.name(), GL_QUERY_RESULT, &end);
    return std::max(0.0, static_cast<double>(end - start) * 1e-6);
}

bool has_arrived(const gl::Query& stamp) {
    GLint available = GL_FALSE;
    glGetQueryObjectiv(stamp.name(), GL_QUERY_RESULT_AVAILABLE, &available);
    return available == GL_TRUE;
}

}  // namespace

StageTimer::Marks::Marks(Device device) {
    while (events.size() <= static_cast<std::size_t>(Stage::draw)) events.emplace_back(device);
    for (gl::Query& stamp : stamps) stamp = gl::make_query(GL_TIMESTAMP);
}

StageTimer::StageTimer(const Stream& stream, int period) : stream_(stream), period_(period) {
    while (ring_.size() < frames_kept) ring_.emplace_back(stream.device());
}

void StageTimer::mark(Stage stage) {
    // If nobody takes the results, frames go untimed rather than wait.
    if (stage == Stage::step) recording_ = started_++ % period_ == 0 && finished_ - taken_ < frames_kept;
    if (!recording_) return;
    Marks& marks = ring_[finished_ % frames_kept];
    const auto index = static_cast<std::size_t>(stage);
    if (index < marks.events.size()) marks.events[index].record(stream_.handle());
    if (index >= first_gl_stage) glQueryCounter(marks.stamps.at(index - first_gl_stage).name(), GL_TIMESTAMP);
    if (stage == Stage::swap) ++finished_;
}

std::optional<StageTimes> StageTimer::take() {
    const Marks& marks = ring_[taken_ % frames_kept];
    if (taken_ == finished_ || !marks.events.back().reached() || !std::ranges::all_of(marks.stamps, has_arrived)) {
        return std::nullopt;
    }
    ++taken_;
    StageTimes times;
    for (std::size_t index = 0; index + 1 < marks.events.size(); ++index) {
        times.milliseconds.at(index) = marks.events[index + 1].milliseconds_since(marks.events[index]);
    }
    times[Stage::draw] = stamp_milliseconds(marks.stamps[0], marks.stamps[1]);
    return times;
}

}  // namespace warpglass
