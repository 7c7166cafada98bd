#include "io/dataset.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/bytes_text.hpp"
#include "core/input_error.hpp"
#include "core/text.hpp"
#include "io/byte_source.hpp"
#include "io/volume.hpp"

namespace warpglass::io {
namespace {

std::string listed(const std::vector<std::string>& names) {
    constexpr std::size_t most = 12;
    std::vector<std::string> shown;
    for (std::size_t i = 0; i < std::min(names.size(), most); ++i) shown.push_back(excerpt(names[i]));
    if (names.size() > most) shown.push_back(fmt::format("and {} more", names.size() - most));
    return fmt::format("{}", fmt::join(shown, ", "));
}

template <std::size_t Bytes>
void gather(const std::byte* from, std::int64_t stride, std::span<std::byte> to) {
    for (std::size_t at = 0; at < to.size(); at += Bytes, from += stride) std::memcpy(&to[at], from, Bytes);
}

void gather(const std::byte* from, std::int64_t stride, std::size_t size, std::span<std::byte> to) {
    if (stride == static_cast<std::int64_t>(size)) return void(std::memcpy(to.data(), from, to.size()));
    switch (size) {
        case 1: return gather<1>(from, stride, to);
        case 2: return gather<2>(from, stride, to);
        case 4: return gather<4>(from, stride, to);
        case 8: return gather<8>(from, stride, to);
        default: return gather<16>(from, stride, to);
    }
}

// Joins each axis to the next where they run on without a gap, so that rows are as long as they can be.
ArrayView with_long_rows(const ArrayView& given) {
    ArrayView array = given.squeezed();
    if (array.rank == 0) return array.with_new_axis(0);
    for (int last = array.rank - 1; last > 0 && array.strides[last - 1] == array.strides[last] * array.shape[last];
         last = --array.rank - 1) {
        array.shape[last - 1] *= array.shape[last];
        array.strides[last - 1] = array.strides[last];
    }
    return array;
}

}  // namespace

std::size_t choose_array(Dataset& dataset, const std::vector<NamedArray>& arrays, const std::string& wanted,
                         const std::vector<LeftOut>& left_out) {
    constexpr std::size_t max_named = 4;
    for (const auto& [name, cause] : left_out) {
        if (arrays.empty() || name == wanted || "/" + name == wanted)
            throw InputError(fmt::format("{} cannot be read: {}", excerpt(name), cause));
        if (dataset.notices.size() < max_named)
            dataset.notices.push_back(fmt::format("{} is left out: {}", excerpt(name), cause));
    }
    if (left_out.size() > max_named)
        dataset.notices.push_back(fmt::format("{} arrays are left out in all", left_out.size()));
    if (arrays.empty()) throw InputError("it holds no array of numbers");
    for (const NamedArray& array : arrays) dataset.names.push_back(array.name);
    auto chosen = std::ranges::max_element(arrays, {}, &NamedArray::weight);
    if (wanted == every_array ? std::ranges::count(dataset.names, wanted) > 0 : !wanted.empty()) {
        // HDF5's users write paths both with and without the first slash.
        chosen = std::ranges::find_if(
            arrays, [&](const auto& each) { return each.name == wanted || "/" + each.name == wanted; });
        if (chosen == arrays.end())
            throw InputError(fmt::format("it has no array {}: there are {}", excerpt(wanted), listed(dataset.names)));
    } else if (wanted.empty() && arrays.size() > 1) {
        dataset.notices.push_back(
            fmt::format("{} is shown: set array to choose among {}", excerpt(chosen->name), listed(dataset.names)));
    }
    dataset.name = chosen->name;
    return chosen - arrays.begin();
}

std::string label_with_units(const std::string& name, const std::string& units) {
    constexpr std::size_t longest = 200;
    std::string label = name.empty() || units.empty() ? name + units : fmt::format("{} ({})", name, units);
    std::ranges::replace_if(
        label, [](unsigned char letter) { return letter < ' '; }, ' ');
    return label.substr(0, longest);
}

bool are_steps(std::span<const double> places) {
    const auto is_whole = [](double place) { return std::abs(place) <= 0x1p53 && place == std::floor(place); };
    return std::ranges::all_of(places, is_whole) && std::ranges::is_sorted(places) && !places.empty() &&
           places.front() < places.back();
}

std::size_t checked_bytes(const ArrayShape& shape, ElementType type, std::size_t max_bytes) {
    auto bytes = static_cast<double>(size_of(type));
    for (const std::int64_t length : shape) {
        if (length < 1) throw InputError(fmt::format("an array of shape {} has no elements", shape_text(shape)));
        bytes *= static_cast<double>(length);
    }
    if (bytes > static_cast<double>(max_bytes)) {
        throw InputError(fmt::format("its {} values of shape {} are too many: the limit is {}", name_of(type),
                                     shape_text(shape), bytes_text(max_bytes)));
    }
    return static_cast<std::size_t>(bytes);
}

void check_volume_limits(const ArrayShape& shape, ElementType type, std::optional<ArrayKind> kind) {
    if (kind.value_or(usual_kind(shape, type)) != ArrayKind::volume) return;
    ArrayShape lengths = shape;
    std::erase(lengths, 1);
    Volume::Dimensions volume;
    std::copy_n(lengths.rbegin(), std::min(lengths.size(), volume.size.size()), volume.size.begin());
    checked_voxels(volume);
}

HostArray packed(const ArrayView& array, Progress& progress, std::endian order) {
    HostArray copy{array.type, array.lengths(), {}};
    const ArrayView rows = with_long_rows(array);
    const std::size_t size = size_of(array.type), length = rows.shape[rows.rank - 1];
    append_pieces(copy.bytes, array.count() * size, progress, [&](std::size_t done, std::span<std::byte> piece) {
        for (std::size_t at = 0; at < piece.size();) {
            const std::size_t index = (done + at) / size;
            const std::size_t bytes = std::min((length - index % length) * size, piece.size() - at);
            gather(rows.at_flat(static_cast<std::int64_t>(index)), rows.strides[rows.rank - 1], size,
                   piece.subspan(at, bytes));
            at += bytes;
        }
        if (order != std::endian::native) swap_bytes(array.type, piece);
    });
    return copy;
}

}  // namespace warpglass::io
