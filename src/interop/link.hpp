#pragma once

#include <exception>
#include <thread>

#include "interop/batch.hpp"

namespace warpglass::detail {

class Link;

// One resource: its contents, and its path in the current mode.
class Share {
public:
    Share(std::shared_ptr<Link> owner, const Shape& shape);
    ~Share();
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;

    // In this order, so that the path goes before the storage and both before the link.
    std::shared_ptr<Link> link;
    Storage storage;
    std::unique_ptr<Path> path;  // null if the resource is empty, and after a failure until the next map
};

// All that an Interop and its resources share: the mode, the verdicts on the others, and the open frame.
class Link {
public:
    Link(InteropOptions options, CudaApi* cuda);

    const Route& route() const { return route_; }
    Mode mode() const { return mode_; }
    void set_mode(Mode mode);
    const ModeStatus& status(Mode mode);

    void add(Share& share);
    void remove(Share& share) noexcept;

    // Returns the frame's serial number.
    std::uint64_t begin_frame(StreamHandle stream, std::span<const Use> uses);
    // Both do nothing if that frame has ended. The second keeps a failure for the next begin_frame().
    void end_frame(std::uint64_t serial);
    void end_frame_quietly(std::uint64_t serial) noexcept;
    Target target_of(std::uint64_t serial, const Share& share) const;

    // These throw UsageError, which says what could not be done and why.
    void require_context(const char* action) const;
    void require_unmapped(const Share& share, const char* action) const;

private:
    template <class Attempt>
    void with_fallback(const Attempt& attempt);
    void fall_back_from(Mode failed, std::string reason);
    Mode best_mode();
    void switch_to(Mode mode);
    void attach(Share& share);
    void require_valid(std::span<const Use> uses) const;
    bool is_mapped(const Share& share) const { return batch_.target_of(share.path.get()) != nullptr; }

    InteropOptions options_;
    std::thread::id thread_ = std::this_thread::get_id();
    Route route_;
    Batch batch_{route_};
    Mode mode_ = Mode::copy;
    std::array<std::optional<ModeStatus>, all_modes.size()> verdicts_;
    std::array<bool, all_modes.size()> warned_{};
    std::vector<Share*> shares_;
    std::uint64_t frames_begun_ = 0;
    std::uint64_t open_frame_ = 0;  // 0 if none
    std::exception_ptr unreported_failure_;
};

}  // namespace warpglass::detail
