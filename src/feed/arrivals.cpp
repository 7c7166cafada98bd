#include "feed/arrivals.hpp"

#include <bit>

#include "feed/message_parser.hpp"
#include "warpglass/compute/error.hpp"

namespace warpglass {
namespace {

// From the start of its slot to the end of its last element.
std::size_t reach_of(const protocol::Array& array) {
    std::size_t bytes = array.offset + size_of(static_cast<ElementType>(array.element_type));
    for (int axis = 0; axis < array.rank; ++axis)
        bytes += std::max<std::int64_t>(array.strides[axis], 0) * (array.shape[axis] - 1);
    return bytes;
}

// The parts lie at these places, which are null for the empty ones.
StoredArray array_of(std::string name, const protocol::Frame& frame,
                     const std::array<const std::byte*, protocol::part_count>& data,
                     const std::array<int, protocol::part_count>& devices) {
    StoredArray array{.name = std::move(name),
                      .version = StoredArray::new_version(),
                      .kind = kind_named(protocol::kind_names.at(static_cast<std::size_t>(frame.kind))),
                      .facts = {.origin = frame.grid.origin, .spacing = frame.grid.spacing},
                      .whole = frame.totals.is_given() ? std::optional(frame.totals) : std::nullopt,
                      .parameters = parse_parameters(frame.parameters),
                      .note = std::string(frame.note.view()),
                      .run = frame.run,
                      .step = frame.step};
    const std::array views{&array.array, &array.values,
                           frame.kind == protocol::Kind::mesh ? &array.faces : &array.extra};
    for (std::size_t part = 0; part < views.size(); ++part) {
        if (frame.parts[part].is_given != 0) *views[part] = view_of(frame.parts[part], data[part], devices[part]);
    }
    return array;
}

}  // namespace

void Arrivals::add(const protocol::Name& name) {
    is_whole_ = false;
    const std::string removed = std::exchange(names_.at(name.index), name.name.view()), added = names_.at(name.index);
    if (!removed.empty()) {
        Entry& entry = entries_.at(removed);
        pass_over(entry.next.frame);
        entry.next = {};
        entry.is_removed = entry.is_outdated = true;
        // Names that come and go during a pause must not pile up.
        const auto is_unseen = [&](const StoredArray& array) { return array.name == removed && !array.has_arrived(); };
        if (std::erase_if(arrays_, is_unseen) > 0) entries_.erase(removed);
    }
    if (added.empty()) return;
    if (!entries_.contains(added)) arrays_.push_back({added});
    entries_[added].is_removed = false;
}

void Arrivals::add(const protocol::Slot& slot, const client::Descriptor& memory) {
    slots_.emplace(slot.id, std::make_shared<ImportedSlot>(slot, memory, device_));
}

Arrivals::Pending& Arrivals::pending_of(std::uint64_t index) {
    is_whole_ = false;
    return entries_.at(names_.at(index)).next;
}

void Arrivals::add(const protocol::Frame& frame) {
    Pending& next = pending_of(frame.name);
    std::optional<Loan> loan = Loan{frame, {}};
    for (std::size_t part = 0; part < protocol::part_count; ++part) {
        if (frame.parts[part].slot == 0) continue;
        const auto slot = slots_.find(frame.parts[part].slot);
        if (slot == slots_.end()) return pass_over(loan);
        loan->slots[part] = slot->second;
    }
    pass_over(next.frame);
    next.frame = std::move(loan);
}

void Arrivals::add(const protocol::Kept& kept) try {
    std::array<const std::byte*, protocol::part_count> data{};
    for (std::size_t part = 0; part < data.size(); ++part) {
        if (kept.frame.parts[part].slot == 0) continue;
        const auto slot = slots_.find(kept.frame.parts[part].slot);
        if (slot == slots_.end() || slot->second->is_on_gpu()) return;
        data[part] = slot->second->data();
    }
    const StoredArray lent = array_of(std::string(kept.name.view()), kept.frame, data, {-1, -1, -1});
    history_.add_from_ring(copy_to_host(lent, Stream(Device()), unwatched()), kept.delivery);
} catch (const OutOfMemory&) {  // That step is then missing, as one that was thinned out is.
}

void Arrivals::add(const protocol::Found& found) {
    history_.set_bad_value({std::string(found.name.view()),
                            std::string(found.within.view()),
                            found.step,
                            {found.index.begin(), found.index.begin() + found.rank}});
}

void Arrivals::record(Store arrays) {
    // Large arrays that come faster than the bus takes them must not slow the live picture.
    constexpr std::size_t most_waiting_bytes = std::size_t{64} << 20;
    if (copier_.waiting_bytes() > most_waiting_bytes)
        std::erase_if(arrays, [](const StoredArray& array) { return array.has_arrived(); });
    std::size_t bytes = 0;
    std::erase_if(arrays, [&](const StoredArray& array) {
        const bool fits = history_.has_room_for(bytes + array.bytes());
        bytes += fits ? array.bytes() : 0;
        return !fits;
    });
    if (!arrays.empty()) copier_.add(std::move(arrays), device_);
}

void Arrivals::collect_history() {
    for (Store& arrays : copier_.take()) history_.add(std::move(arrays));
}

void Arrivals::finish_history() {
    copier_.wait();
    collect_history();
}

void Arrivals::add(const protocol::Samples& samples) {
    Pending& next = pending_of(samples.name);
    next.curve.forget_from(samples.forget_from);
    for (const protocol::Sample& sample : std::span(samples.samples, samples.count)) {
        // The kernels search the steps, so their order must hold whatever was sent.
        next.curve.forget_from(sample.step + 1);
        next.curve.add(sample);
    }
    next.has_new_samples = true;
}

void Arrivals::add(const protocol::Curve& curve) {
    Pending& next = pending_of(curve.name);
    next.appearance = curve;
    next.has_new_samples = !next.curve.samples().empty();
}

void Arrivals::add(const protocol::Skipped& skipped) {
    pending_of(skipped.name).skipped = skipped;
}

void Arrivals::add(const protocol::Commit& /*commit*/) {
    is_whole_ = true;
    note_later_steps();
}

void Arrivals::end() {
    slots_.clear();
    add(protocol::Commit{});
}

// No kernel has seen it.
void Arrivals::pass_over(std::optional<Loan>& loan) {
    if (loan) releases_.push_back({loan->frame.loan});
    loan.reset();
}

void Arrivals::note_later_steps() {
    for (StoredArray& array : arrays_) {
        const Entry& entry = entries_.at(array.name);
        const Pending& next = entry.next;
        const std::optional<Loan>& newest = next.frame ? next.frame : entry.shown.frame;
        array.later_step.reset();
        if (next.has_new_samples) {
            array.later_step = next.curve.samples().back().step;
        } else if (newest && next.skipped.call > newest->frame.call) {
            array.later_step = next.skipped.step;
        } else if (next.frame && !(entry.shown.frame && entry.shown.frame->frame.call == next.frame->frame.call)) {
            array.later_step = next.frame->frame.step;
        }
    }
}

void Arrivals::set_frozen(const std::string& name, bool is_frozen) {
    if (const auto entry = entries_.find(name); entry != entries_.end()) entry->second.is_frozen = is_frozen;
}

void Arrivals::retire(Contents& contents, InUse& old) {
    if (contents.frame) {
        old.frames.push_back({contents.frame->frame.loan});
        old.memory.insert(old.memory.end(), contents.frame->slots.begin(), contents.frame->slots.end());
    }
    for (const Buffer& buffer : contents.buffers) old.memory.push_back(buffer.memory);
    contents = {};
}

Arrivals::Buffer Arrivals::allocate(std::size_t bytes) const {
    return {std::make_shared<Memory>(device_, Memory::Kind::device, bytes), bytes};
}

void Arrivals::show_frame(Entry& entry, StoredArray& array, const Stream& stream, InUse& old) {
    const auto& [frame, slots] = entry.next.frame.value();
    // All is allocated before anything is replaced, so that a failure leaves the last array whole.
    std::array<Buffer, protocol::part_count> uploads;
    for (std::size_t part = 0; part < uploads.size(); ++part) {
        if (!slots[part] || slots[part]->is_on_gpu() || !device_.is_cuda()) continue;
        const std::size_t bytes = reach_of(frame.parts[part]);
        const Buffer& last = entry.shown.buffers[part];
        uploads[part] = bytes <= last.bytes && bytes >= last.bytes / 4 ? last : allocate(bytes + bytes / 16);
    }
    std::array<const std::byte*, protocol::part_count> data{};
    std::array<int, protocol::part_count> devices{};
    for (std::size_t part = 0; part < data.size(); ++part) {
        data[part] = slots[part] ? slots[part]->data() : nullptr;
        devices[part] = slots[part] && slots[part]->is_on_gpu() ? device_.index() : -1;
    }
    // A frame comes again after a stall, or for another device.
    if (std::exchange(entry.recorded_call, frame.call) != frame.call)
        unrecorded_.push_back(array_of(array.name, frame, data, devices));
    for (std::size_t part = 0; part < data.size(); ++part) {
        if (const auto& upload = uploads[part].memory) {
            stream.copy(upload->data(), data[part], reach_of(frame.parts[part]));
            data[part] = upload->data();
        }
    }
    devices.fill(device_.index());
    array = array_of(array.name, frame, data, devices);
    if (call_times_.size() < protocol::max_names) call_times_.push_back(frame.call_time);
    retire(entry.shown, old);
    entry.shown.buffers = uploads;
    entry.shown.frame.swap(entry.next.frame);
}

// One buffer holds the steps in its first half, and the samples in its second.
void Arrivals::show_samples(Entry& entry, StoredArray& array, const Stream& stream, InUse& old) {
    const client::Curve& curve = entry.next.curve;
    Contents& shown = entry.shown;
    const std::size_t count = curve.samples().size(), row_bytes = 2 * sizeof(double);
    if (entry.is_outdated || shown.frame || count * row_bytes > shown.buffers[0].bytes) {
        constexpr std::size_t fewest = 1024;
        const Buffer larger = allocate(std::bit_ceil(std::max(count, fewest)) * row_bytes);
        retire(shown, old);
        shown.buffers[0] = larger;
    }
    if (std::exchange(shown.curve_revision, curve.revision()) != curve.revision()) shown.steps.clear();

    const std::size_t stored = shown.steps.size(), added = count - stored;
    // This outlives the copies, which may run later.
    const auto columns = std::make_shared<std::vector<double>>(2 * added);
    for (std::size_t row = 0; row < added; ++row) {
        const protocol::Sample& sample = curve.samples()[stored + row];
        (*columns)[row] = shown.steps.emplace_back(static_cast<double>(sample.step));
        (*columns)[added + row] = sample.value;
    }
    auto* const steps = reinterpret_cast<double*>(shown.buffers[0].memory->data());
    double* const samples = steps + shown.buffers[0].bytes / row_bytes;
    if (added > 0) {
        stream.copy(steps + stored, columns->data(), added * sizeof(double));
        stream.copy(samples + stored, columns->data() + added, added * sizeof(double));
    }
    old.memory.push_back(columns);

    const auto& [numbers, not_finite, sum] = curve.totals();
    array = {.name = array.name,
             .version = StoredArray::new_version(),
             .kind = ArrayKind::plot,
             .array = ArrayView::dense(samples, ElementType::float64, {std::ssize(shown.steps)}, device_.index()),
             .series = Series{shown.steps, steps, static_cast<std::int64_t>(numbers),
                              static_cast<std::int64_t>(not_finite), sum},
             .parameters = parse_parameters(entry.next.appearance.parameters),
             .note = std::string(entry.next.appearance.note.view()),
             .step = curve.samples().back().step};
    entry.next.has_new_samples = false;
}

bool Arrivals::update_array(StoredArray& array, const Stream& stream, InUse& old) {
    Entry& entry = entries_.at(array.name);
    if (entry.is_frozen && array.has_arrived()) return false;
    if (entry.next.frame) {
        show_frame(entry, array, stream, old);
    } else if (entry.next.has_new_samples) {
        show_samples(entry, array, stream, old);
    } else if (entry.is_outdated) {
        retire(entry.shown, old);
        unrecorded_.push_back(array = {array.name});
    } else {
        return false;
    }
    entry.is_outdated = false;
    return true;
}

bool Arrivals::update(const Stream& stream, std::string& problem) {
    const DeviceScope scope(device_);
    InUse old;
    bool has_changed = false;
    for (StoredArray& array : arrays_) {
        try {
            has_changed |= update_array(array, stream, old);
        } catch (const OutOfMemory& error) {
            problem = "'" + array.name + "' is not shown: " + error.what();
            Pending& next = entries_.at(array.name).next;
            if (next.frame && next.frame->frame.call > next.skipped.call)
                next.skipped = {next.frame->frame.call, next.frame->frame.step};
            pass_over(next.frame);
        }
    }
    if (!has_changed) return false;
    old.host_copy = copier_.added();
    record(std::exchange(unrecorded_, {}));
    std::erase_if(arrays_, [&](const StoredArray& array) {
        return entries_.at(array.name).is_removed && !array.has_arrived() && entries_.erase(array.name) > 0;
    });
    note_later_steps();
    old.event = std::make_unique<Event>(device_);
    old.event->record(stream.handle());
    in_use_.push_back(std::move(old));
    return true;
}

void Arrivals::move_to(const Stream& stream, std::string& problem) {
    finish_history();
    InUse old;
    // The program lends again what lay on the old device.
    const auto is_on_gpu = [](const std::shared_ptr<ImportedSlot>& slot) { return slot && slot->is_on_gpu(); };
    std::erase_if(slots_, [&](const auto& slot) { return is_on_gpu(slot.second); });
    for (StoredArray& array : arrays_) {
        Entry& entry = entries_.at(array.name);
        Pending& next = entry.next;
        if (!next.frame && !entry.is_outdated) next.frame.swap(entry.shown.frame);
        if (next.frame && std::ranges::any_of(next.frame->slots, is_on_gpu)) pass_over(next.frame);
        next.has_new_samples = !next.curve.samples().empty();
        retire(entry.shown, old);
        array = {array.name};
    }
    releases_.insert(releases_.end(), old.frames.begin(), old.frames.end());
    device_ = stream.device();
    update(stream, problem);
}

std::vector<protocol::Release> Arrivals::take_releases() {
    for (; !in_use_.empty() && in_use_.front().event->reached() && in_use_.front().host_copy <= copier_.finished();
         in_use_.pop_front())
        releases_.insert(releases_.end(), in_use_.front().frames.begin(), in_use_.front().frames.end());
    return std::exchange(releases_, {});
}

}  // namespace warpglass
