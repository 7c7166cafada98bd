#pragma once

#include <deque>
#include <functional>
#include <map>

#include "show/channel.hpp"

namespace warpglass::client {

// The copies that are queued on the program's streams, in the order of their calls. Each ends in an event, which is
// polled, because a host function would hold its stream up. A number is copied to a cell of pinned memory.
class CopyQueue {
public:
    // Hears that a copy has ended, with its number if it is of one; or with nothing if it failed.
    using OnEnd = std::function<void(std::optional<double>)>;

    // What a copy is for. A curve's number needs no more, so that the commonest call allocates nothing.
    struct Purpose {
        std::uint64_t call = 0;
        std::shared_ptr<Channel> channel;
        std::int64_t step = 0;
        std::shared_ptr<Appearance> appearance{};
        OnEnd on_end{};  // empty for a number of the channel's curve
    };

    CopyQueue() = default;
    // It waits for the copies, since their memory is freed next.
    ~CopyQueue();
    CopyQueue(const CopyQueue&) = delete;
    CopyQueue& operator=(const CopyQueue&) = delete;

    // These throw std::runtime_error.
    void copy_array(const Source& source, Slot& slot, Purpose purpose);
    void copy_number(const Source& source, Purpose purpose);
    // For other work that has just been queued on its stream. The context must be current.
    void record(const Source& source, Purpose purpose);
    // For a number on the host, which must not overtake its curve's earlier numbers or its own parameters.
    void add_number(double number, Purpose purpose);

    // Takes the copies that have ended, up to the first that has not.
    void collect(const std::function<void(const Purpose&, std::optional<double>)>& take);

    bool is_empty() const { return copies_.empty(); }
    // Every call up to the result has been copied, where `last_call` is the program's latest.
    std::uint64_t finished(std::uint64_t last_call) const {
        return copies_.empty() ? last_call : copies_.front().purpose.call - 1;
    }
    std::uint64_t last_call() const { return copies_.empty() ? 0 : copies_.back().purpose.call; }
    // It asks the driver.
    bool is_running(std::uint64_t call) const;

private:
    enum class State { running, finished, failed };

    struct Marker {
        GpuContext* context = nullptr;  // null for a number on the host
        cuda::Handle event = nullptr;
        std::byte* cell = nullptr;
    };
    struct Copy {
        Purpose purpose;
        Marker marker{};
        unsigned long long stream_id = 0;
        ElementType type = ElementType::float64;
        double number = 0;  // of the host
    };

    Marker& next_marker(GpuContext& context);
    static State state_of(const Copy& copy) noexcept;
    std::size_t count_ended() const;

    std::deque<Copy> copies_;
    std::vector<std::unique_ptr<Slot>> cell_blocks_;
    std::map<GpuContext*, std::vector<Marker>> free_markers_;
};

}  // namespace warpglass::client
