#include "show/slot_pool.hpp"

#include <set>

namespace warpglass::client {
namespace {

constexpr double unused_seconds = 2;
// Freeing pinned memory stalls the program until the card is idle, so this much is kept for later arrays.
constexpr std::size_t spare_pinned_bytes = std::size_t{1} << 30;

}  // namespace

std::shared_ptr<Slot> SlotPool::reuse(Slot::Place place, std::size_t bytes, const Writer& writer,
                                      std::uint64_t finished) {
    Entry* best = nullptr;
    for (Entry& entry : entries_) {
        if (!entry.is_free() || entry.is_retired || !entry.slot->suits(place, bytes)) continue;
        if (entry.writer.call > finished && entry.writer.stream_id != writer.stream_id) continue;
        // Taking the latest lets the others lie unused, and so be freed.
        if (best == nullptr || entry.last_used > best->last_used) best = &entry;
    }
    if (best == nullptr) return nullptr;
    best->writer = writer;
    best->last_used = protocol::now();
    return best->slot;
}

std::shared_ptr<Slot> SlotPool::suballocate(Slot::Place place, std::size_t bytes) {
    for (const Entry& entry : entries_) {
        if (entry.slot->has_room_after(place, bytes)) return std::make_shared<Slot>(*entry.slot, bytes);
    }
    return nullptr;
}

void SlotPool::add(const std::shared_ptr<Slot>& slot, const Writer& writer) {
    for (Entry& entry : entries_) {
        const bool is_outgrown = entry.writer.name == writer.name && entry.slot->bytes() < slot->bytes();
        entry.is_retired |= entry.is_free() && is_outgrown && !entry.is_pinned();
    }
    entries_.push_back({slot, writer, protocol::now()});
}

void SlotPool::retire_mapped() {
    for (Entry& entry : entries_) entry.is_retired |= !entry.is_pinned();
}

std::vector<std::shared_ptr<Slot>> SlotPool::take_unwanted(std::uint64_t finished, double now) {
    const auto is_wanted = [&](const Entry& entry) {
        const bool is_unused = entry.is_retired || now - entry.last_used > unused_seconds;
        return !entry.is_free() || !is_unused || entry.writer.call > finished;
    };
    std::set<std::uint64_t> wanted_allocations;
    for (Entry& entry : entries_) {
        if (!entry.is_free()) entry.last_used = std::max(entry.last_used, now - unused_seconds / 2);
        if (entry.slot->is_on_gpu() && is_wanted(entry)) wanted_allocations.insert(entry.slot->allocation_id());
    }
    std::vector<std::shared_ptr<Slot>> unwanted;
    std::size_t spare_pinned = 0;
    for (Entry& entry : entries_) {
        if (is_wanted(entry) || wanted_allocations.contains(entry.slot->allocation_id())) continue;
        if (entry.is_pinned() && spare_pinned + entry.slot->bytes() <= spare_pinned_bytes) {
            spare_pinned += entry.slot->bytes();
            entry.last_used = 0;
        } else {
            unwanted.push_back(std::move(entry.slot));
        }
    }
    std::erase_if(entries_, [](const Entry& entry) { return !entry.slot; });
    return unwanted;
}

bool SlotPool::has_free_slots() const {
    return std::ranges::any_of(entries_, [](const Entry& entry) { return entry.is_free() && entry.last_used != 0; });
}

HeldBytes SlotPool::held_bytes() const {
    HeldBytes held;
    for (const Entry& entry : entries_) {
        const Slot& slot = *entry.slot;
        if (slot.offset() == 0) (slot.is_on_gpu() ? held.device : held.host) += slot.allocation_bytes();
    }
    return held;
}

}  // namespace warpglass::client
