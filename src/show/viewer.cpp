#include "show/viewer.hpp"

#include <atomic>

namespace warpglass::client {
namespace {

// Long curves go a few at a time, so that a late viewer does not double their memory.
constexpr std::size_t most_unsent_packets = 512;

std::atomic<std::uint64_t> last_viewer_id, last_delivery;

}  // namespace

Viewer::Viewer(Connection connection, Role role, const protocol::GpuId& gpu, std::uint64_t last_call)
    : id(++last_viewer_id),
      connection(std::move(connection)),
      role(role),
      gpu(gpu),
      last_heard(protocol::now()),
      awaited_call(last_call) {}

bool Viewer::has_in_sight(const Channel& channel) const {
    const Sent& sent = sent_[channel.index];
    return sent.is_in_sight || sent.channel.lock().get() != &channel;
}

bool Viewer::can_take(const CopiedCall& frame) const {
    return sent_[frame.message.name].frame == frame.message.call ||
           std::ranges::all_of(frame.slots, [&](const std::shared_ptr<Slot>& slot) {
               return !slot || allocations_.contains(slot->allocation_id()) ||
                      (slot->is_on_gpu() && slot->place().context->gpu.id == gpu);
           });
}

void Viewer::send_slot(const Slot& slot) {
    if (allocations_.contains(slot.allocation_id())) return;
    connection.send(protocol::Slot{slot.allocation_id(), slot.allocation_bytes(), slot.is_on_gpu()}, slot.share());
    allocations_.insert(slot.allocation_id());
}

void Viewer::drop_slot(const Slot& slot) {
    if (allocations_.erase(slot.allocation_id()) != 0) connection.send(protocol::DropSlot{slot.allocation_id()});
}

void Viewer::forget_slots() {
    for (const std::uint64_t id : std::exchange(allocations_, {})) connection.send(protocol::DropSlot{id});
    lent_.clear();
    for (Sent& sent : sent_) sent.frame = 0;
}

bool Viewer::has_new_name(std::size_t index, const Channels& channels) const {
    return channels[index] ? sent_[index].channel.lock() != channels[index] : sent_[index].has_name;
}

bool Viewer::has_new_frame(const Channel& channel) const {
    return channel.newest && channel.newest->message.call != sent_[channel.index].frame && can_take(*channel.newest);
}

// A copy that could not be moved to where the viewer can map it is as good as skipped.
protocol::Skipped Viewer::last_missed(const Channel& channel) const {
    const CopiedCall* frame = channel.newest.get();
    if (frame == nullptr || frame->message.call < channel.skipped.call || can_take(*frame)) return channel.skipped;
    return {frame->message.call, frame->message.step, channel.index};
}

bool Viewer::has_room_for_new_frames(const Channels& channels) const {
    std::array<int, protocol::max_names> loans{};
    for (const auto& [loan, frame] : lent_) ++loans[frame->message.name];
    return std::ranges::none_of(channels, [&](const std::shared_ptr<Channel>& channel) {
        return channel && loans[channel->index] >= protocol::max_lent_frames && has_new_frame(*channel);
    });
}

bool Viewer::has_news(const Channels& channels) const {
    for (std::size_t index = 0; index < channels.size(); ++index) {
        if (has_new_name(index, channels)) return true;
        const Channel* channel = channels[index].get();
        const Sent& sent = sent_[index];
        if (channel != nullptr && (has_new_frame(*channel) || last_missed(*channel).call != sent.skipped ||
                                   channel->curve.totals().count != sent.numbers))
            return true;
    }
    return false;
}

bool Viewer::commit(const Channels& channels, std::uint64_t published_call) {
    if (connection.has_unsent() || !has_room_for_new_frames(channels)) return false;
    // Every removal comes first, since a name may have moved to another index.
    for (std::uint32_t index = 0; index < channels.size(); ++index) {
        if (has_new_name(index, channels) && std::exchange(sent_[index], {}).has_name)
            connection.send(protocol::Name{index, {}});
    }
    for (const std::shared_ptr<Channel>& channel : channels) {
        if (!channel) continue;
        if (has_new_name(channel->index, channels)) {
            sent_[channel->index] = {channel, true};
            connection.send(protocol::Name{channel->index, {channel->name}});
        }
        if (connection.unsent_packets() > most_unsent_packets) return false;
        send_curve(*channel);
    }
    for (const std::shared_ptr<Channel>& channel : channels) {
        if (!channel) continue;
        if (has_new_frame(*channel)) send_frame(*channel);
        const protocol::Skipped missed = last_missed(*channel);
        if (std::exchange(sent_[channel->index].skipped, missed.call) != missed.call) connection.send(missed);
    }
    connection.send(protocol::Commit{published_call});
    return true;
}

void Viewer::send_frame(const Channel& channel) {
    const CopiedCall& frame = *channel.newest;
    protocol::Frame message = frame.message;
    for (std::size_t part = 0; part < frame.slots.size(); ++part) {
        if (!frame.slots[part]) continue;
        send_slot(*frame.slots[part]);
        message.parts[part].slot = frame.slots[part]->allocation_id();
        message.parts[part].offset += frame.slots[part]->offset();
    }
    message.loan = ++last_loan_;
    message.note = {frame.appearance->note};
    message.parameters = text_for_viewer(frame.appearance->parameters);
    connection.send(message);
    sent_[channel.index].frame = message.call;
    lent_[message.loan] = channel.newest;
}

void Viewer::queue_kept(const Checks& checks) {
    const bool is_new_find = checks.found() && std::exchange(find_sent_, checks.finds()) != checks.finds();
    if (is_new_find) connection.send(checks.found().value());
    if (is_new_find || !checks.found()) {
        delivery_ = ++last_delivery;
        kept_calls_.clear();
        kept.clear();
    }
    std::ranges::move(checks.take_kept(kept_calls_), std::back_inserter(kept));
}

void Viewer::send_kept(const Channel& channel, const Ring::KeptCall& call) {
    protocol::Kept message{delivery_, {channel.name}, {}};
    protocol::Frame& frame = message.frame;
    std::tie(frame.step, frame.kind, frame.grid) = std::tie(call.entry.step, call.entry.kind, call.entry.grid);
    frame.run = call.entry.run;
    for (std::size_t part = 0; part < protocol::part_count; ++part) {
        protocol::Array& array = frame.parts[part] = call.entry.parts[part];
        if (array.is_given != 0 && std::count(array.shape, array.shape + array.rank, 0) == 0)
            array.slot = call.slot->allocation_id();
    }
    frame.note = {channel.appearance->note};
    frame.parameters = text_for_viewer(channel.appearance->parameters);
    send_slot(*call.slot);
    connection.send(message);
    drop_slot(*call.slot);
}

void Viewer::note_rewind(const Channel& channel, std::int64_t step) {
    Sent& sent = sent_[channel.index];
    if (sent.channel.lock().get() != &channel || sent.numbers <= channel.curve.totals().count) return;
    sent.forget_from = std::min(sent.forget_from, step);
    sent.numbers = channel.curve.totals().count;
}

void Viewer::send_curve(const Channel& channel) {
    Sent& sent = sent_[channel.index];
    if (std::exchange(sent.appearance, channel.curve_appearance) != channel.curve_appearance)
        connection.send(
            protocol::Curve{channel.index, {sent.appearance->note}, text_for_viewer(sent.appearance->parameters)});

    std::span<const protocol::Sample> samples = channel.curve.samples();
    std::size_t first = samples.size();
    std::uint64_t numbers_before = channel.curve.totals().count;
    while (numbers_before > sent.numbers) numbers_before -= samples[--first].count;
    // Where its last number has been thinned out, the viewer gets the whole curve again.
    if (numbers_before != sent.numbers) {
        sent.forget_from = INT64_MIN;
        first = 0;
    }
    for (samples = samples.subspan(first); !samples.empty();) {
        const std::size_t count = std::min(samples.size(), protocol::Samples::capacity);
        protocol::Samples message{
            channel.index, static_cast<std::uint32_t>(count), std::exchange(sent.forget_from, INT64_MAX), {}};
        std::ranges::copy(samples.first(count), message.samples);
        connection.send(message);
        samples = samples.subspan(count);
    }
    sent.numbers = channel.curve.totals().count;
}

void Viewer::send_controls(const Controls& controls, const TileInputs& inputs) {
    if (connection.has_unsent()) return;
    controls_sent_ = controls.send_changes(connection, controls_sent_);
    cameras_sent_ = inputs.send_changes(connection, cameras_sent_);
}

}  // namespace warpglass::client
