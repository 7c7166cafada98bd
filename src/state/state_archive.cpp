#include "state/state_archive.hpp"

#include <fmt/format.h>

#include <sstream>

#include "core/input_error.hpp"

namespace warpglass {

const std::vector<std::byte>& StateArchive::block(const std::string& key) const {
    const auto found = source_->find(prefix_ + key);
    if (found == source_->end()) throw InputError(fmt::format("the saved state lacks '{}'", key));
    return found->second;
}

void StateArchive::exchange(const std::string& key, void* data, std::size_t bytes, const Stream& stream) {
    constexpr std::size_t grain = 1 << 20;
    auto* place = static_cast<std::byte*>(data);
    if (is_loading()) {
        const std::vector<std::byte>& saved = block(key);
        if (saved.size() != bytes) {
            throw InputError(fmt::format("the saved '{}' has {} bytes where {} belong", key, saved.size(), bytes));
        }
        in_pieces(*progress_, bytes, grain, [&](std::size_t first, std::size_t end) {
            stream.copy(place + first, &saved[first], end - first);
            stream.synchronize();
        });
    } else {
        if (bytes > grain) require_memory(Device(), bytes);
        std::vector<std::byte>& saved = (*destination_)[prefix_ + key];
        saved.clear();
        saved.reserve(bytes);
        in_pieces(*progress_, bytes, grain, [&](std::size_t first, std::size_t end) {
            saved.resize(end);
            stream.copy(&saved[first], place + first, end - first);
            stream.synchronize();
        });
    }
}

void StateArchive::pairs(const std::string& key, std::vector<std::pair<std::string, std::string>>& list) {
    std::string words;
    for (const auto& [first, second] : list) words += first + '\0' + second + '\0';
    text(key, words);
    if (!is_loading()) return;
    list.clear();
    std::istringstream stream(words);
    for (std::string first, second; getline(stream, first, '\0') && getline(stream, second, '\0');)
        list.emplace_back(first, second);
}

void StateArchive::blocks(const std::string& prefix, SceneState& inner) {
    const std::string start = prefix_ + prefix;
    if (!is_loading()) {
        for (const auto& [name, bytes] : inner) (*destination_)[start + name] = bytes;
        return;
    }
    for (auto block = source_->lower_bound(start); block != source_->end() && block->first.starts_with(start); ++block)
        inner[block->first.substr(start.size())] = block->second;
}

void StateArchive::require(bool holds, const std::string& key, std::string_view fault) const {
    if (is_loading() && !holds) throw InputError(fmt::format("the saved '{}' is damaged: {}", key, fault));
}

}  // namespace warpglass
