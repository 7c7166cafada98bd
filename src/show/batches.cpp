#include "show/batches.hpp"

#include <cmath>
#include <numeric>

namespace warpglass::client {

void Batches::add(const std::shared_ptr<Channel>& channel, std::shared_ptr<CopiedCall> frame) {
    if (open_.empty()) first_open_call_ = frame->message.call;
    if (!channel->open) {
        // Unwatched, no batch is sealed, and names that come and go would pile up.
        if (open_.size() >= protocol::max_names)
            std::erase_if(open_, [](const std::weak_ptr<Channel>& member) { return member.expired(); });
        open_.push_back(channel);
    }
    channel->open = std::move(frame);
}

double Batches::seal_time() const {
    return sealed_.size() < most_sealed_ ? next_seal_ : INFINITY;
}

void Batches::seal(double now, double interval) {
    if (open_.empty()) return;
    Batch& batch = sealed_.emplace_back(Batch{{}, first_open_call_, first_open_call_, now});
    std::size_t bytes = 1;
    for (const std::weak_ptr<Channel>& member : std::exchange(open_, {})) {
        const std::shared_ptr<Channel> channel = member.lock();
        if (!channel) continue;
        bytes = std::accumulate(channel->open->bytes.begin(), channel->open->bytes.end(), bytes);
        batch.last_call = std::max(batch.last_call, channel->open->message.call);
        batch.frames.emplace_back(channel, std::move(channel->open));
    }
    // A program that runs far ahead of its GPU has many batches in the queue, and they are spread evenly along it.
    constexpr std::size_t bytes_in_queue = std::size_t{512} << 20;
    most_sealed_ = std::clamp<std::size_t>(bytes_in_queue / bytes, 2, 16);
    const double spacing = std::max(interval, delay_ / static_cast<double>(most_sealed_));
    next_seal_ = std::clamp(next_seal_ + spacing, now + spacing / 4, now + spacing);
}

bool Batches::publish(std::uint64_t finished_call, double now) {
    bool has_published = false;
    for (; !sealed_.empty() && sealed_.front().last_call <= finished_call; sealed_.pop_front()) {
        for (auto& [member, frame] : sealed_.front().frames) {
            const std::shared_ptr<Channel> channel = member.lock();
            if (channel && !frame->has_failed) channel->newest = std::move(frame);
        }
        delay_ = now - sealed_.front().seal_time;
        has_published = true;
    }
    return has_published;
}

std::uint64_t Batches::published(std::uint64_t finished_call) const {
    if (!sealed_.empty()) return std::min(finished_call, sealed_.front().first_call - 1);
    return open_.empty() ? finished_call : std::min(finished_call, first_open_call_ - 1);
}

}  // namespace warpglass::client
