#include "feed/array_store.hpp"

#include <bit>

#include "feed/message_parser.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass {
namespace {

// From the start of its slot to the end of its last element.
std::size_t reach_of(const protocol::Array& array) {
    std::size_t bytes = size_of(static_cast<ElementType>(array.element_type));
    for (std::uint32_t axis = 0; axis < array.rank; ++axis) bytes += array.strides[axis] * (array.shape[axis] - 1);
    return bytes;
}

}  // namespace

void ArrayStore::add(const protocol::Name& name) {
    arrays.emplace_back().name = name.name.view();
    entries_.emplace_back();
}

void ArrayStore::add(const protocol::Slot& slot, const client::Descriptor& memory) {
    slots_.emplace(slot.id, std::make_shared<ImportedSlot>(slot, memory, device_));
}

void ArrayStore::add(const protocol::Frame& frame) {
    std::optional<Lent> lent = Lent{frame, {}};
    for (std::size_t part = 0; part < protocol::part_count; ++part) {
        if (frame.parts[part].slot == 0) continue;
        const auto slot = slots_.find(frame.parts[part].slot);
        if (slot == slots_.end()) return pass_over(lent);
        lent->slots[part] = slot->second;
    }
    Entry& entry = entries_[frame.name];
    pass_over(entry.waiting);
    entry.waiting = std::move(lent);
    entry.samples = {};
    entry.samples_stored = 0;
    entry.dropped_samples = 0;
}

void ArrayStore::add(const protocol::Samples& samples) {
    Entry& entry = entries_[samples.name];
    pass_over(entry.waiting);
    if (entry.samples.size() + samples.count > max_samples) {
        entry.samples.erase(entry.samples.begin(), entry.samples.begin() + max_samples / 2);
        entry.dropped_samples += max_samples / 2;
        entry.samples_stored = 0;
    }
    entry.samples.insert(entry.samples.end(), samples.values, samples.values + samples.count);
    entry.sample_parameters = samples.parameters;
}

// No kernel has seen it.
void ArrayStore::pass_over(std::optional<Lent>& lent) {
    if (lent) releases_.push_back({lent->frame.id, lent->frame.name});
    lent.reset();
}

void ArrayStore::retire(std::optional<Lent>& lent, InUse& old) {
    if (!lent) return;
    old.frames.push_back({lent->frame.id, lent->frame.name});
    old.memory.insert(old.memory.end(), lent->slots.begin(), lent->slots.end());
    lent.reset();
}

ArrayStore::Buffer ArrayStore::allocate(std::size_t bytes) const {
    return {std::make_shared<Memory>(device_, Memory::Kind::device, bytes), bytes};
}

void ArrayStore::show_frame(Entry& entry, FeedArray& array, const Stream& stream, InUse& old) {
    const Lent& next = *entry.waiting;
    // All is allocated before anything is replaced, so that a failure leaves the last array whole.
    std::array<Buffer, protocol::part_count> uploads;
    for (std::size_t part = 0; part < uploads.size(); ++part) {
        if (!next.slots[part] || next.slots[part]->is_on_gpu() || !device_.is_cuda()) continue;
        const std::size_t bytes = reach_of(next.frame.parts[part]);
        const Buffer& last = entry.uploads[part];
        uploads[part] = bytes <= last.bytes && bytes >= last.bytes / 4 ? last : allocate(bytes + bytes / 16);
    }
    const std::array views{&array.array, &array.values, &array.faces};
    for (std::size_t part = 0; part < uploads.size(); ++part) {
        old.memory.push_back(std::exchange(entry.uploads[part], uploads[part]).memory);
        *views[part] = {};
        if (!next.slots[part]) continue;
        const std::byte* data = next.slots[part]->data();
        if (const auto& upload = uploads[part].memory) {
            stream.copy(upload->data(), data, reach_of(next.frame.parts[part]));
            data = upload->data();
        }
        *views[part] = view_of(next.frame.parts[part], data, device_.index());
    }
    array.kind = next.frame.kind;
    array.parameters = parse_parameters(next.frame.parameters);
    array.is_number = false;
    array.dropped_samples = 0;
    if (call_times_.size() < protocol::max_names) call_times_.push_back(next.frame.call_time);
    old.memory.push_back(std::exchange(entry.curve, {}).memory);
    retire(entry.shown, old);
    entry.shown.swap(entry.waiting);
}

void ArrayStore::show_samples(Entry& entry, FeedArray& array, const Stream& stream, InUse& old) {
    const std::size_t count = entry.samples.size();
    if (count * sizeof(double) > entry.curve.bytes) {
        constexpr std::size_t fewest = 1024;
        const Buffer larger = allocate(std::bit_ceil(std::max(count, fewest)) * sizeof(double));
        old.memory.push_back(std::exchange(entry.curve, larger).memory);
        entry.samples_stored = 0;
    }
    // The list may move before the copy has run.
    const auto added = std::make_shared<std::vector<double>>(
        entry.samples.begin() + static_cast<std::ptrdiff_t>(entry.samples_stored), entry.samples.end());
    std::byte* const curve = entry.curve.memory->data();
    stream.copy(curve + entry.samples_stored * sizeof(double), added->data(), added->size() * sizeof(double));
    old.memory.push_back(added);
    entry.samples_stored = count;

    array.array = ArrayView::dense(curve, ElementType::float64, {static_cast<std::int64_t>(count)}, device_.index());
    array.values = array.faces = {};
    array.kind = protocol::Kind::plot;
    array.parameters = parse_parameters(entry.sample_parameters);
    array.is_number = true;
    array.dropped_samples = entry.dropped_samples;
    for (Buffer& upload : entry.uploads) old.memory.push_back(std::exchange(upload, {}).memory);
    retire(entry.shown, old);
}

bool ArrayStore::update(const Stream& stream, std::string& problem) {
    const DeviceScope scope(device_);
    InUse old;
    bool has_changed = false;
    for (std::size_t index = 0; index < arrays.size(); ++index) {
        Entry& entry = entries_[index];
        FeedArray& array = arrays[index];
        if (array.is_frozen || (!entry.waiting && entry.samples_stored == entry.samples.size())) continue;
        try {
            entry.waiting ? show_frame(entry, array, stream, old) : show_samples(entry, array, stream, old);
            ++array.version;
            has_changed = true;
        } catch (const OutOfMemory& error) {
            problem = "'" + array.name + "' is not shown: " + error.what();
            pass_over(entry.waiting);
        }
    }
    if (has_changed) {
        old.event = std::make_unique<Event>(device_);
        old.event->record(stream.handle());
        in_use_.push_back(std::move(old));
    }
    for (; !in_use_.empty() && in_use_.front().event->reached(); in_use_.pop_front())
        releases_.insert(releases_.end(), in_use_.front().frames.begin(), in_use_.front().frames.end());
    return has_changed;
}

}  // namespace warpglass
