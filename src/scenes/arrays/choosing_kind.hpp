// Which layer draws a stored array, and how much of it.
#pragma once

#include <optional>
#include <vector>

#include "store/store.hpp"

namespace warpglass {

// What its group makes of an array.
struct Role {
    bool is_labels = false;
    std::optional<bool> takes_all{};  // of labels: whether they lie over a grid, or follow a slider

    bool operator==(const Role&) const = default;
};

// The settings that bear on it, each as its last text or empty.
struct KindWishes {
    std::string kind, vector, parts;
    bool has_index = false;

    // Later lists outrank earlier ones.
    static KindWishes of(std::initializer_list<const KeysAndValues*> lists);
    bool names_kind() const { return kind_named(kind).has_value(); }
};

// The array is not empty, unless it has a kind.
ArrayKind kind_for(const StoredArray& array, const KindWishes& wishes, const Role& role);
bool takes_all_parts(const StoredArray& array, ArrayKind kind, const KindWishes& wishes, const Role& role);

// What a program that named no kind could well have meant, the usual one first.
std::vector<ArrayKind> likely_kinds(const StoredArray& array);

}  // namespace warpglass
