#pragma once

#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/in_pieces.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass {

// A scene's whole state as named blocks of bytes, laid out alike on both back ends.
using SceneState = std::map<std::string, std::vector<std::byte>>;
using LentBlocks = std::map<std::string, std::span<const std::byte>>;

// Saves or loads, so that a scene lists its state once for both. Loading throws InputError if a block does not fit.
// The progress is that of the block at hand.
class StateArchive {
public:
    static StateArchive saving(SceneState& state, Progress& progress = unwatched()) {
        return {&state, &state, progress};
    }
    static StateArchive loading(const SceneState& state, Progress& progress = unwatched()) {
        return {&state, nullptr, progress};
    }

    // These two spare a copy of the large blocks. What save() is given then stays where it is, and goes into `lent`.
    static StateArchive lending(SceneState& state, LentBlocks& lent, Progress& progress) {
        StateArchive archive = saving(state, progress);
        archive.lent_ = &lent;
        return archive;
    }
    // And take() empties its block.
    static StateArchive consuming(SceneState& state) {
        StateArchive archive = loading(state);
        archive.consumed_ = &state;
        return archive;
    }

    // The same state, with this before each key.
    StateArchive within(const std::string& prefix) const {
        StateArchive inner = *this;
        inner.prefix_ += prefix;
        return inner;
    }

    bool is_loading() const { return destination_ == nullptr; }
    Progress& progress() const { return *progress_; }

    template <class T>
    void value(const std::string& key, T& value) {
        static_assert(std::is_trivially_copyable_v<T>);
        exchange(key, &value, sizeof value, Stream(Device()));
    }

    // The array must already have its size.
    template <class T>
    void array(const std::string& key, Array<T>& array, const Stream& stream) {
        exchange(key, array.data(), array.bytes(), stream);
    }

    void memory(const std::string& key, std::span<std::byte> on_device, const Stream& stream) {
        exchange(key, on_device.data(), on_device.size(), stream);
    }

    // Takes its size from the archive.
    template <class T>
    void vector(const std::string& key, std::vector<T>& values) {
        static_assert(std::is_trivially_copyable_v<T>);
        if (is_loading()) assign_zeros(values, block(key).size() / sizeof(T), *progress_);
        exchange(key, values.data(), values.size() * sizeof(T), Stream(Device()));
    }

    void text(const std::string& key, std::string& text) {
        if (is_loading()) text.resize(block(key).size());
        exchange(key, text.data(), text.size(), Stream(Device()));
    }

    // Keys and values, each of which ends in a zero.
    void pairs(const std::string& key, std::vector<std::pair<std::string, std::string>>& list);
    // All the blocks whose names start with the prefix.
    void blocks(const std::string& prefix, SceneState& inner);
    // Only while saving, for memory that must not change.
    void save(const std::string& key, std::span<const std::byte> bytes) {
        if (lent_ != nullptr) return void((*lent_)[prefix_ + key] = bytes);
        exchange(key, const_cast<std::byte*>(bytes.data()), bytes.size(), Stream(Device()));
    }
    // Only while loading.
    std::vector<std::byte> take(const std::string& key) {
        const std::vector<std::byte>& bytes = block(key);
        if (consumed_ == nullptr) return bytes;
        return std::move(consumed_->at(prefix_ + key));
    }

    // While loading, throws InputError with the key and the fault unless the condition holds.
    void require(bool holds, const std::string& key, std::string_view fault) const;

    // The same for each T that a block holds, up to a count of them.
    template <class T, class Condition>
    void require_each(const std::string& key, const Condition& holds, std::string_view fault,
                      std::size_t max_count = SIZE_MAX) const {
        if (!is_loading()) return;
        const std::vector<std::byte>& bytes = block(key);
        for_each_index(*progress_, std::min(bytes.size() / sizeof(T), max_count), [&](std::size_t index) {
            T element;
            std::memcpy(static_cast<void*>(&element), &bytes[index * sizeof(T)], sizeof(T));
            if (!holds(element)) require(false, key, fault);
        });
    }

    // A value that is saved only if it is there.
    template <class T>
    void optional(const std::string& key, std::optional<T>& held) {
        if (is_loading()) held = has(key) ? std::optional(T{}) : std::nullopt;
        if (held) value(key, *held);
    }

    bool has(const std::string& key) const { return source_->contains(prefix_ + key); }
    // It is loading, and there is no such block.
    bool lacks(const std::string& key) const { return is_loading() && !has(key); }
    // Throws InputError if there is none.
    const std::vector<std::byte>& block(const std::string& key) const;

private:
    StateArchive(const SceneState* source, SceneState* destination, Progress& progress)
        : source_(source), destination_(destination), progress_(&progress) {}

    void exchange(const std::string& key, void* data, std::size_t bytes, const Stream& stream);

    const SceneState* source_;
    SceneState* destination_;
    LentBlocks* lent_ = nullptr;
    SceneState* consumed_ = nullptr;
    Progress* progress_;
    std::string prefix_;
};

}  // namespace warpglass
