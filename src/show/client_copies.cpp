// The calls of the program's loop: which of them are copied, and the copies themselves.
#include <charconv>
#include <cmath>

#include "show/client.hpp"
#include "show/plain_text.hpp"

namespace warpglass::client {
namespace {

// What a language binding spends on a call that wants() skips, measured for Python.
constexpr double binding_seconds = 1e-6;
// New host memory is written, and perhaps pinned, at about this rate.
constexpr double new_bytes_per_second = 2e9;
constexpr double slow_call_seconds = 200e-6, slow_bytes_per_second = 0.5e9;

std::string text_of(double number) {
    char digits[32];
    return {digits, std::to_chars(digits, digits + sizeof digits, number).ptr};
}

double host_number(const Source& source) {
    return load_scalar<double>(static_cast<ElementType>(source.plan.packed.element_type), source.plan.source);
}

}  // namespace

std::shared_ptr<Channel> Client::channel_for(std::string_view name, bool is_number) {
    const auto found = channels_by_name_.find(name);
    if (found != channels_by_name_.end() && found->second->is_number == is_number) return found->second;

    require_name(name);
    const bool is_new = found == channels_by_name_.end();
    const std::size_t index = is_new ? std::ranges::find(channels_, nullptr) - channels_.begin() : found->second->index;
    if (index == protocol::max_names) {
        warn(Warning::names,
             "'" + std::string(name) +
                 "' and any further names are not shown, since a program can have 256 at a time: keep a "
                 "name from step to step, or remove it");
        return nullptr;
    }
    const auto channel =
        std::make_shared<Channel>(Channel{std::string(name), static_cast<std::uint32_t>(index), is_number});
    if (!is_new) {
        if (found->second->curve.totals().count > 1)
            warn(Warning::replaced, "'" + channel->name + "' was a curve, and an array has now taken its place");
        passes_.note_removal(found->second->member);
        channel->calls = channel->calls_at_status = found->second->calls;
        channels_by_name_.erase(found);
    }
    channels_.resize(std::max(channels_.size(), index + 1));
    return channels_by_name_[channel->name] = channels_[index] = channel;
}

Channel* Client::curve_named(std::string_view name) const {
    const auto found = channels_by_name_.find(name);
    return found != channels_by_name_.end() && found->second->is_number ? found->second.get() : nullptr;
}

void Client::count_check(const Request& request) {
    const Lock lock = lock_for_loop();
    if (request.call_time > 0) meter_.add({std::max(protocol::now() - request.call_time, 0.0), 0}, false);
}

void Client::step(std::int64_t step) {
    const Lock lock = lock_for_loop();
    if (step_ && step < *step_) ++run_;
    if (std::exchange(step_, step) != step) passes_.note_step();
}

void Client::remove(std::string_view name) {
    const Lock lock(mutex_);
    if (checks_.remove(name)) ++run_;
    const auto found = channels_by_name_.find(name);
    if (found == channels_by_name_.end()) return;
    passes_.note_removal(found->second->member);
    channels_[found->second->index].reset();
    channels_by_name_.erase(found);
    wake_soon(protocol::now());
}

void Client::clear() {
    const Lock lock(mutex_);
    passes_.end();
    checks_.clear();
    ++run_;
    channels_by_name_.clear();
    std::ranges::fill(channels_, nullptr);
    wake_soon(protocol::now());
}

void Client::look_at_lead(double now) {
    if (const std::uint64_t call = meter_.take_picked_copy(now)) meter_.note_lead(copies_.is_running(call));
}

void Client::begin_pass(double now) {
    look_at_lead(now);
    if (const double start = std::exchange(pass_time_, now); start != 0) meter_.frame_effect.note_pass(start, now);
    if (is_seal_due_ && batches_.has_open()) {
        batches_.seal(now, pace_.interval());
        wake();
    }
    // A short pass at the end of an epoch must not set the pace, and neither must one that the system held up.
    if (const double cost = meter_.lost_seconds(std::exchange(meter_.pass, {})); cost > 0 && passes_.is_copied())
        pace_.pass_cost += (cost - pace_.pass_cost) / (pace_.pass_cost == 0 ? 1 : 8);
    const bool has_watcher = is_watched();
    is_seal_due_ = is_pass_for_frame_ = has_watcher && (now >= batches_.seal_time() || (is_paused_ && has_sync_));
    passes_.begin(std::exchange(is_next_pass_due_, false) || is_pass_for_frame_ || pace_.credit(now, has_watcher) > 0);
    refresh_rounds_.note_pass(now);
}

bool Client::is_out_of_sight(const Channel& channel) const {
    const auto draws_it = [&](const Viewer& viewer) { return viewer.is_watching() && viewer.has_in_sight(channel); };
    return is_watched() && std::ranges::none_of(viewers_, draws_it);
}

bool Client::is_to_be_copied(Channel& channel, double now) {
    if (now - last_array_time_ >= Passes::quiet_seconds) passes_.note_pause();
    if (passes_.is_first_of_pass(channel.member)) begin_pass(now);
    passes_.enter(channel.member);
    last_array_time_ = now;
    if (now < channel.next_allocation) return false;
    if (!films_.empty()) return true;
    // A short script and a paused program skip nothing, since any tile may be looked at once they have stopped.
    const bool needs_every_name = pace_.has_starting_allowance() || (is_paused_ && has_sync_);
    if (!needs_every_name && is_out_of_sight(channel) && !refresh_rounds_.is_due(channel.copied_time)) {
        passes_.settle(channel.member);
        return false;
    }
    if (passes_.is_copied()) return true;
    // Such copies may overdraw the credit. Dear ones stop sooner, which leaves room for the cheap.
    return passes_.is_owed_a_copy(channel.member) &&
           pace_.credit(now, is_watched()) > std::min(0.0, 2 * channel.copy_seconds - Pace::allowance);
}

void Client::skip(Channel& channel, std::optional<std::int64_t> step) {
    channel.skipped = {++last_call_, step_of(channel, step), channel.index};
    ++channel.calls;
}

void Client::seal_whole_pass(double now) {
    if (!is_seal_due_ || !passes_.is_whole() || !batches_.has_open()) return;
    is_seal_due_ = false;
    batches_.seal(now, pace_.interval());
    // Sent from here, host arrays are seen even if a debugger stops every thread at the next line.
    if (copies_.is_empty()) hand_over(now);
    wake();
}

warpglass_status Client::wants(std::string_view name) {
    const Lock lock = lock_for_loop();
    if (curve_named(name) != nullptr) return WARPGLASS_OK;  // It depends on what the array holds.
    const std::shared_ptr<Channel> channel = listener_ ? channel_for(name, false) : nullptr;
    if (!channel) return WARPGLASS_SKIPPED;
    if (channel->is_kept) return WARPGLASS_OK;
    const double now = protocol::now();
    channel->is_wanted = is_to_be_copied(*channel, now);
    if (channel->is_wanted) return WARPGLASS_OK;
    skip(*channel);
    seal_whole_pass(now);
    meter_.add({binding_seconds, 0}, false);
    return WARPGLASS_SKIPPED;
}

warpglass_status Client::show(const Request& request) {
    Lock lock = lock_for_loop();
    // A mask that selects no number at one step must not cost the curve.
    if (Channel* curve = is_empty(*request.parts[0]) ? curve_named(request.name) : nullptr) {
        ++curve->calls;
        return WARPGLASS_OK;
    }
    const std::shared_ptr<Channel> channel = listener_ ? channel_for(request.name, request.is_number) : nullptr;
    if (!channel) return WARPGLASS_SKIPPED;
    channel->is_kept = request.keep > 0;
    if (!channel->is_kept) return offer(channel, request, lock);
    const double start = protocol::now();
    const warpglass_status kept = keep(channel, request, lock);
    if (kept == WARPGLASS_CAPTURING) return kept;
    // The program has chosen to pay for that, so it is not counted against the share.
    Request rest = request;
    if (rest.call_time > 0) rest.call_time += protocol::now() - start;
    const warpglass_status offered = offer(channel, rest, lock);
    return kept == WARPGLASS_OK ? kept : offered;
}

// To the viewers, if the share can pay for it.
warpglass_status Client::offer(const std::shared_ptr<Channel>& channel, const Request& request, Lock& lock) {
    const double now = protocol::now();
    // A loop of numbers alone has no passes.
    if (now - pass_time_ > Passes::quiet_seconds && channel->copied_call == meter_.picked_call()) look_at_lead(now);
    const bool is_wanted = request.is_number || std::exchange(channel->is_wanted, false) ||
                           is_to_be_copied(*channel, now) || (request.flags & WARPGLASS_ALWAYS) != 0;
    warpglass_status status = WARPGLASS_SKIPPED;
    meter_.call = {};
    try {
        if (is_wanted && (request.flags & WARPGLASS_SKIP) == 0) status = copy(channel, request, lock);
    } catch (const std::invalid_argument&) {
        throw;
    } catch (const std::exception& error) {
        warn_not_shown(*channel, error);
        channel->next_allocation = now + retry_seconds;
    }
    if (status == WARPGLASS_SKIPPED) skip(*channel, request.step);
    if (!request.is_number) seal_whole_pass(now);
    if (!is_wanted) {
        if (request.call_time > 0) meter_.add({std::max(now - request.call_time, 0.0), 0}, false);
        return status;
    }

    wake_soon(now);
    count_cost(*channel, request, request.call_time > 0 ? std::min(request.call_time, now) : now);
    return status;
}

void Client::count_cost(Channel& channel, const Request& request, double start) {
    const double now = last_copy_time_ = protocol::now();
    const Cost cost{now - start, meter_.call.gpu};
    meter_.add(cost, request.is_number);
    if (cost.gpu > 0) meter_.offer_copy(last_call_, now);
    // The program has chosen to pay for these, and other names must not go without.
    if (request.is_number || (request.flags & WARPGLASS_ALWAYS) != 0) return;
    // A call that a debugger or a compiler has held up must not stop the copies for minutes, so an unusual time counts
    // only if it comes again.
    const double usual = slow_call_seconds + static_cast<double>(meter_.call.bytes) / slow_bytes_per_second;
    const double host = std::min(cost.host, std::max(usual, std::exchange(channel.copy_seconds, cost.host + cost.gpu)));
    const double one_off = std::min(meter_.call.one_off, host);
    pace_.use_starting_allowance(host + cost.gpu);
    if (is_out_of_sight(channel)) {
        // The allowance has paid for the first ones, which must not put off the next round.
        if (!pace_.has_starting_allowance()) refresh_rounds_.spend(host - one_off + cost.gpu);
        return;
    }
    meter_.pass += {host - one_off, cost.gpu};
    // The interval between frames already allows for a pass that one of them needs.
    pace_.spend(is_pass_for_frame_ ? one_off : host + cost.gpu);
}

Client::Sources Client::locate(const Request& request) {
    if (request.is_too_large) throw std::runtime_error("it takes more than 64 GiB: show a slice of it");
    Sources sources;
    for (std::size_t part = 0; part < sources.size(); ++part) {
        if (request.parts[part] == nullptr || is_empty(*request.parts[part])) continue;
        const Source& source = sources[part].emplace(contexts_.locate(request.name, *request.parts[part]));
        if (source.context != nullptr && !gpu_.is_known()) announce(source.context->gpu);
    }
    return sources;
}

warpglass_status Client::copy(const std::shared_ptr<Channel>& channel, const Request& request, Lock& lock) {
    const Sources sources = locate(request);
    if (std::ranges::any_of(sources, [](const auto& source) { return source && source->is_capturing; }))
        return WARPGLASS_CAPTURING;
    std::vector<Source> numbers;
    for (const warpglass_number_parameter& parameter : request.number_parameters) {
        if (numbers.emplace_back(contexts_.locate(request.name, *parameter.value)).is_capturing)
            return WARPGLASS_CAPTURING;
    }

    if (!request.is_number && !is_worth_keeping(*channel, request, sources)) return WARPGLASS_SKIPPED;
    CopyQueue::Purpose purpose = begin_copy(channel, request, numbers);
    request.is_number ? copy_number(*sources[0], std::move(purpose)) : copy_arrays(request, sources, purpose);
    await_if_unordered(sources, request, lock);
    return WARPGLASS_OK;
}

// Nothing else may hold back the next write until the arrays have been read.
void Client::await_if_unordered(const Sources& sources, const Request& request, Lock& lock) {
    for (const std::optional<Source>& source : sources) {
        if (!source || source->context == nullptr) continue;
        if (!source->is_open_to_host && (request.flags & WARPGLASS_AWAIT_COPY) == 0) continue;
        const ContextScope scope(*source->context);
        // Other threads go on meanwhile.
        lock.unlock();
        const int code = source->context->driver.synchronize_stream.attempt(source->stream);
        lock.lock();
        if (code != 0) throw cuda::DriverError("waiting for the GPU", code);
    }
}

// With nobody watching, the first copy of a huge array waits until the program has run long enough to afford it.
bool Client::is_worth_keeping(const Channel& channel, const Request& request, const Sources& sources) const {
    if ((request.flags & WARPGLASS_ALWAYS) != 0 || channel.copied_call != 0 || is_watched() || is_starting())
        return true;
    double seconds = 0;
    for (const auto& source : sources)
        seconds += source ? static_cast<double>(source->plan.bytes) / new_bytes_per_second : 0;
    return seconds <= Pace::allowance + Pace::unwatched_share * (protocol::now() - start_time_);
}

void Client::take_appearance(Channel& channel, const Request& request, bool is_always_new) {
    if (channel.appearance && channel.appearance_hash == request.appearance_hash && !is_always_new) return;
    channel.appearance_hash = request.appearance_hash;
    channel.appearance = std::make_shared<Appearance>();
    for (const auto& [key, value] : request.parameters) channel.appearance->parameters.emplace_back(key, value);
    channel.appearance->note = plain_text(request.note, protocol::max_name_bytes);
    if (!request.note.empty() && !request.totals.is_given())
        warn(Warning::note, "'" + channel.name + "' shows " + channel.appearance->note);
}

CopyQueue::Purpose Client::begin_copy(const std::shared_ptr<Channel>& channel, const Request& request,
                                      std::span<const Source> numbers) {
    take_appearance(*channel, request, !numbers.empty());
    CopyQueue::Purpose purpose{++last_call_, channel, step_of(*channel, request.step), channel->appearance};
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        CopyQueue::Purpose of_parameter = purpose;
        of_parameter.on_end = [this, appearance = purpose.appearance, kinds = request.possible_kinds(),
                               key = std::string(request.number_parameters[index].key)](std::optional<double> number) {
            const std::string value = text_of(number.value_or(NAN)), fault = fault_in_parameter(key, value, kinds);
            fault.empty() ? void(appearance->parameters.emplace_back(key, value)) : warn(Warning::parameter, fault);
        };
        if (numbers[index].context == nullptr) {
            of_parameter.on_end(host_number(numbers[index]));
            continue;
        }
        copies_.copy_number(numbers[index], std::move(of_parameter));
        meter_.call.gpu += gpu_seconds_of(numbers[index], false);
    }
    return purpose;
}

void Client::copy_number(const Source& source, CopyQueue::Purpose purpose) {
    Channel& channel = *purpose.channel;
    channel.copied_call = purpose.call;
    if (source.context != nullptr) {
        copies_.copy_number(source, std::move(purpose));
        meter_.call.gpu += gpu_seconds_of(source, false);
        ++channel.queued_numbers;
    } else if (channel.queued_numbers > 0 || copies_.last_call() == purpose.call) {
        copies_.add_number(host_number(source), std::move(purpose));
        ++channel.queued_numbers;
    } else {
        add_to_curve(purpose, host_number(source));
    }
    ++channel.calls;
}

void Client::add_to_curve(const CopyQueue::Purpose& purpose, double number) {
    Channel& channel = *purpose.channel;
    if (!channel.curve.samples().empty() && purpose.step < channel.curve.samples().back().step) {
        channel.curve.forget_from(purpose.step);
        for (Viewer& viewer : viewers_) viewer.note_rewind(channel, purpose.step);
    }
    channel.curve.add(Curve::sample_of(purpose.step, number));
    channel.curve_appearance = purpose.appearance;
}

void Client::copy_arrays(const Request& request, const Sources& sources, const CopyQueue::Purpose& purpose) {
    Channel& channel = *purpose.channel;
    const auto frame = std::make_shared<CopiedCall>();
    frame->appearance = purpose.appearance;
    protocol::Frame& message = frame->message;
    message.call = purpose.call;
    message.run = run_;
    message.step = purpose.step;
    message.call_time = protocol::now();
    message.name = channel.index;
    message.kind = request.kind;
    message.grid = request.grid;
    message.totals = request.totals;

    // Where the open frame's slots suit, they are written again. Otherwise it stays, in case there is no new memory.
    bool is_open_reused = channel.open != nullptr;
    for (std::size_t part = 0; part < sources.size() && is_open_reused; ++part) {
        const std::optional<Source>& source = sources[part];
        const std::shared_ptr<Slot>& slot = channel.open->slots[part];
        is_open_reused = !source || (slot && slot->suits(place_for(*source), source->plan.bytes));
    }
    if (is_open_reused) channel.open->give_up();
    for (std::size_t part = 0; part < sources.size(); ++part) {
        if (request.parts[part] != nullptr) message.parts[part] = outline_of(*request.parts[part]);
        if (!sources[part]) continue;
        const Source& source = *sources[part];
        const bool is_queued = source.context != nullptr;
        const double start = protocol::now();
        const auto [slot, is_new] = slot_for(place_for(source), source.plan.bytes,
                                             {channel.index, is_queued ? purpose.call : 0, source.stream_id});
        if (is_queued) {
            if (is_new) meter_.call.one_off += protocol::now() - start;
            CopyQueue::Purpose of_array = purpose;
            of_array.on_end = [copied = std::weak_ptr(frame), &channel](std::optional<double> result) {
                const auto failed = result ? nullptr : copied.lock();
                if (!failed) return;
                failed->give_up();
                if (failed->message.call > channel.skipped.call)
                    channel.skipped = {failed->message.call, failed->message.step, channel.index};
            };
            copies_.copy_array(source, *slot, std::move(of_array));
        } else {
            slot->fill(source);
            // The first copy also pays for page faults.
            if (is_new) meter_.call.one_off += protocol::now() - start;
        }
        meter_.call.gpu += gpu_seconds_of(source, slot->is_on_gpu());
        message.parts[part] = source.plan.packed;
        frame->bytes[part] = source.plan.bytes;
        meter_.call.bytes += source.plan.bytes;
        frame->slots[part] = slot;
    }
    batches_.add(purpose.channel, frame);
    // A viewer that comes later waits for the open frame.
    if (viewers_.empty()) channel.newest.reset();
    passes_.settle(channel.member);
    channel.copied_time = message.call_time;
    channel.copied_call = purpose.call;
    channel.copied_step = purpose.step;
    ++channel.calls;
}

Slot::Place Client::place_for(const Source& source) const {
    if (source.context == nullptr) return {is_watched() ? Slot::Memory::shared : Slot::Memory::local};
    const protocol::Gpu& gpu = source.context->gpu;
    const auto is_elsewhere = [&](const Viewer& viewer) { return viewer.is_watching() && viewer.gpu != gpu.id; };
    const bool has_viewer_there = is_watched() ? std::ranges::none_of(viewers_, is_elsewhere)
                                               : is_starting() && gpu.admits_viewer() && gpu.id == gpu_.id;
    return {has_viewer_there ? Slot::Memory::device : Slot::Memory::pinned, source.context};
}

std::pair<std::shared_ptr<Slot>, bool> Client::slot_for(Slot::Place place, std::size_t bytes,
                                                        const SlotPool::Writer& writer) {
    if (std::shared_ptr<Slot> free = slots_.reuse(place, bytes, writer, finished_call())) return {free, false};
    const bool is_on_gpu = place.memory == Slot::Memory::device;
    const double now = protocol::now();
    try {
        std::shared_ptr<Slot> slot = slots_.suballocate(place, bytes);
        if (!slot && (!is_on_gpu || now >= next_device_allocation_)) slot = std::make_shared<Slot>(place, bytes);
        if (slot) {
            adopt(slot, writer);
            return {slot, true};
        }
    } catch (const std::runtime_error&) {
        if (!is_on_gpu) throw;
        next_device_allocation_ = now + retry_seconds;
    }
    return slot_for({Slot::Memory::pinned, place.context}, bytes, writer);
}

}  // namespace warpglass::client
