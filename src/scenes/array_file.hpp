// Users' arrays, from a file to the device.
#pragma once

#include "core/array_kind.hpp"
#include "scenes/scene.hpp"

namespace warpglass {

inline constexpr std::size_t max_array_file_bytes = std::size_t{16} << 30;

// By the rule for shapes, if the file is a .npy, gzipped or not; else nothing.
std::optional<Claim> claim_array(const FileHead& head, ArrayKind kind);
bool holds_npy(std::string_view contents);
HostArray read_array(std::string_view contents, Progress& progress);
// Names the other scenes that could show the array, and tells the user of them unless the scene was their choice.
void offer_other_kinds(Document& document, const ReadRequest& request, const HostArray& array, ArrayKind kind);

// As two blocks: KEY and KEY/layout. Loading checks that they agree.
void exchange_array(StateArchive& archive, const std::string& key, HostArray& array);

// A host array where a stream's kernels can read it. The CPU reads the original, which must outlive this.
class DeviceArray {
public:
    DeviceArray() = default;
    DeviceArray(const Stream& stream, const HostArray& array, Progress& progress);

    const ArrayView& view() const { return view_; }

private:
    Memory memory_;
    ArrayView view_;
};

// `index0`, `index1` and so on.
std::vector<Parameter> leading_axis_parameters();

// Picks what a view shows out of an array with more axes than it takes.
class LeadingAxes {
public:
    LeadingAxes() = default;
    explicit LeadingAxes(const ArrayLayout& layout) : layout_(layout) {}

    // Moves each index that is past the end of its axis to that end.
    void keep_within(Settings& settings) const;
    // Throws InputError for an index past the end of its axis.
    ArrayView select(const Settings& settings) const;
    void report(ParameterReport& report) const;

private:
    ArrayLayout layout_;
};

// The array of a file, whose leading axes the settings index.
class ArraySource {
public:
    ArraySource() = default;
    // For an array that is on the device already.
    explicit ArraySource(const ArrayLayout& layout) : axes_(layout) {}
    // The array must outlive this. Throws InputError if its shape cannot be of that kind.
    ArraySource(const SceneContext& context, const HostArray& array, ArrayKind kind)
        : array_(context.stream, array, context.progress), axes_(lay_out(array_.view(), kind)) {}

    const ArrayView& whole() const { return array_.view(); }
    void report(ParameterReport& report) const { axes_.report(report); }

    // Calls show(array) if the settings select another part than was last shown.
    template <class Show>
    void select(const Settings& settings, const Show& show) {
        const ArrayView selected = axes_.select(settings);
        if (selected.data == shown_) return;
        show(selected);
        shown_ = selected.data;
    }

    // Gives a view the settings, and the part that they select.
    void update(View& view, const Settings& settings) {
        axes_.select(settings);  // A wrong index must leave the view as it was.
        view.update(settings);
        select(settings, [&](const ArrayView& selected) { view.show({selected}); });
    }

private:
    DeviceArray array_;
    LeadingAxes axes_;
    const std::byte* shown_ = nullptr;
};

}  // namespace warpglass
