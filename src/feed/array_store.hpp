#pragma once

#include <deque>
#include <map>

#include "feed/feed.hpp"
#include "feed/imported_slot.hpp"
#include "warpglass/compute/memory.hpp"

namespace warpglass {

// The memory behind a feed's arrays. It takes checked messages, and keeps whatever a kernel may still read.
class ArrayStore {
public:
    static constexpr std::size_t max_samples = std::size_t{1} << 20;  // of a curve; then its older half goes

    explicit ArrayStore(Device device) : device_(device) {}

    void add(const protocol::Name& name);
    // Throws std::runtime_error if it cannot be mapped. Frames in that slot are then passed over.
    void add(const protocol::Slot& slot, const client::Descriptor& memory);
    void add(const protocol::DropSlot& drop) { slots_.erase(drop.id); }
    void add(const protocol::Frame& frame);
    void add(const protocol::Samples& samples);
    // Keeps only the slots that hold an array.
    void drop_slots() { slots_.clear(); }

    // Makes the newest arrivals the arrays, and returns whether any changed. One with no memory is named in `problem`.
    bool update(const Stream& stream, std::string& problem);
    // The frames that the program may write again.
    std::vector<protocol::Release> take_releases() { return std::exchange(releases_, {}); }
    // The times of the calls that have become arrays since this was last asked.
    std::vector<double> take_call_times() { return std::exchange(call_times_, {}); }
    bool has_memory_in_use() const { return !in_use_.empty(); }

    std::vector<FeedArray> arrays;

private:
    struct Lent {
        protocol::Frame frame;
        std::array<std::shared_ptr<ImportedSlot>, protocol::part_count> slots;
    };
    struct Buffer {
        std::shared_ptr<Memory> memory;
        std::size_t bytes = 0;
    };
    struct Entry {
        std::optional<Lent> shown, waiting;
        std::array<Buffer, protocol::part_count> uploads;  // of host slots, if the feed is on a GPU
        std::vector<double> samples;
        std::int64_t dropped_samples = 0;
        std::size_t samples_stored = 0;  // at the start of `curve`
        Buffer curve;
        protocol::ParameterText sample_parameters;
    };
    // What the kernels and copies before an event may read.
    struct InUse {
        std::vector<std::shared_ptr<void>> memory;
        std::vector<protocol::Release> frames;
        std::unique_ptr<Event> event;
    };

    void show_frame(Entry& entry, FeedArray& array, const Stream& stream, InUse& old);
    void show_samples(Entry& entry, FeedArray& array, const Stream& stream, InUse& old);
    Buffer allocate(std::size_t bytes) const;
    static void retire(std::optional<Lent>& lent, InUse& old);
    void pass_over(std::optional<Lent>& lent);

    Device device_;
    std::map<std::uint64_t, std::shared_ptr<ImportedSlot>> slots_;
    std::deque<Entry> entries_;
    std::deque<InUse> in_use_;
    std::vector<protocol::Release> releases_;
    std::vector<double> call_times_;
};

}  // namespace warpglass
