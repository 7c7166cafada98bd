#include "show/copy_queue.hpp"

namespace warpglass::client {

CopyQueue::~CopyQueue() {
    const auto destroy = [](const Marker& marker) {
        if (marker.event == nullptr) return;
        try {
            const ContextScope scope(*marker.context);
            marker.context->driver.synchronize_event(marker.event);
            marker.context->driver.destroy_event(marker.event);
        } catch (const std::exception&) {
            // The event has gone with its context.
        }
    };
    for (const Copy& copy : copies_) destroy(copy.marker);
    for (const auto& [context, markers] : free_markers_) std::ranges::for_each(markers, destroy);
}

// It stays among the free ones until its copy has been queued.
CopyQueue::Marker& CopyQueue::next_marker(GpuContext& context) {
    std::vector<Marker>& free = free_markers_[&context];
    if (free.empty()) {
        constexpr std::size_t cell_bytes = size_of(ElementType::complex128), cells_in_block = 4096;
        const Slot& block = *cell_blocks_.emplace_back(
            std::make_unique<Slot>(Slot::Place{Slot::Memory::pinned, &context}, cell_bytes * cells_in_block));
        for (std::size_t i = 0; i < cells_in_block; ++i)
            free.push_back({&context, nullptr, block.host_data() + i * cell_bytes});
    }
    Marker& marker = free.back();
    if (marker.event == nullptr) {
        const ContextScope scope(context);
        context.driver.create_event(&marker.event, cuda::event_disable_timing);
    }
    return marker;
}

void CopyQueue::record(const Source& source, Purpose purpose) {
    const Marker marker = next_marker(*source.context);
    source.context->driver.record_event(marker.event, source.stream);
    copies_.push_back(
        {std::move(purpose), marker, source.stream_id, static_cast<ElementType>(source.plan.packed.element_type)});
    free_markers_[source.context].pop_back();
}

void CopyQueue::copy_array(const Source& source, Slot& slot, Purpose purpose) {
    const ContextScope scope(*source.context);
    next_marker(*source.context);
    try {
        slot.fill(source);
    } catch (const std::runtime_error&) {
        // Part of it may be in the queue, and the slot must not be freed before that has run.
        record(source, std::move(purpose));
        throw;
    }
    record(source, std::move(purpose));
}

void CopyQueue::copy_number(const Source& source, Purpose purpose) {
    const std::optional<ContextScope> scope = source.scope_unless_current();
    source.copy_on_gpu(reinterpret_cast<std::uintptr_t>(next_marker(*source.context).cell));
    record(source, std::move(purpose));
}

void CopyQueue::add_number(double number, Purpose purpose) {
    copies_.push_back({.purpose = std::move(purpose), .number = number});
}

CopyQueue::State CopyQueue::state_of(const Copy& copy) noexcept try {
    if (copy.marker.context == nullptr) return State::finished;
    const ContextScope scope(*copy.marker.context);
    const int code = copy.marker.context->driver.query_event.attempt(copy.marker.event);
    return code == 0 ? State::finished : code == cuda::not_ready ? State::running : State::failed;
} catch (const std::exception&) {
    return State::failed;
}

// Of the first copies, as far as they share a stream. They end in order, so a few queries settle them all.
std::size_t CopyQueue::count_ended() const {
    const Copy& first = copies_.front();
    const auto end = std::ranges::find_if(copies_, [&](const Copy& copy) {
        return copy.stream_id != first.stream_id || copy.marker.context != first.marker.context;
    });
    const auto has_ended = [](const Copy& copy) { return state_of(copy) != State::running; };
    return std::partition_point(copies_.begin(), end, has_ended) - copies_.begin();
}

void CopyQueue::collect(const std::function<void(const Purpose&, std::optional<double>)>& take) {
    while (!copies_.empty()) {
        const std::size_t count = count_ended();
        if (count == 0) return;
        const bool has_failed = state_of(copies_[count - 1]) == State::failed;
        for (std::size_t i = 0; i < count; ++i) {
            const Copy copy = std::move(copies_.front());
            copies_.pop_front();
            const bool is_on_gpu = copy.marker.context != nullptr;
            const double number = is_on_gpu ? load_scalar<double>(copy.type, copy.marker.cell) : copy.number;
            if (is_on_gpu) free_markers_[copy.marker.context].push_back(copy.marker);
            take(copy.purpose, has_failed ? std::nullopt : std::optional(number));
        }
    }
}

bool CopyQueue::is_running(std::uint64_t call) const {
    const auto copy = std::ranges::lower_bound(copies_, call, {}, [](const Copy& each) { return each.purpose.call; });
    return copy != copies_.end() && copy->purpose.call == call && state_of(*copy) == State::running;
}

}  // namespace warpglass::client
