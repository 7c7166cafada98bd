#include "interop/link.hpp"

#include <algorithm>
#include <cstdio>

#include "gl/context.hpp"
#include "interop/probe.hpp"

namespace warpglass::detail {
namespace {

[[noreturn]] void refuse(const char* action, const std::string& cause) {
    throw UsageError(std::string("cannot ") + action + ": " + cause);
}

InteropOptions checked(InteropOptions options) {
    if (!gl::has_context()) refuse("create an Interop", "no OpenGL context is current on this thread");
    if (gl::integer(GL_MAJOR_VERSION) * 10 + gl::integer(GL_MINOR_VERSION) < 45) {
        throw Error("OpenGL 4.5 is needed, and this context is " + gl::context_info().version);
    }
    if (!options.warn)
        options.warn = [](const std::string& text) { std::fprintf(stderr, "warpglass: %s\n", text.c_str()); };
    return options;
}

// A shortage of memory is no fault of the mode, and after a sticky error no mode can work.
bool another_mode_may_work(const Error& error) {
    return !is_sticky(error) && dynamic_cast<const OutOfMemory*>(&error) == nullptr;
}

}  // namespace

Share::Share(std::shared_ptr<Link> owner, const Shape& shape) : link(std::move(owner)), storage(shape) {
    link->add(*this);
}

Share::~Share() {
    link->remove(*this);
}

Link::Link(InteropOptions options, CudaApi* cuda) : options_(checked(std::move(options))), route_(options_, cuda) {
    if (!options_.mode) {
        mode_ = best_mode();
    } else if (const ModeStatus& verdict = status(*options_.mode); verdict.available) {
        mode_ = *options_.mode;
    } else {
        fall_back_from(*options_.mode, verdict.reason);
    }
}

const ModeStatus& Link::status(Mode mode) {
    std::optional<ModeStatus>& verdict = verdicts_.at(static_cast<std::size_t>(mode));
    if (!verdict) {
        require_context("probe a mode");
        verdict = probe(mode, route_);
    }
    return *verdict;
}

Mode Link::best_mode() {
    for (const Mode mode : modes_fastest_first) {
        if (status(mode).available) return mode;
    }
    throw Error("no buffer mode works, not even copy: " + status(Mode::copy).reason);
}

void Link::fall_back_from(Mode failed, std::string reason) {
    const auto index = static_cast<std::size_t>(failed);
    const std::string problem = "mode " + std::string(name_of(failed)) + " is not available: " + reason;
    if (options_.strict) throw Error(problem);
    verdicts_.at(index) = ModeStatus{false, std::move(reason)};
    switch_to(best_mode());
    if (!std::exchange(warned_.at(index), true)) options_.warn(problem + "; using " + std::string(name_of(mode_)));
}

template <class Attempt>
void Link::with_fallback(const Attempt& attempt) {
    for (;;) {
        try {
            return attempt();
        } catch (const Error& error) {
            // An open frame pins the mode.
            if (!another_mode_may_work(error) || open_frame_ != 0) throw;
            fall_back_from(mode_, error.what());
        }
    }
}

// The contents live in each Storage, so the old paths can go first, and a switch never needs memory for both.
void Link::switch_to(Mode mode) {
    if (mode == mode_) return;
    for (Share* share : shares_) {
        if (share->path) share->path->flush();
        share->path.reset();
    }
    mode_ = mode;
}

void Link::attach(Share& share) {
    if (!share.path && share.storage.shape().bytes() != 0) share.path = make_path(mode_, route_, share.storage);
}

void Link::set_mode(Mode mode) {
    require_context("change the mode");
    if (open_frame_ != 0) refuse("change the mode", "a frame is still mapped");
    const Mode previous = mode_;
    try {
        if (const ModeStatus& verdict = status(mode); verdict.available) {
            switch_to(mode);
        } else {
            fall_back_from(mode, verdict.reason);
        }
        with_fallback([&] {
            for (Share* share : shares_) attach(*share);
        });
    } catch (const Error&) {
        switch_to(previous);
        throw;
    }
}

void Link::add(Share& share) {
    with_fallback([&] { attach(share); });
    shares_.push_back(&share);
}

void Link::remove(Share& share) noexcept {
    if (is_mapped(share)) {
        options_.warn("a resource was destroyed while mapped; its frame ends here");
        end_frame_quietly(open_frame_);
    }
    std::erase(shares_, &share);
}

void Link::require_valid(std::span<const Use> uses) const {
    for (const Use& use : uses) {
        if (use.resource->share().link.get() != this) refuse("map", "a resource belongs to another Interop");
        if (std::ranges::count(uses, use.resource, &Use::resource) > 1) refuse("map", "a resource is listed twice");
        if (use.resource->shape().quirk == Quirk::depth && writes(use.access))
            refuse("map", "a depth texture must be read_only");
    }
}

std::uint64_t Link::begin_frame(StreamHandle stream, std::span<const Use> uses) {
    require_context("map");
    if (open_frame_ != 0) refuse("map", "the last frame is still mapped; list all resources in one call");
    require_valid(uses);
    if (unreported_failure_) std::rethrow_exception(std::exchange(unreported_failure_, nullptr));
    with_fallback([&] {
        for (const Use& use : uses) attach(use.resource->share());
        for (const Use& use : uses) {
            Share& share = use.resource->share();
            share.storage.refresh();
            if (share.path) batch_.add(*share.path, use.access);
        }
        batch_.begin(stream);
    });
    return open_frame_ = ++frames_begun_;
}

void Link::end_frame(std::uint64_t serial) {
    if (serial != open_frame_) return;
    require_context("unmap");
    open_frame_ = 0;
    try {
        batch_.end();
    } catch (const Error& error) {
        // The next frame can take another way, but this one is lost, and the caller must know.
        if (another_mode_may_work(error)) fall_back_from(mode_, error.what());
        throw;
    }
}

void Link::end_frame_quietly(std::uint64_t serial) noexcept {
    try {
        end_frame(serial);
    } catch (...) {
        unreported_failure_ = std::current_exception();
    }
}

Target Link::target_of(std::uint64_t serial, const Share& share) const {
    if (serial != open_frame_) refuse("use a frame", "it has been unmapped");
    if (const Target* target = batch_.target_of(share.path.get())) return *target;
    if (share.storage.shape().bytes() == 0) return {};
    refuse("use a resource", "it was not listed when this frame was mapped");
}

void Link::require_context(const char* action) const {
    if (std::this_thread::get_id() != thread_) refuse(action, "this is not the thread that created the Interop");
    if (!gl::has_context()) refuse(action, "no OpenGL context is current on this thread");
}

void Link::require_unmapped(const Share& share, const char* action) const {
    require_context(action);
    if (is_mapped(share)) refuse(action, "the resource is still mapped");
}

}  // namespace warpglass::detail
