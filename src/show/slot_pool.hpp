#pragma once

#include <memory>
#include <vector>

#include "show/slot.hpp"

namespace warpglass::client {

struct HeldBytes {
    std::uint64_t device = 0, host = 0;
};

// The slots of all names. One is free while the pool alone points to it.
class SlotPool {
public:
    // The copy that is to write a slot. `call` is 0 for one on the host, which is over before the next begins.
    struct Writer {
        std::uint32_t name = 0;
        std::uint64_t call = 0;
        unsigned long long stream_id = 0;
    };

    // A free slot that no other stream may still be writing, or null. Every call up to `finished` has been copied.
    std::shared_ptr<Slot> reuse(Slot::Place place, std::size_t bytes, const Writer& writer, std::uint64_t finished);
    // A new slot in what an allocation has left, or null. It is not in the pool until add().
    std::shared_ptr<Slot> suballocate(Slot::Place place, std::size_t bytes);
    // The free slots that this name wrote last are then given up, since they did not suit it.
    void add(const std::shared_ptr<Slot>& slot, const Writer& writer);
    // No slot that a viewer may have mapped is written again. One that has left still shows its last arrays.
    void retire_mapped();
    // Takes out the free slots that are retired or have lain unused, for the caller to destroy. Those that share an
    // allocation go together, and until then they can be used again.
    std::vector<std::shared_ptr<Slot>> take_unwanted(std::uint64_t finished, double now);
    // Whether take_unwanted() may give more at a later time.
    bool has_free_slots() const;
    HeldBytes held_bytes() const;

private:
    struct Entry {
        bool is_free() const { return slot.use_count() == 1; }
        bool is_pinned() const { return slot->place().memory == Slot::Memory::pinned; }

        std::shared_ptr<Slot> slot;
        Writer writer;
        double last_used = 0;
        bool is_retired = false;
    };

    std::vector<Entry> entries_;
};

}  // namespace warpglass::client
