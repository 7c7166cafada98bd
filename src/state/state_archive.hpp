#pragma once

#include <cstring>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/progress.hpp"
#include "warpglass/compute/array.hpp"

namespace warpglass {

// A scene's whole state as named blocks of bytes, laid out alike on both back ends.
using SceneState = std::map<std::string, std::vector<std::byte>>;

// Saves or loads, so that a scene lists its state once for both. Loading throws InputError if a block does not fit.
class StateArchive {
public:
    static StateArchive saving(SceneState& state, Progress& progress = unwatched()) {
        return {&state, &state, progress};
    }
    static StateArchive loading(const SceneState& state, Progress& progress = unwatched()) {
        return {&state, nullptr, progress};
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
        if (is_loading()) values.resize(block(key).size() / sizeof(T));
        exchange(key, values.data(), values.size() * sizeof(T), Stream(Device()));
    }

    void text(const std::string& key, std::string& text) {
        if (is_loading()) text.resize(block(key).size());
        exchange(key, text.data(), text.size(), Stream(Device()));
    }

private:
    StateArchive(const SceneState* source, SceneState* destination, Progress& progress)
        : source_(source), destination_(destination), progress_(&progress) {}

    const std::vector<std::byte>& block(const std::string& key) const;
    void exchange(const std::string& key, void* data, std::size_t bytes, const Stream& stream);

    const SceneState* source_;
    SceneState* destination_;
    Progress* progress_;
    std::string prefix_;
};

}  // namespace warpglass
