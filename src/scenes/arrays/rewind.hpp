#pragma once

#include "store/history.hpp"

namespace warpglass {

// Which moment of a history is in view. It starts live, and goes by itself to a bad value.
class Rewind {
public:
    // The history outlives it.
    explicit Rewind(History& history) : history_(history) {}

    History& history() const { return history_; }
    // Nothing while it is live.
    std::optional<std::size_t> index() const { return history_.index_of(moment_); }
    bool is_at_bad_value() const;
    // The places on a slider. The last is live.
    std::size_t length(const Store& live) const;

    void go_to(std::optional<std::size_t> index);
    // Call it after any change. Returns the arrays to draw, which stay until the next call: curves are always whole.
    const Store& arrays(const Store& live);

    // "NAME@STEP" for each pinned moment that has this array.
    std::vector<std::string> pinned_names(const std::string& name) const;
    // What such a name stands for, at any kept step.
    std::optional<StoredArray> find(const std::string& name_at_step) const;

    // One element through the history, with a row for each of its channels.
    struct Trace {
        std::vector<std::int64_t> steps;
        std::vector<std::vector<double>> values;
    };
    // The index has -1 for the axis of the channels, if there is one. Other shapes than the array's are left out.
    Trace trace(const StoredArray& array, const ArrayShape& index) const;

private:
    History& history_;
    std::uint64_t moment_ = 0;
    std::uint64_t bad_values_seen_ = 0;
    bool seeks_bad_value_ = false;                       // Its step may be yet to come.
    std::pair<std::uint64_t, std::uint64_t> past_of_{};  // the moment and the revision
    Store past_, arrays_;
};

}  // namespace warpglass
