#pragma once

#include <memory>

#include "feed/feed.hpp"
#include "scenes/arrays/document.hpp"
#include "state/parameter_report.hpp"

namespace warpglass {

// A program as the source of a scene's arrays: what it has sent, its pause and its pace.
class ProgramSource {
public:
    // Attaches to the document's program. Throws InputError.
    ProgramSource(const ArrayDocument& document, const Stream& stream);
    ~ProgramSource();
    ProgramSource(const ProgramSource&) = delete;
    ProgramSource& operator=(const ProgramSource&) = delete;

    Feed& feed() const { return *feed_; }
    // It is still running, and still ours to watch.
    bool is_attached() const { return feed_->state() == Feed::State::attached; }

    // Takes what it has sent. With `keeps_arrays` it only keeps in touch.
    void poll(bool keeps_arrays);
    // Holds the program at its sync(), or else only the pictures. Each step() then lets one through.
    void set_paused(bool is_paused);
    void step();

    // Acts on `share` and `fps` only where they have changed, since the program has its own.
    void update(const Settings& settings, const Settings& before);
    void report(ParameterReport& report) const;

private:
    const Stream& stream_;
    std::shared_ptr<Feed> feed_;
    bool is_paused_ = false;
    bool is_stepping_ = false;
};

}  // namespace warpglass
