// Users' arrays, from a file to the device.
#pragma once

#include "core/array_kind.hpp"
#include "scenes/scene.hpp"

namespace warpglass {

// Names the other scenes that could show the array, and tells the user of them unless the scene was their choice.
void offer_other_kinds(Document& document, const ReadRequest& request, ArrayKind kind);

// As two blocks: KEY and KEY/layout. Loading checks that they agree.
void exchange_array(StateArchive& archive, const std::string& key, HostArray& array);

// A copy of host memory where a stream's kernels can read it. The CPU reads the original, which must outlive this.
class DeviceCopy {
public:
    // Replaces the last copy. The elements must fill one block of memory, and no stride may be negative.
    ArrayView upload(const Stream& stream, const ArrayView& array, Progress& progress = unwatched());

private:
    Memory memory_;
    std::size_t capacity_ = 0;
};

// `index0`, `index1` and so on.
std::vector<Parameter> leading_axis_parameters();
// Those, with the parameters that read and play a file of arrays.
std::vector<Parameter> array_file_parameters();
// Of the part that a view shows at once.
std::size_t shown_bytes(const ArrayLayout& layout);

// Picks what a view shows out of an array with more axes than it takes.
class LeadingAxes {
public:
    LeadingAxes() = default;
    explicit LeadingAxes(const ArrayLayout& layout) : layout_(layout) {}

    ArrayShape lengths() const { return {layout_.array.shape, layout_.array.shape + layout_.leading_axes}; }
    // Moves each index that is past the end of its axis to that end.
    void keep_within(Settings& settings) const;
    // Throws InputError for an index past the end of its axis.
    ArrayView select(const Settings& settings) const;
    void report(ParameterReport& report) const;

private:
    ArrayLayout layout_;
};

// Shows a view the part of a host array that the settings select. Only that part is on the device.
class ArraySource {
public:
    // The stream and the view must outlive this.
    ArraySource(const Stream& stream, View& view) : stream_(&stream), view_(&view) {}

    // The arrays must last until the next call. `attached` has the values and faces. Throws InputError for an index
    // past the end of its axis, and then all goes on as it was.
    void show(const ArrayLayout& layout, const Settings& settings, const ViewData& attached = {},
              Progress& progress = unwatched());
    // Gives the view the settings, and the part that they select.
    void update(const Settings& settings);
    void report(ParameterReport& report) const { axes_.report(report); }

    // It has the leading axes that are shown now.
    bool has_axes_of(const ArrayLayout& layout) const { return axes_.lengths() == LeadingAxes(layout).lengths(); }
    const ViewData& shown() const { return shown_; }

private:
    void show_part(const ArrayView& part, Progress& progress);

    const Stream* stream_;
    View* view_;
    LeadingAxes axes_;
    DeviceCopy array_, values_, faces_;
    ViewData shown_;
    const std::byte* selected_ = nullptr;
};

}  // namespace warpglass
