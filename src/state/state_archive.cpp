#include "state/state_archive.hpp"

#include <fmt/format.h>

#include "core/input_error.hpp"

namespace warpglass {

const std::vector<std::byte>& StateArchive::block(const std::string& key) const {
    const auto found = source_->find(prefix_ + key);
    if (found == source_->end()) throw InputError(fmt::format("the saved state lacks '{}'", key));
    return found->second;
}

void StateArchive::exchange(const std::string& key, void* data, std::size_t bytes, const Stream& stream) {
    if (is_loading()) {
        const std::vector<std::byte>& saved = block(key);
        if (saved.size() != bytes) {
            throw InputError(fmt::format("the saved '{}' has {} bytes where {} belong", key, saved.size(), bytes));
        }
        stream.copy(data, saved.data(), bytes);
    } else {
        require_memory(Device(), bytes);
        std::vector<std::byte>& saved = (*destination_)[prefix_ + key];
        saved.resize(bytes);
        stream.copy(saved.data(), data, bytes);
    }
    stream.synchronize();
}

}  // namespace warpglass
