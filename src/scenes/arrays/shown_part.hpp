// From a stored array to the part of it that a layer draws, on the layer's device.
#pragma once

#include "kernels/values/scanner.hpp"
#include "scenes/arrays/parameters.hpp"
#include "spaces/layer.hpp"
#include "store/store.hpp"

namespace warpglass {

// Picks what a layer draws out of an array with more axes than it takes.
class LeadingAxes {
public:
    LeadingAxes() = default;
    explicit LeadingAxes(const ArrayLayout& layout) : layout_(layout) {}

    const ArrayLayout& layout() const { return layout_; }
    // It is 1 for an axis that the array lacks.
    std::int64_t length(int axis) const { return axis < layout_.leading_axes ? layout_.array.shape[axis] : 1; }
    bool has_several_parts() const;
    // Moves each index that is past the end of its axis to that end.
    void keep_within(Settings& settings) const;
    // Throws InputError for an index past the end of its axis.
    void require_within(const Settings& settings) const;
    ArrayView select(const Settings& settings) const;
    // "sample 1 of 8", or briefly "1/8". It is empty if there is one part.
    std::string describe(const Settings& settings, bool is_brief) const;
    void report(ParameterReport& report) const;

private:
    ArrayLayout layout_;
};

// An array where a stream's kernels can read it: itself, or else a copy.
class DeviceCopy {
public:
    // Replaces the last copy. The elements of a host array must fill one block of memory, with no negative stride.
    ArrayView of(const Stream& stream, const ArrayView& array, Progress& progress);

private:
    Memory memory_;
    std::size_t capacity_ = 0;
};

// Only the selected part of a host array is on the device.
class ShownPart {
public:
    explicit ShownPart(const ViewContext& context) : context_(context) {}

    const LayerData& data() const { return data_; }
    // Whether data() is this part of this version.
    bool is(const StoredArray& stored, const ArrayView& part) const {
        return stored.version == version_ && part.data == part_ && part.rank == data_.array.rank;
    }
    void select(const StoredArray& stored, ArrayKind kind, const ArrayView& part, Progress& progress);

    // Summarises all of a host array, unless that version has been. One on the device waits for start_scans().
    void summarise(const StoredArray& stored, Progress& progress);
    void start_scans();
    // The last summary that has arrived. It waits only for the first, or if the context is not interactive.
    const std::optional<ValueSummary>& whole();
    bool is_settled() const { return !is_scanning_ && !unscanned_; }

private:
    const ViewContext& context_;
    LayerData data_;
    DeviceCopy array_, values_, extra_, steps_;
    ArrayKind kind_ = ArrayKind::plot;
    std::uint64_t version_ = 0;
    const std::byte* part_ = nullptr;

    std::optional<ValueScanner> scanner_;
    std::optional<ValueSummary> whole_;
    std::uint64_t summarised_version_ = 0;
    ArrayView unscanned_;
    bool is_scanning_ = false;
};

// The stream itself if it can read the array, and otherwise the host's.
const Stream& stream_for(const ArrayView& array, const Stream& stream);

}  // namespace warpglass
