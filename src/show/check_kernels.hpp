// The work that the client does on a program's own arrays, for one thread of a GPU or for the host.
// scripts/make-ptx compiles it, through check_kernels.cu, into check_kernels.ptx.
#pragma once

#include <utility>

#include "core/element_type.hpp"
#include "show/protocol.hpp"

// Unrolling would only lengthen the PTX.
#ifdef __CUDA_ARCH__
#define WARPGLASS_ONE_AT_A_TIME _Pragma("unroll 1")
#else
#define WARPGLASS_ONE_AT_A_TIME
#endif

namespace warpglass::client::kernels {

inline constexpr int block_threads = 256, resident_blocks = 4;
inline constexpr int chunk_bytes = 16;

// What one thread reads at a time. A word is an element, or a part of a complex one.
template <class Word>
struct alignas(chunk_bytes) Chunk {
    static constexpr int length = chunk_bytes / sizeof(Word);
    Word words[length];
};

// An array's words, with the last axis fastest.
struct Words {
    const std::byte* data = nullptr;
    std::int64_t count = 0;
    std::int64_t rank = 0;  // 0 if they lie one after the other
    std::int64_t shape[protocol::max_rank + 1]{}, strides[protocol::max_rank + 1]{};

    template <class Word>
    WARPGLASS_HD Word at(std::int64_t index) const {
        std::int64_t offset = 0;
        for (std::int64_t axis = rank - 1; axis > 0; --axis) {
            offset += index % shape[axis] * strides[axis];
            index /= shape[axis];
        }
        return stored_at<Word>(data + offset + index * (rank > 0 ? strides[0] : std::int64_t{sizeof(Word)}));
    }

    // It has zeros past the end.
    template <class Word>
    WARPGLASS_HD Chunk<Word> chunk(std::int64_t index) const {
        constexpr int length = Chunk<Word>::length;
        if (rank == 0 && (index + 1) * length <= count && reinterpret_cast<std::uintptr_t>(data) % chunk_bytes == 0)
            return stored_at<Chunk<Word>>(data + index * chunk_bytes);
        // Shifts keep it in registers, which an index into the chunk would not.
        std::uint64_t halves[2]{};
        WARPGLASS_ONE_AT_A_TIME
        for (int word = 0; word < length && index * length + word < count; ++word) {
            const std::uint64_t shifted = std::uint64_t{at<Word>(index * length + word)}
                                          << (word * sizeof(Word) % 8 * 8);
            halves[0] |= word < length / 2 ? shifted : 0;
            halves[1] |= word < length / 2 ? 0 : shifted;
        }
        Chunk<Word> gathered;
        memcpy(&gathered, halves, chunk_bytes);
        return gathered;
    }
};

template <class T>
WARPGLASS_HD void raise_to(T& greatest, T candidate) {
#ifdef __CUDA_ARCH__
    atomicMax(reinterpret_cast<std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>*>(&greatest),
              candidate);
#else
    greatest = std::max(greatest, candidate);
#endif
}

template <class T>
WARPGLASS_HD T add_to(T& sum, T term) {
#ifdef __CUDA_ARCH__
    return atomicAdd(&sum, term);
#else
    return std::exchange(sum, sum + term);
#endif
}

// The ring is seldom read, and must not push the program's arrays out of the cache.
template <class Word>
WARPGLASS_HD void store_past_cache(Chunk<Word>& place, const Chunk<Word>& chunk) {
#ifdef __CUDA_ARCH__
    __stcs(reinterpret_cast<uint4*>(&place), bits_as<uint4>(chunk));
#else
    place = chunk;
#endif
}

// These are for `keep`.

// Without its sign, a float's bits are in the order of its magnitude, with infinity and then NaN last.
struct Limit {
    std::uint64_t magnitude_bits = ~std::uint64_t{0};
    std::uint64_t greatest = ~std::uint64_t{0};  // that is not bad
    std::uint64_t infinity = ~std::uint64_t{0};
    std::uint64_t gap = 0;
    std::uint64_t is_signed_integer = 0;

    template <class Word>
    WARPGLASS_HD Word magnitude(Word word) const {
        const bool is_negative = is_signed_integer != 0 && word >> (8 * sizeof(Word) - 1) != 0;
        return static_cast<Word>(is_negative ? Word{0} - word : word & static_cast<Word>(magnitude_bits));
    }
};

// One for each device. After a find, a ring there takes only its first call at that step.
struct Finds {
    unsigned long long count;
    std::int64_t step;
};

// A kept call. The offsets of its parts count from the start of its slot.
struct Entry {
    std::int64_t run = 0, step = 0;
    protocol::Kind kind = protocol::Kind::automatic;
    protocol::Array parts[protocol::part_count];
    protocol::Grid grid;
};

// It starts as zeros, as Report does.
struct RingState {
    std::uint64_t calls;
    std::int64_t last_step;
    std::uint64_t inverted_bad_offset;  // in the slot that is being written
    std::uint64_t last_shapes;
    std::uint64_t has_first_nans, is_frozen;
};

// What the host reads of a ring, without waiting. The find is written before the count of calls.
struct Report {
    std::uint64_t calls;
    std::uint64_t has_first_nans;
    std::uint64_t place_among_finds;  // from 1
    std::uint64_t bad_offset;
    alignas(chunk_bytes) std::byte bad_element[chunk_bytes];
    Entry bad_entry;
};

// It has one slot more than it keeps calls, so a call that turns out not to be taken has spoilt nothing.
struct Ring {
    RingState* state = nullptr;
    Report* report = nullptr;
    Finds* finds = nullptr;
    Entry* entries = nullptr;
    std::uint8_t* first_nans = nullptr;  // a byte for each chunk of a slot, with a bit for each word
    std::byte* slots = nullptr;
    std::uint64_t slot_count = 0, slot_bytes = 0;
    std::uint64_t excuses_first_nans = 0;
};

struct Call {
    Ring ring;
    std::int64_t step = 0;
    std::uint64_t counts_on = 0;  // Its step is at least one past the last, as a graph's replays need.
    std::uint64_t shapes = 0;     // a hash of them

    WARPGLASS_HD std::int64_t own_step() const {
        const RingState& state = *ring.state;
        return counts_on != 0 && state.calls > 0 && state.last_step >= step ? state.last_step + 1 : step;
    }
    // Another stream may turn this false at any time, but never true again.
    WARPGLASS_HD bool is_taken() const {
        const RingState& state = *ring.state;
        if (state.is_frozen != 0) return false;
        return ring.finds->count == 0 ||
               (own_step() == ring.finds->step && (state.calls == 0 || state.last_step != own_step()));
    }
    WARPGLASS_HD std::byte* slot() const { return ring.slots + ring.state->calls % ring.slot_count * ring.slot_bytes; }
};

// Copies one part of a call into the ring, and checks it on the way.
struct KeepPart {
    Call call;
    Words words;
    Limit limit;
    std::uint64_t word_bytes = 0;
    std::uint64_t first_chunk = 0;  // of the slot

    // Returns the offset of its first bad word, or 16.
    template <class Word>
    WARPGLASS_HD int check(const Chunk<Word>& chunk, std::uint8_t& first_nans, bool is_first) const {
        const unsigned excused = is_first ? ~0U : first_nans;
        unsigned nans = 0;
        int bad = chunk_bytes;
        for (int index = Chunk<Word>::length - 1; index >= 0; --index) {
            const Word word = chunk.words[index], magnitude = limit.magnitude(word);
            if (magnitude <= limit.greatest || word == limit.gap) continue;
            if (magnitude > limit.infinity && (excused >> index & 1) != 0) {
                nans |= 1U << index;
            } else {
                bad = index * static_cast<int>(sizeof(Word));
            }
        }
        if (nans != first_nans) first_nans = static_cast<std::uint8_t>(nans);
        if (is_first && nans != 0) call.ring.state->has_first_nans = 1;
        return bad;
    }

    template <class Word>
    WARPGLASS_HD void keep(std::int64_t thread, std::int64_t threads) const {
        RingState& state = *call.ring.state;
        // An obstacle lies at other offsets in another shape, so it is taken anew.
        const bool has_nans = state.has_first_nans != 0, is_first = state.calls == 0
                                                                        ? call.ring.excuses_first_nans != 0
                                                                        : has_nans && call.shapes != state.last_shapes;
        auto* const chunks = reinterpret_cast<Chunk<Word>*>(call.slot()) + first_chunk;
        std::uint64_t inverted_bad = 0;
        // Each round starts the next one's read, since one read for each thread would not fill the bus.
        Chunk<Word> next = words.chunk<Word>(thread);
        WARPGLASS_ONE_AT_A_TIME
        for (std::int64_t index = thread; index * Chunk<Word>::length < words.count; index += threads) {
            const Chunk<Word> chunk = next;
            next = words.chunk<Word>(index + threads);
            store_past_cache(chunks[index], chunk);
            Word greatest = 0;
            for (const Word word : chunk.words)
                greatest = limit.magnitude(word) > greatest ? limit.magnitude(word) : greatest;
            if (greatest <= limit.greatest && !has_nans) continue;
            const int bad = check(chunk, call.ring.first_nans[first_chunk + index], is_first);
            if (bad < chunk_bytes && inverted_bad == 0) inverted_bad = ~((first_chunk + index) * chunk_bytes + bad);
        }
        if (inverted_bad != 0) raise_to(state.inverted_bad_offset, inverted_bad);
    }

    WARPGLASS_HD void operator()(std::int64_t thread, std::int64_t threads) const {
        if (!call.is_taken()) return;
        if (word_bytes == 1) keep<std::uint8_t>(thread, threads);
        if (word_bytes == 2) keep<std::uint16_t>(thread, threads);
        if (word_bytes == 4) keep<std::uint32_t>(thread, threads);
        if (word_bytes == 8) keep<std::uint64_t>(thread, threads);
    }
};

// Follows the parts, on one thread.
struct FinishCall {
    Call call;
    Entry entry;

    WARPGLASS_HD static void publish() {
#ifdef __CUDA_ARCH__
        __threadfence_system();
#endif
    }

    WARPGLASS_HD void operator()() const {
        const Ring& ring = call.ring;
        RingState& state = *ring.state;
        const std::uint64_t inverted_bad = state.inverted_bad_offset;
        state.inverted_bad_offset = 0;
        if (!call.is_taken()) return;
        Entry& kept = ring.entries[state.calls % ring.slot_count];
        kept = entry;
        state.last_shapes = call.shapes;
        kept.step = state.last_step = call.own_step();
        if (state.calls == 0) ring.report->has_first_nans = state.has_first_nans;
        if (inverted_bad != 0) {
            const std::uint64_t offset = ~inverted_bad;
            state.is_frozen = 1;
            ring.finds->step = kept.step;
            ring.report->bad_offset = offset;
            ring.report->bad_entry = kept;
            *reinterpret_cast<Chunk<std::uint64_t>*>(ring.report->bad_element) =
                stored_at<Chunk<std::uint64_t>>(call.slot() + offset / chunk_bytes * chunk_bytes);
            publish();
            ring.report->place_among_finds = add_to(ring.finds->count, 1ULL) + 1;
        }
        if (inverted_bad != 0 || state.calls == 0) publish();
        ring.report->calls = ++state.calls;
    }
};

// These are for a watched model.

inline constexpr int bin_count = 64, least_bin_exponent = -44;

// Of the finite values, but for `bad`. It starts as zeros. python/warpglass/_meter.py reads it.
struct Figures {
    unsigned long long count, bad;
    double sum_of_squares;
    std::uint32_t greatest, inverted_least;  // as ordered()
    std::uint32_t inverted_first_bad;        // the `order` of the first tensor with a bad value
    std::uint32_t has_other_bad;             // than minus infinity, which masks use
    std::uint32_t bins[bin_count];           // of those that are not 0, by the binary exponent

    WARPGLASS_HD static std::uint32_t ordered(float value) {
        const auto bits = bits_as<std::uint32_t>(value);
        return bits >> 31 != 0 ? ~bits : bits | 1U << 31;
    }
};

// Real floats that lie one after the other.
struct Tensor {
    const std::byte* data;
    std::int64_t count;
    Figures* figures;
    std::uint32_t type;  // an ElementType
    std::uint32_t order;
};

// What one thread has seen of a tensor.
struct Share {
    float least = INFINITY, greatest = -INFINITY;
    double sum_of_squares = 0;
    std::uint32_t bad = 0, has_other_bad = 0;

    WARPGLASS_HD void add(double value, std::uint32_t* bins) {
        has_other_bad |= value < INFINITY ? 0 : 1;
        if (!is_finite(value)) return void(++bad);
        const auto narrowed = static_cast<float>(std::fmin(std::fmax(value, -3.4e38), 3.4e38));
        least = std::fmin(least, narrowed);
        greatest = std::fmax(greatest, narrowed);
        sum_of_squares += value * value;
        if (bins == nullptr || value == 0) return;
        const int bin = static_cast<int>(bits_as<std::uint32_t>(narrowed) >> 23 & 0xff) - 127 - least_bin_exponent;
        add_to(bins[bin < 0 ? 0 : bin >= bin_count ? bin_count - 1 : bin], 1U);
    }

    // In single precision, which a GeForce needs. It declines if the squares would not fit that.
    template <ElementType Type, class Word>
    WARPGLASS_HD bool add_quickly(const Chunk<Word>& chunk) {
        float low = INFINITY, high = -INFINITY, squares = 0;
        for (const Word word : chunk.words) {
            const float value = Type == ElementType::float16
                                    ? from_half(static_cast<std::uint16_t>(word))
                                    : bits_as<float>(std::uint32_t{word} << (32 - 8 * sizeof word));
            low = std::fmin(low, value);
            high = std::fmax(high, value);
            squares += value * value;
        }
        if (!(squares < 1e30F && (squares > 1e-30F || (low == 0 && high == 0)))) return false;
        least = std::fmin(least, low);
        greatest = std::fmax(greatest, high);
        sum_of_squares += squares;
        return true;
    }

    template <ElementType Type, class Word>
    WARPGLASS_HD void add_chunks(const Tensor& tensor, std::int64_t thread, std::int64_t threads, std::uint32_t* bins) {
        constexpr int length = Chunk<Word>::length;
        const bool is_quick = bins == nullptr && reinterpret_cast<std::uintptr_t>(tensor.data) % chunk_bytes == 0;
        WARPGLASS_ONE_AT_A_TIME
        for (std::int64_t first = thread * length; first < tensor.count; first += threads * length) {
            const std::byte* const start = tensor.data + first * std::int64_t{sizeof(Word)};
            if constexpr (Type != ElementType::float64) {
                if (is_quick && first + length <= tensor.count && add_quickly<Type>(stored_at<Chunk<Word>>(start)))
                    continue;
            }
            WARPGLASS_ONE_AT_A_TIME
            for (int word = 0; word < length && first + word < tensor.count; ++word)
                add(load_real<double>(Type, start + word * sizeof(Word)), bins);
        }
    }

    // The bins may be null.
    WARPGLASS_HD void add(const Tensor& tensor, std::int64_t thread, std::int64_t threads, std::uint32_t* bins) {
        switch (static_cast<ElementType>(tensor.type)) {
            case ElementType::float16:
                return add_chunks<ElementType::float16, std::uint16_t>(tensor, thread, threads, bins);
            case ElementType::bfloat16:
                return add_chunks<ElementType::bfloat16, std::uint16_t>(tensor, thread, threads, bins);
            case ElementType::float32:
                return add_chunks<ElementType::float32, std::uint32_t>(tensor, thread, threads, bins);
            default: return add_chunks<ElementType::float64, std::uint64_t>(tensor, thread, threads, bins);
        }
    }

    // One of a tensor's shares also counts its elements.
    WARPGLASS_HD void hand_in(const Tensor& tensor, bool counts) const {
        Figures& figures = *tensor.figures;
        if (counts) add_to(figures.count, static_cast<unsigned long long>(tensor.count));
        if (bad > 0) {
            add_to(figures.bad, static_cast<unsigned long long>(bad));
            raise_to(figures.inverted_first_bad, ~tensor.order);
            raise_to(figures.has_other_bad, has_other_bad);
        }
        if (least > greatest) return;
        add_to(figures.sum_of_squares, sum_of_squares);
        raise_to(figures.greatest, Figures::ordered(greatest));
        raise_to(figures.inverted_least, ~Figures::ordered(least));
    }
};

// Each row of blocks takes one tensor.
struct Measure {
    static constexpr std::size_t capacity = 32;
    Tensor tensors[capacity]{};
    std::uint64_t counts_bins = 0;
};

}  // namespace warpglass::client::kernels
