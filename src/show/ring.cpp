#include "show/ring.hpp"

#include <vector>

namespace warpglass::client {
namespace {

constexpr std::size_t round_up(std::size_t bytes, std::size_t step) {
    return (bytes + step - 1) / step * step;
}

std::size_t bytes_of(const warpglass_array& array) {
    std::size_t bytes = size_of(type_of(array));
    for (int axis = 0; axis < array.rank; ++axis) bytes *= array.shape[axis];
    return bytes;
}

// Axes that follow each other in memory are joined, so most arrays have none left.
kernels::Words words_of(const warpglass_array& array) {
    const auto word = static_cast<std::int64_t>(size_of(part_type(type_of(array))));
    kernels::Words words{static_cast<const std::byte*>(array.data), static_cast<std::int64_t>(bytes_of(array)) / word};
    bool is_aligned = reinterpret_cast<std::uintptr_t>(array.data) % word == 0;
    const auto add_axis = [&](std::int64_t length, std::int64_t stride) {
        if (length == 1) return;
        is_aligned &= stride % word == 0;
        const bool joins = words.rank > 0 && words.strides[words.rank - 1] == length * stride;
        words.rank += joins ? 0 : 1;
        words.shape[words.rank - 1] = length * (joins ? words.shape[words.rank - 1] : 1);
        words.strides[words.rank - 1] = stride;
    };
    for (int axis = 0; array.strides != nullptr && axis < array.rank; ++axis)
        add_axis(array.shape[axis], array.strides[axis]);
    if (is_complex(type_of(array)) && array.strides != nullptr) add_axis(2, word);
    if (words.rank == 1 && words.strides[0] == word) words.rank = 0;
    return is_aligned ? words : (words.data = nullptr, words);
}

kernels::Limit limit_for(ElementType type, double most) {
    const int bits = static_cast<int>(8 * size_of(type));
    kernels::Limit limit;
    if (is_integer(type)) {
        limit.is_signed_integer = type != ElementType::boolean && static_cast<int>(type) % 2 == 1 ? 1 : 0;
        if (most < 0x1p64) limit.greatest = static_cast<std::uint64_t>(most);
        return limit;
    }
    const int fraction_bits = type == ElementType::float16    ? 10
                              : type == ElementType::bfloat16 ? 7
                              : bits == 32                    ? 23
                                                              : 52;
    limit.magnitude_bits = ~std::uint64_t{0} >> (65 - bits);
    limit.infinity = limit.magnitude_bits >> fraction_bits << fraction_bits;
    limit.gap = bits == 32 ? gap_float_bits : bits == 64 ? gap_double_bits : 0;
    limit.greatest = is_finite(most) ? 0 : limit.infinity - 1;
    for (int bit = bits - 2; bit >= 0 && is_finite(most); --bit) {
        const std::uint64_t larger = limit.greatest | std::uint64_t{1} << bit;
        if (load_real<double>(type, reinterpret_cast<const std::byte*>(&larger)) <= most) limit.greatest = larger;
    }
    return limit;
}

// The program may yet need the rest.
std::size_t room_for_a_ring(GpuContext* context) {
    if (context == nullptr) return host_memory_limit() / 2;
    const ContextScope scope(*context);
    std::size_t free = 0, total = 0;
    context->driver.memory_info(&free, &total);
    return free / 2;
}

}  // namespace

KernelMemory::KernelMemory(GpuContext* context, std::size_t bytes, std::size_t zeros) : context_(context) {
    if (context == nullptr) {
        host_.emplace(bytes);
        return;
    }
    const ContextScope scope(*context);
    device_.emplace(context->driver, context->device, bytes);
    write(std::vector<std::byte>(zeros).data(), zeros);
}

KernelMemory::~KernelMemory() {
    try {
        if (context_ == nullptr) return;
        const ContextScope scope(*context_);
        device_.reset();
    } catch (const std::exception&) {
        // The context has gone, and the member unmaps what it still can.
    }
}

std::byte* KernelMemory::data() const {
    return host_ ? host_->data() : reinterpret_cast<std::byte*>(device_.value().address());
}

void KernelMemory::read(void* to, const std::byte* from, std::size_t bytes) const {
    host_ ? void(std::memcpy(to, from, bytes)) : context_->transfer(to, from, bytes);
}

void KernelMemory::write(const void* from, std::size_t bytes, std::size_t offset) const {
    host_ ? void(std::memcpy(data() + offset, from, bytes)) : context_->transfer(data() + offset, from, bytes);
}

Ring::Ring(GpuContext* context, std::shared_ptr<KernelMemory> finds, std::size_t wanted, std::size_t slot_bytes,
           bool excuses_first_nans)
    : context_(context),
      finds_(std::move(finds)),
      wanted_(wanted),
      report_({context != nullptr ? Slot::Memory::pinned : Slot::Memory::local, context}, sizeof(kernels::Report)) {
    constexpr std::size_t alignment = 256;
    slot_bytes = round_up(std::max<std::size_t>(slot_bytes, 1), alignment);
    const std::size_t slots = std::min(wanted + 1, room_for_a_ring(context) / slot_bytes);
    if (slots < 2) throw std::runtime_error("there is not enough memory for two copies of it");
    const std::size_t nans_end = alignment + round_up(slot_bytes / kernels::chunk_bytes, alignment),
                      entries_end = nans_end + round_up(slots * sizeof(kernels::Entry), alignment);
    std::byte* const data = memory_.emplace(context, entries_end + slots * slot_bytes, nans_end).data();
    view_ = {.state = reinterpret_cast<kernels::RingState*>(data),
             .report = reinterpret_cast<kernels::Report*>(report_.address_for_kernels()),
             .finds = reinterpret_cast<kernels::Finds*>(finds_->data()),
             .entries = reinterpret_cast<kernels::Entry*>(data + nans_end),
             .first_nans = reinterpret_cast<std::uint8_t*>(data + alignment),
             .slots = data + entries_end,
             .slot_count = slots,
             .slot_bytes = slot_bytes,
             .excuses_first_nans = excuses_first_nans};
}

std::size_t Ring::bytes_for(const Request& request) {
    std::size_t bytes = 0;
    for (const warpglass_array* part : request.parts)
        bytes += part != nullptr ? round_up(bytes_of(*part), kernels::chunk_bytes) : 0;
    return bytes;
}

void Ring::keep(const Request& request, std::int64_t run, std::int64_t step, bool counts_on,
                cuda::Handle stream) const {
    std::uint64_t shapes = 0;
    for (const warpglass_array* part : request.parts) {
        for (int axis = 0; part != nullptr && axis < part->rank; ++axis)
            shapes = (shapes + part->shape[axis] + part->type) * 0x100000001b3;
    }
    kernels::FinishCall finish{{view_, step, counts_on, shapes},
                               {.run = run, .kind = request.kind, .parts = {}, .grid = request.grid}};
    std::size_t offset = 0;
    for (std::size_t part = 0; part < protocol::part_count; ++part) {
        const warpglass_array* array = request.parts[part];
        if (array == nullptr) continue;
        protocol::Array& kept = finish.entry.parts[part] = outline_of(*array);
        if (is_empty(*array)) continue;
        kept.offset = offset;
        auto stride = static_cast<std::int64_t>(size_of(type_of(*array)));
        for (int axis = array->rank - 1; axis >= 0; stride *= array->shape[axis--]) kept.strides[axis] = stride;

        // Indices and texts are no values.
        const ElementType type = part_type(type_of(*array));
        const kernels::KeepPart keep{
            finish.call, words_of(*array),
            part < 2 || request.kind == protocol::Kind::points ? limit_for(type, request.limit) : kernels::Limit{},
            size_of(type), offset / kernels::chunk_bytes};
        if (keep.words.data == nullptr) throw std::runtime_error("its elements are not aligned");
        context_ != nullptr ? context_->kernels().launch(keep, stream) : keep(0, 1);
        offset += round_up(bytes_of(*array), kernels::chunk_bytes);
    }
    context_ != nullptr ? context_->kernels().launch(finish, stream) : finish();
}

void Ring::thaw() {
    constexpr std::uint64_t zero = 0;
    if (find() == nullptr) return;
    reinterpret_cast<kernels::Report*>(report_.host_data())->place_among_finds = 0;
    memory_.value().write(&zero, sizeof zero, offsetof(kernels::RingState, is_frozen));
}

std::uint64_t Ring::calls() const {
    return __atomic_load_n(&report().calls, __ATOMIC_ACQUIRE);
}

const kernels::Report* Ring::find() const {
    return __atomic_load_n(&report().place_among_finds, __ATOMIC_ACQUIRE) != 0 ? &report() : nullptr;
}

std::optional<Ring::KeptCall> Ring::read(std::uint64_t call) const {
    const auto is_gone = [&] { return calls() > call + length(); };
    if (is_gone()) return std::nullopt;
    const std::uint64_t index = call % view_.slot_count;
    KeptCall kept{{}, std::make_unique<Slot>(Slot::Place{Slot::Memory::shared}, view_.slot_bytes)};
    memory_.value().read(&kept.entry, reinterpret_cast<const std::byte*>(view_.entries + index), sizeof kept.entry);
    memory_.value().read(kept.slot->host_data(), view_.slots + index * view_.slot_bytes, view_.slot_bytes);
    return is_gone() ? std::nullopt : std::optional(std::move(kept));
}

}  // namespace warpglass::client
