#include "engine/read_ahead.hpp"

#include <algorithm>

namespace warpglass {

void ReadAhead::aim_at(const Document& shown, int place, bool plays, std::size_t bytes_each) {
    const int length = shown.length;
    const int count =
        plays
            ? static_cast<int>(std::clamp<std::size_t>(max_bytes / std::max<std::size_t>(bytes_each, 1), 1, max_files))
            : 1;
    std::erase_if(reads_, [&](const auto& read) { return (read.first - place + length) % length >= count; });
    for (int ahead = 0; ahead < std::min(count, length - 1); ++ahead) {
        const int wanted = (place + ahead) % length;
        reads_.try_emplace(wanted, std::bind_front(shown.read_again, wanted, std::filesystem::path()));
    }
}

std::shared_ptr<Document> ReadAhead::take(int place, bool may_wait) {
    if (!may_wait && !reads_.at(place).is_done()) return nullptr;
    return reads_.extract(place).mapped().take();
}

}  // namespace warpglass
