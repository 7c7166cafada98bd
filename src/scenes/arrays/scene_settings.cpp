// How the settings of an ArrayScene's arrays are checked, applied, and spread in groups.
#include <fmt/ranges.h>

#include <algorithm>

#include "scenes/arrays/scene.hpp"

namespace warpglass {
namespace {

bool is_shared_in_a_group(const std::string& key, ArrayKind kind, ArrayKind other) {
    constexpr std::array<std::string_view, 7> of_space{"camera", "zoom", "turn", "up", "fov", "bounds", "index0"};
    constexpr std::array<std::string_view, 4> of_range{"window", "low", "high", "log"};
    const bool shares_range = kind == other && (kind == ArrayKind::image || kind == ArrayKind::grid ||
                                                kind == ArrayKind::plot || kind == ArrayKind::histogram);
    return std::ranges::count(of_space, key) > 0 || (shares_range && std::ranges::count(of_range, key) > 0);
}

}  // namespace

void ArrayScene::require_taken(const ArraySetting& setting) const {
    if (setting.is_optional) return;
    std::string fault;
    std::vector<std::string> names;
    for (const ShownArray& array : arrays_) try {
            names.push_back(array.name());
            if (setting.is_for(array.name())) return array.check(setting.key, setting.text);
        } catch (const InputError& error) {
            if (fault.empty() || array.settings().has(setting.key)) fault = error.what();
        }
    throw InputError(fault.empty() ? fmt::format("no array is named '{}': there are {}", setting.name.value_or(""),
                                                 fmt::join(names, ", "))
                                   : fault);
}

void ArrayScene::assign(std::span<const ArraySetting> settings) {
    for (const ArraySetting& setting : settings) require_taken(setting);
    apply(settings);
    spread_in_groups(settings);
}

// What is set for one array holds for all that share its camera or its range.
void ArrayScene::spread_in_groups(std::span<const ArraySetting> settings) {
    std::vector<ArraySetting> shared;
    for (const ArraySetting& setting : settings) {
        const auto named = setting.name ? std::ranges::find(order_, *setting.name, &ShownArray::name) : order_.end();
        if (named == order_.end()) continue;
        for (const ShownArray* other : tiles_.linked_with(**named)) {
            if (is_shared_in_a_group(setting.key, (*named)->kind(), other->kind()))
                shared.push_back({other->name(), setting.key, setting.text, true});
        }
    }
    std::erase_if(shared, [&](const ArraySetting& spread) {
        return std::ranges::any_of(settings,
                                   [&](const auto& own) { return own.name == spread.name && own.key == spread.key; });
    });
    if (!shared.empty()) apply(shared);
}

void ArrayScene::apply(std::span<const ArraySetting> settings) {
    const auto suits = [](const ShownArray& array, const ArraySetting& setting) {
        try {
            // An index past the end of a shorter array takes it to that end.
            setting.key == array_keys::kind.name ? array.check(setting.key, setting.text)
                                                 : void(array.settings().parameter(setting.key).parse(setting.text));
            return true;
        } catch (const InputError&) {
            return false;
        }
    };
    try {
        for (ShownArray& array : arrays_) {
            KeysAndValues chosen;
            for (const ArraySetting& setting : settings) {
                // A timeline moves every array in each frame, and most have nothing to move along.
                if (setting.key == index_key(0) && array.has_arrived() && !array.axes().has_several_parts()) continue;
                if (setting.is_for(array.name()) && array.settings().has(setting.key) && suits(array, setting))
                    chosen.emplace_back(setting.key, setting.text);
            }
            if (!chosen.empty()) array.assign(chosen);
        }
    } catch (const Error&) {
        arrange();  // The arrays before that one have changed.
        throw;
    }
    arrange();
}

void ArrayScene::set(ShownArray& array, const std::string& key, const std::string& text) {
    assign(std::array{ArraySetting{array.name(), key, text}});
}

std::vector<ArraySetting> ArrayScene::chosen() const {
    std::vector<ArraySetting> all = document_->program ? requested_ : std::vector<ArraySetting>();
    for (const ShownArray* array : order_) {
        for (const auto& [key, text] : array->chosen())
            all.push_back({has_tiles() ? std::optional(array->name()) : std::nullopt, key, text, true});
    }
    return all;
}

}  // namespace warpglass
