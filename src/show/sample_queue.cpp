#include "show/sample_queue.hpp"

namespace warpglass::client {

SampleCells::Cell& SampleCells::fill(const Source& source) {
    std::vector<Cell*>& free = free_[source.context];
    if (free.empty()) {
        constexpr std::size_t cell_bytes = size_of(ElementType::complex128), cells_in_block = 4096;
        const Slot& block =
            *blocks_.emplace_back(std::make_unique<Slot>(Slot::Place{source.context}, cell_bytes * cells_in_block));
        for (std::size_t i = 0; i < cells_in_block; ++i)
            free.push_back(&cells_.emplace_back(Cell{source.context, block.host_data() + i * cell_bytes, nullptr}));
    }
    Cell& cell = *free.back();
    const ContextScope scope(*source.context);
    if (!cell.event) cell.event = std::make_unique<CopyEvent>(*source.context);
    source.context->driver.copy_to_host(cell.bytes, reinterpret_cast<std::uintptr_t>(source.plan.source),
                                        source.plan.bytes, source.stream);
    cell.event->record(source.stream);
    free.pop_back();
    return cell;
}

bool SampleCells::is_idle() const {
    std::size_t free_count = 0;
    for (const auto& [context, free] : free_) free_count += free.size();
    return !blocks_.empty() && free_count == cells_.size();
}

void SampleQueue::push(std::uint64_t id, const Source& source, SampleCells& cells) {
    if (ready_.size() + copying_.size() >= capacity)
        throw std::runtime_error("the viewer is " + std::to_string(capacity) + " samples behind");
    const auto type = static_cast<ElementType>(source.plan.packed.element_type);
    if (source.context != nullptr) return copying_.push_back({{id}, &cells.fill(source), type});
    const Sample sample{id, load_scalar<double>(type, source.plan.source)};
    if (copying_.empty()) return ready_.push_back(sample);
    copying_.push_back({sample, nullptr, type});
}

bool SampleQueue::collect(SampleCells& cells) {
    for (; !copying_.empty(); copying_.pop_front()) {
        Copy& copy = copying_.front();
        if (copy.cell != nullptr) {
            const CopyEvent::State state = copy.cell->event->query();
            if (state == CopyEvent::State::running) return true;
            copy.is_dropped |= state == CopyEvent::State::failed;
            copy.sample.value = load_scalar<double>(copy.type, copy.cell->bytes);
            cells.give_back(*copy.cell);
        }
        if (!copy.is_dropped) ready_.push_back(copy.sample);
    }
    return false;
}

void SampleQueue::send(Connection& viewer, std::uint32_t name) {
    while (!ready_.empty() && !viewer.has_unsent()) {
        protocol::Samples message{.name = name, .parameters = parameters_};
        for (; !ready_.empty() && message.count < protocol::Samples::capacity; ready_.pop_front()) {
            last_sent_ = ready_.front();
            message.values[message.count++] = ready_.front().value;
        }
        viewer.send(message);
    }
}

void SampleQueue::drop_unsent() {
    ready_.clear();
    last_sent_.reset();
    for (Copy& copy : copying_) copy.is_dropped = true;
}

void SampleQueue::repeat_last() {
    if (last_sent_ && is_empty()) ready_.push_back(*last_sent_);
}

bool SampleQueue::has_unsent(std::uint64_t last_id) const {
    return (!ready_.empty() && ready_.front().id <= last_id) || first_unfinished().value_or(UINT64_MAX) <= last_id;
}

std::optional<std::uint64_t> SampleQueue::first_unfinished() const {
    return copying_.empty() ? std::nullopt : std::optional(copying_.front().sample.id);
}

}  // namespace warpglass::client
