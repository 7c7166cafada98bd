#include "scenes/array_file.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "scenes/file_parameters.hpp"
#include "state/parameter_lists.hpp"

namespace warpglass {
namespace {

constexpr int max_leading_axes = ArrayView::max_rank - 2;

std::string index_key(int axis) {
    return fmt::format("index{}", axis);
}

}  // namespace

void offer_other_kinds(Document& document, const ReadRequest& request, ArrayKind kind) {
    const HostArray& array = request.dataset->array;
    const ArrayKind usual = request.dataset->kind.value_or(usual_kind(array.shape, array.type));
    // Any volume could be a film, so that needs no notice.
    if (usual == ArrayKind::volume) document.other_scenes = {kind == usual ? "image" : "volume"};
    if (usual == ArrayKind::volume || request.dataset->kind) return;
    std::vector<ArrayKind> kinds = other_likely_kinds(array.shape, array.type);
    kinds.insert(kinds.begin(), usual);
    std::erase(kinds, kind);
    for (const ArrayKind other : kinds) document.other_scenes.emplace_back(name_of(other));
    if (kinds.empty() || request.scene_was_chosen) return;
    constexpr std::array described{"a plot", "points", "an image", "a volume"};
    document.notices.push_back(fmt::format(
        "shape {} is shown as {}; for another view, use Show as in the panel, or --scene {}", shape_text(array.shape),
        described.at(static_cast<std::size_t>(kind)), fmt::join(document.other_scenes, " or --scene ")));
}

void exchange_array(StateArchive& archive, const std::string& key, HostArray& array) {
    // The element type, then the shape.
    std::vector<std::int64_t> layout = array.shape;
    layout.insert(layout.begin(), static_cast<std::int64_t>(array.type));
    archive.vector(key + "/layout", layout);
    archive.vector(key, array.bytes);
    if (!archive.is_loading()) return;
    archive.require(
        !layout.empty() && layout.size() <= ArrayView::max_rank + 1 && layout[0] >= 0 && layout[0] < element_type_count,
        key, "it describes no array");
    array.type = static_cast<ElementType>(layout[0]);
    array.shape.assign(layout.begin() + 1, layout.end());
    auto left = static_cast<std::int64_t>(array.bytes.size());
    for (const std::int64_t length : array.shape) left = length > 0 && left % length == 0 ? left / length : 0;
    archive.require(left == static_cast<std::int64_t>(size_of(array.type)), key, "its elements do not fit its shape");
}

ArrayView DeviceCopy::upload(const Stream& stream, const ArrayView& array, Progress& progress) {
    if (!stream.is_cuda() || !array) return array;
    const std::size_t bytes = array.count() * size_of(array.type);
    if (bytes > capacity_) {
        require_memory(stream.device(), bytes);
        stream.synchronize();  // Kernels may still be reading the last copy.
        memory_ = Memory(stream.device(), Memory::Kind::device, bytes);
        capacity_ = bytes;
    }
    in_pieces(progress, bytes, 1 << 22, [&](std::size_t first, std::size_t end) {
        stream.copy(memory_.data() + first, array.data + first, end - first);
        stream.synchronize();
    });
    ArrayView copy = array;
    copy.data = memory_.data();
    copy.device = stream.device().index();
    return copy;
}

std::vector<Parameter> array_file_parameters() {
    return joined({array_reading_parameters(), leading_axis_parameters(), sequence_parameters()});
}

std::size_t shown_bytes(const ArrayLayout& layout) {
    std::size_t bytes = size_of(layout.array.type);
    for (int axis = layout.leading_axes; axis < layout.array.rank; ++axis) bytes *= layout.array.shape[axis];
    return bytes;
}

std::vector<Parameter> leading_axis_parameters() {
    std::vector<Parameter> parameters;
    parameters.reserve(max_leading_axes);
    for (int axis = 0; axis < max_leading_axes; ++axis) {
        parameters.push_back(
            {.key = index_key(axis),
             .label = fmt::format("Index {}", axis),
             .kind = Parameter::Kind::integer,
             .initial = "0",
             .min = 0,
             .max = INT32_MAX,
             .help = "The place along one of the leading axes of an array that has more than the view takes."});
    }
    return parameters;
}

void LeadingAxes::keep_within(Settings& settings) const {
    for (int axis = 0; axis < max_leading_axes; ++axis) {
        const std::int64_t last = axis < layout_.leading_axes ? layout_.array.shape[axis] - 1 : 0;
        if (settings.integer(index_key(axis)) > last) settings.adopt(index_key(axis), last);
    }
}

ArrayView LeadingAxes::select(const Settings& settings) const {
    ArrayView array = layout_.array;
    for (int axis = 0; axis < max_leading_axes; ++axis) {
        const int index = settings.integer(index_key(axis));
        const std::int64_t length = axis < layout_.leading_axes ? array.shape[0] : 1;
        if (index >= length) {
            throw InputError(fmt::format("{} cannot be {}: {}", index_key(axis), index,
                                         length == 1 ? "the array has no such axis to move along"
                                                     : fmt::format("it must be from 0 to {}", length - 1)));
        }
        if (axis < layout_.leading_axes) array = array.select(0, index);
    }
    return array;
}

void LeadingAxes::report(ParameterReport& report) const {
    for (int axis = 0; axis < max_leading_axes; ++axis) {
        report.hide(index_key(axis), axis >= layout_.leading_axes);
        report.span(index_key(axis), 0, static_cast<double>(layout_.array.shape[axis] - 1));
    }
}

void ArraySource::show(const ArrayLayout& layout, const Settings& settings, const ViewData& attached,
                       Progress& progress) {
    const LeadingAxes axes(layout);
    const ArrayView part = axes.select(settings);
    shown_.values = values_.upload(*stream_, attached.values);
    shown_.faces = faces_.upload(*stream_, attached.faces);
    show_part(part, progress);
    axes_ = axes;
}

void ArraySource::update(const Settings& settings) {
    const ArrayView part = axes_.select(settings);  // A wrong index must leave the view as it was.
    view_->update(settings);
    if (part.data != selected_) show_part(part, unwatched());
}

void ArraySource::show_part(const ArrayView& part, Progress& progress) {
    shown_.array = array_.upload(*stream_, part, progress);
    view_->show(shown_);
    selected_ = part.data;
}

}  // namespace warpglass
