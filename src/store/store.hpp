// Named arrays, wherever they come from. Sources fill a store, and the scene of arrays draws it.
#pragma once

#include <algorithm>
#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/array_facts.hpp"
#include "core/array_kind.hpp"
#include "core/series.hpp"
#include "show/protocol.hpp"

namespace warpglass {

using KeysAndValues = std::vector<std::pair<std::string, std::string>>;

// The newest contents of one name. Copies of it share their memory.
struct StoredArray {
    // No two contents have the same one.
    static std::uint64_t new_version() {
        static std::atomic<std::uint64_t> last = 0;
        return ++last;
    }

    bool has_arrived() const { return version != 0; }
    // It has no elements, or no faces or segments. Its ArrayViews then give only their types and shapes.
    bool is_empty() const {
        return !array || (kind == ArrayKind::mesh && !faces) || (kind == ArrayKind::lines && extra.rank > 0 && !extra);
    }

    std::size_t bytes() const { return array.bytes() + values.bytes() + faces.bytes() + extra.bytes(); }

    // Takes over host memory, and returns where it now lies.
    template <class T>
    const T& keep(T contents) {
        const auto kept = std::make_shared<const T>(std::move(contents));
        memory.push_back(kept);
        return *kept;
    }

    std::string name;
    // When it changes, the earlier ArrayViews must not be given to another kernel.
    std::uint64_t version = 0;
    // As the source asks. Without one, the shape decides.
    std::optional<ArrayKind> kind{};
    // In the source's shape and not yet laid out. They lie on the viewer's device with any strides, or densely on the
    // host. Only geometry has `values`, and only meshes have `faces`. `extra` is for its own kind alone: the segments
    // of lines, the vectors of points, or the texts of boxes.
    ArrayView array{}, values{}, faces{}, extra{};
    std::span<const std::uint32_t> labels{};  // a mask for a picture, on the host; optional
    // Set if the source gave numbers, one at a time. Then `array` is their samples, as float64.
    std::optional<Series> series{};
    // What it owns of all those. A running program only lends its arrays, until their version changes.
    std::vector<std::shared_ptr<const void>> memory{};
    ArrayFacts facts{};
    std::optional<protocol::Totals> whole{};  // of the array that it was reduced or rounded from

    // Settings that suit it, which all others outrank.
    KeysAndValues defaults{};
    // Those of the program's call, in its order.
    KeysAndValues parameters{};
    std::string title{};  // in place of the name
    std::string note{};
    std::int64_t run = 0;  // as in protocol::Frame
    std::int64_t step = 0;
    // Of a later call than the one that is shown. It changes without the version.
    std::optional<std::int64_t> later_step{};
    bool is_from_file = false;
};

// In the order of their first use.
using Store = std::vector<StoredArray>;

// Null if there is none.
inline const StoredArray* find_array(const Store& store, std::string_view name) {
    const auto found = std::ranges::find(store, name, &StoredArray::name);
    return found == store.end() ? nullptr : &*found;
}

inline constexpr std::size_t max_stored_arrays = 256;

}  // namespace warpglass
