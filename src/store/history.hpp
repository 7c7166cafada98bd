#pragma once

#include "store/store.hpp"

namespace warpglass {

// A program's first bad value.
struct BadValue {
    std::string name;
    std::string within;  // as in protocol::Found
    std::int64_t step = 0;
    ArrayShape index;
};

// The earlier arrays of a program, in host memory. Within its budget it has them all. Past that, it keeps the newest
// quarter whole and thins the rest evenly. Copies of it share their arrays.
class History {
public:
    // The arrays that came together. Every other name is as it was in the moments before.
    struct Moment {
        std::uint64_t id = 0;
        std::int64_t run = 0;  // It rises when the program goes back to a lower step.
        std::int64_t step = 0;
        bool is_pinned = false;
        Store arrays{};
        std::vector<std::string> removed{};     // the names that went after it
        std::vector<std::string> from_rings{};  // the names of those in the last delivery
    };

    static constexpr std::size_t max_moments = 2048;

    // In the order of their runs and steps.
    const std::vector<Moment>& moments() const { return moments_; }
    // It rises with each change.
    std::uint64_t revision() const { return revision_; }
    std::size_t bytes() const { return bytes_; }
    const std::optional<BadValue>& bad_value() const { return bad_value_; }
    std::uint64_t bad_values() const { return bad_values_; }

    // What came out of the rings does not count. Pinned moments and the one in view are kept even past it.
    void set_budget(std::size_t bytes);
    // Arrays of this size would soon push out all others.
    bool has_room_for(std::size_t bytes) const { return budget_ > 0 && bytes <= budget_ / 2; }
    void set_in_view(std::uint64_t id) { in_view_ = id; }
    void set_pinned(std::size_t index, bool is_pinned);

    // The arrays own their memory, and are no curves. One that has not arrived says that its name was removed.
    void add(Store arrays);
    // A delivery makes those before it ordinary moments.
    void add_from_ring(StoredArray array, std::uint64_t delivery);
    void set_bad_value(BadValue value);
    // For a saved run, whose moments come in their order.
    void append(Moment moment);

    std::optional<std::size_t> index_of(std::uint64_t id) const;
    // The last moment at this step, or else the last before it, or else the first. There must be one.
    std::size_t index_at(std::int64_t step) const;
    // Each name as it was then.
    Store arrays_at(std::size_t index) const;
    // Null if there was none.
    const StoredArray* array_at(std::size_t index, std::string_view name) const;

private:
    using Time = std::pair<std::int64_t, std::int64_t>;  // a run and a step

    std::vector<Moment>::iterator first_after(Time time);
    Moment* last_at(Time time);
    // That one, or else a new one in its place.
    Moment& moment_for(Time time, bool must_be_new);
    void put(Moment& moment, StoredArray array);
    void thin();
    void drop(std::size_t index);

    std::vector<Moment> moments_;
    Time latest_{0, INT64_MIN};  // that add() has had
    std::uint64_t last_id_ = 0, revision_ = 0, in_view_ = 0, delivery_ = 0, bad_values_ = 0;
    std::size_t bytes_ = 0, ring_bytes_ = 0, ring_moments_ = 0, budget_ = SIZE_MAX;
    std::optional<BadValue> bad_value_;
};

}  // namespace warpglass
