#include "scenes/array_file.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "io/npy.hpp"

namespace warpglass {
namespace {

constexpr int max_leading_axes = ArrayView::max_rank - 2;

std::string index_key(int axis) {
    return fmt::format("index{}", axis);
}

}  // namespace

std::optional<Claim> claim_array(const FileHead& head, ArrayKind kind) {
    const std::string bytes = head.unpacked();
    if (!io::is_npy(bytes)) return std::nullopt;
    const std::optional<io::NpyHeader> header = io::peek_npy_header(bytes);
    // Seven columns are bodies, and the reader of bodies also says what is wrong with a broken header.
    if (!header || (header->shape.size() == 2 && header->shape[1] == 7)) return Claim::none;
    return usual_kind(header->lengths(), header->format.element) == kind ? Claim::likely : Claim::none;
}

bool holds_npy(std::string_view contents) {
    return io::is_npy(io::is_gzip(contents) ? io::gunzip_start(contents, 16) : contents.substr(0, 16));
}

HostArray read_array(std::string_view contents, Progress& progress) {
    constexpr std::size_t max_unpacked_bytes = std::size_t{4} << 30;
    std::string unpacked;
    if (io::is_gzip(contents)) contents = unpacked = io::gunzip(contents, max_unpacked_bytes, progress);
    HostArray array = io::read_npy_array(contents, progress);
    // Room is kept for an axis of channels.
    if (array.shape.size() >= ArrayView::max_rank) std::erase(array.shape, 1);
    array.view().require_readable_on(-1);
    return array;
}

void offer_other_kinds(Document& document, const ReadRequest& request, const HostArray& array, ArrayKind kind) {
    std::vector<ArrayKind> kinds = other_likely_kinds(array.shape, array.type);
    kinds.insert(kinds.begin(), usual_kind(array.shape, array.type));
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

DeviceArray::DeviceArray(const Stream& stream, const HostArray& array, Progress& progress) : view_(array.view()) {
    if (!stream.is_cuda()) return;
    require_memory(stream.device(), array.bytes.size());
    memory_ = Memory(stream.device(), Memory::Kind::device, array.bytes.size());
    in_pieces(progress, array.bytes.size(), 1 << 22, [&](std::size_t first, std::size_t end) {
        stream.copy(memory_.data() + first, &array.bytes[first], end - first);
        stream.synchronize();
    });
    view_.data = memory_.data();
    view_.device = stream.device().index();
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

}  // namespace warpglass
