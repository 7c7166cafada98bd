#include "show/checks.hpp"

#include <cstdio>

#include "show/plain_text.hpp"

namespace warpglass::client {
namespace {

protocol::Found found_in(std::string_view name, const kernels::Report& report) {
    const protocol::Array* const parts = report.bad_entry.parts;
    std::size_t which = protocol::part_count - 1;
    while (which > 0 && (parts[which].offset == 0 || report.bad_offset < parts[which].offset)) --which;
    const protocol::Array& part = parts[which];
    protocol::Found found{.step = report.bad_entry.step,
                          .value = load_real<double>(part_type(static_cast<ElementType>(part.element_type)),
                                                     report.bad_element + report.bad_offset % kernels::chunk_bytes),
                          .rank = part.rank,
                          .name = {name},
                          .within = {which == 0   ? ""
                                     : which == 1 ? "values"
                                                  : "vectors"}};
    const auto offset = static_cast<std::int64_t>(report.bad_offset - part.offset);
    for (int axis = 0; axis < part.rank; ++axis) found.index[axis] = offset / part.strides[axis] % part.shape[axis];
    return found;
}

}  // namespace

std::shared_ptr<Ring> Checks::ring_for(const std::shared_ptr<Channel>& channel, const Request& request,
                                       GpuContext* context, bool is_capturing) {
    auto named = names_.find(channel->name);
    if (named == names_.end()) named = names_.emplace(channel->name, Name{}).first;
    if (named->second.is_removed) retire(named->second);
    named->second.channel = channel;
    named->second.is_captured |= is_capturing;
    std::vector<std::shared_ptr<Ring>>& rings = named->second.rings;
    const Ring* last = rings.empty() ? nullptr : rings.back().get();
    const std::size_t bytes = Ring::bytes_for(request);
    if (last == nullptr || last->context() != context || last->wanted() < request.keep || last->slot_bytes() < bytes) {
        if (found_ && last != nullptr) return nullptr;
        std::shared_ptr<KernelMemory>& finds = finds_by_device_[context];
        if (!finds) {
            finds = std::make_shared<KernelMemory>(context, sizeof(kernels::Finds), sizeof(kernels::Finds));
            if (found_) set_finds({1, found_->step});
        }
        const bool has_grown = last != nullptr && last->slot_bytes() < bytes;
        const auto ring =
            std::make_shared<Ring>(context, finds, request.keep, has_grown ? bytes + bytes / 2 : bytes,
                                   !request.is_number && (last == nullptr || last->may_have_first_nans()));
        if (ring->length() < request.keep && (last == nullptr || ring->length() < last->length()))
            print_line("'" + channel->name + "' keeps " + std::to_string(ring->length()) + " steps and not " +
                       std::to_string(request.keep) + ", since more would take too much of the free memory");
        constexpr std::size_t most_rings = 8;
        if (rings.size() == most_rings) rings.erase(rings.begin());
        rings.push_back(ring);
    } else if (rings.size() > 1 && last->calls() >= last->length() && !found_) {
        rings.erase(rings.begin(), rings.end() - 1);
    }
    if (is_capturing) {
        // A graph may be replayed at any later time, so its ring is never freed.
        static auto& captured = *new std::vector<std::shared_ptr<Ring>>;
        if (std::ranges::count(captured, rings.back()) == 0) captured.push_back(rings.back());
    }
    return rings.back();
}

void Checks::set_finds(const kernels::Finds& finds) const {
    for (const auto& [context, memory] : finds_by_device_) try {
            if (memory) memory->write(&finds, sizeof finds);
        } catch (const cuda::DriverError&) {  // That context has gone, and its rings with it.
        }
}

void Checks::retire(Name& name) {
    std::ranges::move(std::exchange(name, {}).rings, std::back_inserter(retired_));
}

bool Checks::remove(std::string_view name) {
    const bool was_found = found_ && found_->name.view() == name;
    const auto named = names_.find(name);
    const bool had_rings = named != names_.end();
    if (was_found || (had_rings && !found_)) {
        found_.reset();
        set_finds({});
    }
    if (had_rings && named->second.is_captured) {
        named->second.is_removed = true;
        for (const std::shared_ptr<Ring>& ring : named->second.rings) ring->thaw();
    } else if (had_rings) {
        retire(named->second);
        names_.erase(named);
    }
    return was_found || had_rings;
}

void Checks::clear() {
    if (std::exchange(found_, std::nullopt)) set_finds({});
    for (auto named = names_.begin(); named != names_.end();) remove(std::string((named++)->first));
}

std::optional<protocol::Found> Checks::first_find() const {
    const kernels::Report* first = nullptr;
    std::string_view first_name;
    const auto order = [](const kernels::Report* report) {
        return std::pair(report->bad_entry.step, report->place_among_finds);
    };
    for (const auto& [name, own] : names_) {
        for (const std::shared_ptr<Ring>& ring : own.rings) {
            const kernels::Report* report = ring->find();
            if (report != nullptr && (first == nullptr || order(report) < order(first)))
                std::tie(first, first_name) = std::tie(report, name);
        }
    }
    return first != nullptr ? std::optional(found_in(first_name, *first)) : std::nullopt;
}

void Checks::poll() {
    std::erase_if(retired_, [&](const std::shared_ptr<Ring>& ring) {
        if (ring->find() != nullptr && !found_) set_finds({});
        return ring->find() != nullptr || ring.use_count() == 1;
    });
    // An earlier find may have come just after its ring was looked at, so a second look decides.
    if (!found_ && first_find()) report(first_find().value());
}

void Checks::report(const protocol::Found& found) {
    if (found_) return;
    found_ = found;
    ++finds_;
    set_finds({1, found.step});
    print_line(describe(found));
}

std::vector<Checks::Kept> Checks::take_kept(Taken& taken) const {
    std::vector<Kept> all;
    for (const auto& [name, own] : names_) {
        const std::shared_ptr<Channel>& channel = own.channel;
        if (channel->is_number || own.rings.empty()) continue;
        const std::size_t start = all.size();
        std::uint64_t room = own.rings.back()->length();
        for (auto ring = own.rings.rbegin(); ring != own.rings.rend(); ++ring) {
            const std::uint64_t calls = (*ring)->calls(), held = std::min({calls, (*ring)->length(), room});
            const std::uint64_t first = std::max(calls - held, std::exchange(taken[*ring], calls));
            for (std::uint64_t call = calls; call > first; --call) all.push_back({channel, *ring, call - 1});
            room -= held;
        }
        std::reverse(all.begin() + static_cast<std::ptrdiff_t>(start), all.end());
    }
    return all;
}

std::vector<GpuContext*> Checks::contexts() const {
    std::vector<GpuContext*> all;
    for (const auto& [context, finds] : finds_by_device_) {
        if (context != nullptr) all.push_back(context);
    }
    return all;
}

std::size_t Checks::device_bytes() const {
    std::size_t bytes = 0;
    for (const auto& [name, own] : names_) {
        for (const std::shared_ptr<Ring>& ring : own.rings) bytes += ring->context() != nullptr ? ring->bytes() : 0;
    }
    return bytes;
}

std::string describe(const protocol::Found& found) {
    char value[32];
    std::snprintf(value, sizeof value, "%.6g", is_nan(found.value) ? NAN : found.value);
    std::string text =
        "'" + std::string(found.name.view()) + "' has " +
        (is_finite(found.value) ? value + std::string(", which is past its limit,") : "a value that is not finite");
    if (!found.within.view().empty()) text += " in its " + std::string(found.within.view());
    text += " at step " + std::to_string(found.step);
    for (int axis = 0; axis < found.rank; ++axis)
        text += (axis == 0 ? ", index [" : ", ") + std::to_string(found.index[axis]);
    return found.rank > 0 ? text + "]" : text;
}

}  // namespace warpglass::client
