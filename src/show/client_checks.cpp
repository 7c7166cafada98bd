// What the client does for `keep` and for a watched model: the checks, their find, and its way to a viewer or a file.
#include <unistd.h>

#include <filesystem>

#include "show/client.hpp"
#include "show/picture_request.hpp"
#include "show/plain_text.hpp"

namespace warpglass::client {
namespace {

// In the working folder. The process id keeps the ranks of one job apart.
std::string new_file_for(const std::string& program, std::int64_t step) {
    std::string stem = std::filesystem::path(program).stem().string();
    std::ranges::replace_if(
        stem, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; }, '-');
    stem = "warpglass-" + stem + "-" + std::to_string(getpid()) + "-step-" + std::to_string(step);
    std::string path = stem + ".wgs";
    std::error_code ignored;
    for (int copy = 2; std::filesystem::exists(path, ignored); ++copy)
        path = stem + "-" + std::to_string(copy) + ".wgs";
    return path;
}

}  // namespace

warpglass_status Client::keep(const std::shared_ptr<Channel>& channel, const Request& request, Lock& lock) try {
    if ((request.flags & WARPGLASS_SKIP) != 0 || is_empty(*request.parts[0])) return WARPGLASS_SKIPPED;
    const Sources sources = locate(request);
    const Source& main = sources[0].value();
    for (const std::optional<Source>& source : sources) {
        if (source && (source->context != main.context || (main.context != nullptr && source->stream != main.stream)))
            throw std::invalid_argument("cannot keep '" + channel->name +
                                        "': its arrays must be on one device and one stream");
    }
    // Work on the legacy stream would spoil the capture.
    if (main.is_capturing && reinterpret_cast<std::uintptr_t>(main.stream) <= 1) return WARPGLASS_CAPTURING;
    const std::int64_t step = step_of(*channel, request.step);
    if (checks_.found() && checks_.found()->step != step && !main.is_capturing) return WARPGLASS_SKIPPED;
    if (!main.is_capturing && protocol::now() < channel->next_ring) return WARPGLASS_SKIPPED;

    const std::shared_ptr<Ring> ring = checks_.ring_for(channel, request, main.context, main.is_capturing);
    if (!ring) return main.is_capturing ? WARPGLASS_CAPTURING : WARPGLASS_SKIPPED;
    take_appearance(*channel, request, false);
    const bool counts_on = main.is_capturing || !(request.step || step_);
    if (main.context == nullptr) {
        ring->keep(request, run_, step, counts_on, nullptr);
        checks_.poll();
        return WARPGLASS_OK;
    }
    {
        const ContextScope scope(*main.context);
        const auto hold_ring = [&] {
            if (!main.is_capturing)
                copies_.record(main, {.call = ++last_call_, .channel = channel, .on_end = [ring](auto) {}});
        };
        try {
            ring->keep(request, run_, step, counts_on, main.stream);
        } catch (const std::runtime_error&) {
            hold_ring();  // Part of it may be in the queue.
            throw;
        }
        hold_ring();
    }
    wake_soon(protocol::now());
    if (main.is_capturing) return WARPGLASS_CAPTURING;
    await_if_unordered(sources, request, lock);
    return WARPGLASS_OK;
} catch (const std::runtime_error& error) {
    channel->next_ring = protocol::now() + retry_seconds;
    warn(Warning::check, "'" + channel->name + "' is not kept or checked, and the program goes on: " + error.what());
    return WARPGLASS_SKIPPED;
}

void Client::measure(std::span<const kernels::Tensor> tensors, bool is_on_gpu, cuda::Handle stream, bool counts_bins) {
    if (!is_on_gpu) {
        for (const kernels::Tensor& tensor : tensors) {
            kernels::Share share;
            share.add(tensor, 0, 1, counts_bins ? tensor.figures->bins : nullptr);
            share.hand_in(tensor, true);
        }
        return;
    }
    const Lock lock = lock_for_loop();
    for (std::size_t count = 0; !tensors.empty(); tensors = tensors.subspan(count)) {
        const Source source = contexts_.locate("the model", {tensors.front().figures, WARPGLASS_UINT8, 0, nullptr,
                                                             nullptr, stream, WARPGLASS_CUDA_MEMORY});
        if (source.is_capturing) return;
        const std::optional<ContextScope> scope = source.scope_unless_current();
        kernels::Measure batch{.counts_bins = counts_bins};
        count = std::min(tensors.size(), kernels::Measure::capacity);
        std::ranges::copy(tensors.first(count), batch.tensors);
        source.context->kernels().launch(batch, count, stream);
    }
}

void Client::report(const protocol::Found& found) {
    const Lock lock(mutex_);
    // A ring's find of the same step is nearer to the cause, as when a batch held the NaN.
    checks_.poll();
    checks_.report(found);
    wake();
}

// A graph's replays leave no event, so only the whole context can be waited for.
void Client::await_checks(Lock& lock) {
    const std::vector<GpuContext*> contexts = checks_.is_empty() ? std::vector<GpuContext*>() : checks_.contexts();
    lock.unlock();
    for (const GpuContext* context : contexts) try {
            const ContextScope scope(*context);
            context->driver.synchronize_context.attempt();
        } catch (const cuda::DriverError&) {  // That context has gone.
        }
    lock.lock();
    checks_.poll();
}

std::optional<protocol::Found> Client::first_not_finite(bool waits) {
    Lock lock = lock_for_loop();
    waits ? await_checks(lock) : checks_.poll();
    return checks_.found();
}

// One call at a time for each viewer, so that the others are served in between.
void Client::send_kept(Lock& lock) {
    for (Viewer& viewer : viewers_) {
        if (viewer.is_watching() && checks_.found()) viewer.queue_kept(checks_);
        if (viewer.is_stalled || viewer.kept.empty() || viewer.connection.has_unsent()) continue;
        const Checks::Kept next = viewer.kept.front();
        try {
            lock.unlock();
            const std::optional<Ring::KeptCall> call = next.ring->read(next.call);
            lock.lock();
            if (const std::shared_ptr<Channel> channel = next.channel.lock(); channel && call)
                viewer.send_kept(*channel, *call);
        } catch (const std::runtime_error& error) {
            if (!lock) lock.lock();
            warn(Warning::check, std::string("a kept step cannot be handed to the viewer: ") + error.what());
        }
        // Another thread may have begun a new delivery meanwhile.
        if (!viewer.kept.empty() && viewer.kept.front().ring == next.ring && viewer.kept.front().call == next.call)
            viewer.kept.pop_front();
    }
}

std::string Client::save_run(const protocol::Screenshot& request, Lock& lock) {
    await_checks(lock);
    const std::uint64_t find = checks_.finds();
    std::string failure = ask_for_picture(request, lock);
    if (failure.empty()) saved_find_ = find;
    return failure;
}

std::string Client::save(const std::string& path) {
    const protocol::Screenshot request = save_request(path);
    Lock lock(mutex_);
    return save_run(request, lock);
}

void Client::save_unseen_find(Lock& lock) {
    const Viewer* main = viewer_in(Viewer::Role::main);
    if (!checks_.found() || saved_find_ == checks_.finds() || (main != nullptr && main->is_watching())) return;
    const std::string name = new_file_for(name_, checks_.found().value().step);
    try {
        const protocol::Screenshot request = save_request(name);
        if (const std::string failure = save_run(request, lock); !failure.empty()) throw std::runtime_error(failure);
        print_line("the steps up to it are saved; open them with: warpglass " + std::string(request.path.view()));
    } catch (const std::exception& error) {
        print_line(std::string("the steps up to the bad value could not be saved: ") + error.what());
    }
}

}  // namespace warpglass::client
