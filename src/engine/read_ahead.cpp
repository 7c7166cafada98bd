#include "engine/read_ahead.hpp"

#include <algorithm>

namespace warpglass {

void ReadAhead::aim_at(const Document& shown, int place, bool plays, std::size_t bytes_each) {
    const int length = static_cast<int>(shown.sequence->size());
    const int count =
        plays
            ? static_cast<int>(std::clamp<std::size_t>(max_bytes / std::max<std::size_t>(bytes_each, 1), 1, max_files))
            : 1;
    std::erase_if(jobs_, [&](const auto& job) { return (job.first - place + length) % length >= count; });
    for (int ahead = 0; ahead < std::min(count, length - 1); ++ahead) {
        const int wanted = (place + ahead) % length;
        Job& job = jobs_[wanted];
        if (job.result.valid()) continue;
        job.result =
            std::async(std::launch::async, shown.read_alike, shown.sequence->at(wanted), std::ref(job.progress));
    }
}

std::shared_ptr<Document> ReadAhead::take(int place, bool may_wait) {
    if (!may_wait && jobs_.at(place).result.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
        return nullptr;
    return jobs_.extract(place).mapped().result.get();
}

}  // namespace warpglass
