#include "io/npy.hpp"

#include <algorithm>

#include "core/in_pieces.hpp"
#include "io/body_array.hpp"
#include "io/byte_source.hpp"
#include "io/refusal.hpp"

namespace warpglass::io {
namespace {

void take_stated_kind(Dataset& dataset) {
    for (const ArrayKind kind : {ArrayKind::plot, ArrayKind::points, ArrayKind::image, ArrayKind::volume}) {
        if (dataset.comment.starts_with(kind_comment(kind))) dataset.kind = kind;
    }
    const ArrayShape& shape = dataset.array.shape;
    if (dataset.comment.starts_with(kind_comment(ArrayKind::image, Dataset::Axes::picture)) && shape.size() == 3 &&
        shape[2] <= 4)
        dataset.axes = Dataset::Axes::picture;
}

HostArray from_fortran_order(const HostArray& stored, Progress& progress) {
    ArrayShape lengths = stored.shape;
    std::erase(lengths, 1);
    std::ranges::reverse(lengths);
    ArrayView array = ArrayView::dense(stored.bytes.data(), stored.type, lengths);
    std::reverse(array.shape, array.shape + array.rank);
    std::reverse(array.strides, array.strides + array.rank);
    HostArray result = packed(array, progress);
    result.shape = stored.shape;
    return result;
}

}  // namespace

Dataset read_npy(std::size_t size, const ReadNext& read, const ReadOptions& options, Progress& progress) {
    const NpyHeader header = read_npy_header(size, read);
    const std::size_t bytes = header.count * header.element_bytes;
    if (bytes > size - header.data_offset) {
        refuse_at(size, fmt::format("the file ends early: shape {} needs {} bytes", shape_text(header.shape),
                                    header.data_offset + bytes));
    }
    const bool is_plain = header.fields.empty();
    const bool is_transposed = is_plain && header.fortran_order && header.shape.size() > 1;
    checked_bytes(is_plain ? header.shape : ArrayShape{static_cast<std::int64_t>(bytes)}, header.format.element,
                  is_plain && !is_transposed ? Dataset::max_bytes : Dataset::max_unpacked_bytes);

    Dataset dataset{.array = {header.format.element, header.shape, {}}, .comment = header.comment};
    append_pieces(dataset.array.bytes, bytes, progress, [&](std::size_t /*done*/, std::span<std::byte> piece) {
        read(piece);
        if (header.format.order != std::endian::native) swap_bytes(header.format.element, piece);
    });
    if (!is_plain)
        return {.array = {}, .bodies = bodies_of_records(header, dataset.array.bytes, options.columns, progress)};
    if (is_transposed) dataset.array = from_fortran_order(dataset.array, progress);
    take_stated_kind(dataset);
    return dataset;
}

Dataset read_npy(std::string_view bytes, Progress& progress) {
    const auto read = [&](std::span<std::byte> to) {
        bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(to.data()), to.size()));
    };
    return read_npy(bytes.size(), read, {}, progress);
}

std::string kind_comment(ArrayKind kind, Dataset::Axes axes) {
    return fmt::format(" kind={}{}", name_of(kind), axes == Dataset::Axes::picture ? " axes=picture" : "");
}

std::string write_npy(ElementType element, std::span<const std::size_t> shape, std::span<const std::byte> elements,
                      Progress& progress, std::string_view comment) {
    std::string bytes = write_npy_header(element, {shape.begin(), shape.end()}, comment);
    bytes.reserve(bytes.size() + elements.size());
    in_pieces(progress, elements.size(), 1 << 20, [&](std::size_t first, std::size_t end) {
        bytes.append(reinterpret_cast<const char*>(&elements[first]), end - first);
    });
    return bytes;
}

}  // namespace warpglass::io
