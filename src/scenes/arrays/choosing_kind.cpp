#include "scenes/arrays/choosing_kind.hpp"

#include <algorithm>

#include "core/input_error.hpp"
#include "core/text.hpp"

namespace warpglass {
namespace {

bool holds_vectors(const ArrayView& array) try {
    return lay_out(array, ArrayKind::vectors).array.rank > 0;
} catch (const InputError&) {
    return false;
}

}  // namespace

KindWishes KindWishes::of(std::initializer_list<const KeysAndValues*> lists) {
    KindWishes wishes;
    for (const KeysAndValues* list : lists) {
        for (const auto& [key, text] : *list) {
            if (key == "kind") wishes.kind = lower_case(text);
            if (key == "vector") wishes.vector = lower_case(text);
            if (key == "parts") wishes.parts = lower_case(text);
            wishes.has_index |= key == "index0";
        }
    }
    return wishes;
}

ArrayKind kind_for(const StoredArray& array, const KindWishes& wishes, const Role& role) {
    if (role.is_labels) return ArrayKind::labels;
    std::optional<ArrayKind> kind = wishes.names_kind() ? kind_named(wishes.kind) : array.kind;
    const bool is_open = !kind || kind == ArrayKind::image || kind == ArrayKind::volume || kind == ArrayKind::vectors;
    if (is_open && (wishes.vector == "arrows" || wishes.vector == "streamlines")) {
        // One setting may be for many files, of which only some hold vectors.
        if (!array.is_from_file || holds_vectors(array.array)) return ArrayKind::vectors;
    } else if (kind == ArrayKind::vectors && !wishes.vector.empty()) {
        return ArrayKind::image;
    }
    return kind ? *kind : default_kind(array.array.lengths(), array.array.type, wishes.has_index);
}

bool takes_all_parts(const StoredArray& array, ArrayKind kind, const KindWishes& wishes, const Role& role) {
    if (wishes.parts == "one" || wishes.parts == "all") return wishes.parts == "all";
    if (kind == ArrayKind::labels && role.takes_all) return *role.takes_all;
    return !wishes.has_index && (kind == ArrayKind::lines || !array.is_from_file);
}

std::vector<ArrayKind> likely_kinds(const StoredArray& array) {
    if (array.kind || array.is_empty()) return {};
    ArrayShape shape = array.array.lengths();
    if (is_batch(shape, array.array.type)) return {ArrayKind::grid};
    std::vector<ArrayKind> kinds = other_likely_kinds(shape, array.array.type);
    const ArrayKind usual = usual_kind(shape, array.array.type);
    std::erase(shape, 1);
    // A stack of planes that is far from a cube may well be channels.
    if (const std::size_t rank = shape.size(); rank > 2 && shape[rank - 1] > 4) {
        const std::int64_t planes = shape[rank - 3], side = std::min(shape[rank - 2], shape[rank - 1]);
        if (usual == ArrayKind::image || 4 * planes <= side || planes >= 4 * side || rank > 3) {
            std::erase(kinds, ArrayKind::volume);
            kinds.insert(kinds.begin(), ArrayKind::grid);
        }
    }
    kinds.insert(kinds.begin(), usual);
    return kinds;
}

}  // namespace warpglass
