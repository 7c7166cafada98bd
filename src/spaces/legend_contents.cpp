#include "spaces/legend_contents.hpp"

#include <algorithm>

namespace warpglass {
namespace {

using Member = View::Member;

std::string quantity_of(const Member& member) {
    return member.label.empty() ? member.layer->quantity() : member.label;
}

}  // namespace

const Member& bar_leader(std::span<const Member> members, const Member& member) {
    constexpr int most_bars = 4;
    const ColourMapping* colours = member.layer->legend_colours();
    if (colours == nullptr || members.size() == 1 || member.layer->drawing() != Layer::Drawing::with_depth)
        return member;
    const bool are_many = std::ranges::count_if(members, [](const Member& each) {
                              return each.layer->legend_colours() != nullptr;
                          }) > most_bars;
    return *std::ranges::find_if(members, [&](const Member& other) {
        const ColourMapping* others = other.layer->legend_colours();
        return &other == &member ||
               (others != nullptr && others->is_alike(*colours) && quantity_of(other) == quantity_of(member) &&
                (are_many || !quantity_of(member).empty()));
    });
}

Legend::Contents legend_contents(std::span<const Member> members, bool names_layers) {
    Legend::Contents contents;
    const bool is_shared = members.size() > 1;
    for (const Member& member : members) {
        if (contents.xlabel.empty()) contents.xlabel = member.xlabel;
        if (contents.ylabel.empty()) contents.ylabel = member.ylabel;
        const ColourMapping* colours = member.layer->legend_colours();
        if (colours != nullptr && &bar_leader(members, member) == &member) {
            const auto followers =
                std::ranges::count(members, &member, [&](const Member& each) { return &bar_leader(members, each); });
            const std::string quantity = is_shared ? quantity_of(member) : member.label;
            contents.bars.push_back(
                {colours, quantity.empty() && is_shared && followers == 1 ? member.name : quantity});
        }
        for (KeyEntry& entry : member.layer->key()) {
            if (entry.text.empty() || entry.text.front() == ' ') {
                const std::string name = !member.label.empty()       ? member.label
                                         : is_shared && names_layers ? member.name
                                                                     : "";
                if (name.empty()) continue;
                entry.text.insert(0, name);
            }
            contents.key.push_back(std::move(entry));
        }
    }
    return contents;
}

}  // namespace warpglass
