#pragma once

#include <deque>
#include <map>

#include "feed/host_copies.hpp"
#include "feed/imported_slot.hpp"
#include "show/curve.hpp"
#include "store/history.hpp"
#include "warpglass/compute/memory.hpp"
#include "warpglass/compute/stream.hpp"

namespace warpglass {

// Fills a store from a program's checked messages, which wait for update(). It holds the memory that those arrays are
// lent, and whatever a kernel may still read.
class Arrivals {
public:
    explicit Arrivals(Device device) : device_(device) {}

    void add(const protocol::Name& name);
    // Throws std::runtime_error if it cannot be mapped. Frames in that slot are then passed over.
    void add(const protocol::Slot& slot, const client::Descriptor& memory);
    void add(const protocol::DropSlot& drop) { slots_.erase(drop.id); }
    void add(const protocol::Frame& frame);
    void add(const protocol::Kept& kept);
    void add(const protocol::Found& found);
    void add(const protocol::Samples& samples);
    void add(const protocol::Curve& curve);
    void add(const protocol::Skipped& skipped);
    void add(const protocol::Commit& commit);
    // Nothing more will come.
    void end();
    // What has arrived belongs together.
    bool is_whole() const { return is_whole_; }

    // Makes the newest arrivals the arrays, and returns whether any changed. One with no memory is named in `problem`.
    bool update(const Stream& stream, std::string& problem);
    void move_to(const Stream& stream, std::string& problem);
    void set_frozen(const std::string& name, bool is_frozen);

    Device device() const { return device_; }
    const Store& arrays() const { return arrays_; }
    // It gets each array some time after that became the newest, or else at finish_history().
    History& history() { return history_; }
    void collect_history();
    void finish_history();
    // The frames that the program may write again.
    std::vector<protocol::Release> take_releases();
    // The times of the calls that have become arrays since this was last asked.
    std::vector<double> take_call_times() { return std::exchange(call_times_, {}); }
    bool has_memory_in_use() const { return !in_use_.empty(); }

private:
    // It is larger than the program's, so that a viewer which stays sees more of a long run.
    static constexpr std::size_t curve_capacity = std::size_t{1} << 19;

    struct Loan {
        protocol::Frame frame;
        std::array<std::shared_ptr<ImportedSlot>, protocol::part_count> slots;
    };
    struct Buffer {
        std::shared_ptr<Memory> memory;
        std::size_t bytes = 0;
    };
    // What the program has last said of a name.
    struct Pending {
        std::optional<Loan> frame;
        client::Curve curve{curve_capacity};
        protocol::Curve appearance;
        protocol::Skipped skipped;
        bool has_new_samples = false;
    };
    // What lies behind its StoredArray.
    struct Contents {
        std::optional<Loan> frame;
        std::array<Buffer, protocol::part_count> buffers;  // uploads of host slots, or a curve's steps and samples
        std::vector<double> steps;
        std::uint64_t curve_revision = 0;
    };
    struct Entry {
        Pending next;
        Contents shown;
        bool is_removed = false;   // The program no longer has the name.
        bool is_outdated = false;  // It has been removed since its contents came.
        bool is_frozen = false;
        std::uint64_t recorded_call = 0;
    };
    // What the kernels and copies before an event may read.
    struct InUse {
        std::vector<std::shared_ptr<void>> memory;
        std::vector<protocol::Release> frames;
        std::unique_ptr<Event> event;
        std::uint64_t host_copy = 0;  // that may read it too
    };

    Pending& pending_of(std::uint64_t index);
    void pass_over(std::optional<Loan>& loan);
    void note_later_steps();
    bool update_array(StoredArray& array, const Stream& stream, InUse& old);
    void show_frame(Entry& entry, StoredArray& array, const Stream& stream, InUse& old);
    void show_samples(Entry& entry, StoredArray& array, const Stream& stream, InUse& old);
    void record(Store arrays);
    Buffer allocate(std::size_t bytes) const;
    static void retire(Contents& contents, InUse& old);

    Device device_;
    std::map<std::uint64_t, std::shared_ptr<ImportedSlot>> slots_;
    std::array<std::string, protocol::max_names> names_;
    std::map<std::string, Entry> entries_;
    Store arrays_;
    bool is_whole_ = true;
    std::deque<InUse> in_use_;
    std::vector<protocol::Release> releases_;
    std::vector<double> call_times_;
    History history_;
    Store unrecorded_;   // of this update, where they lie in their slots
    HostCopier copier_;  // It ends before the slots that it reads.
};

}  // namespace warpglass
