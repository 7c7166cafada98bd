#include "io/npy.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/in_pieces.hpp"
#include "core/input_error.hpp"
#include "io/body_array.hpp"
#include "io/byte_source.hpp"
#include "io/refusal.hpp"

namespace warpglass::io {
namespace {

bool is_transposed(const NpyHeader& header) {
    return header.fortran_order && header.shape.size() > 1;
}

ReadNext reader_of(std::string_view bytes) {
    return [bytes](std::span<std::byte> to) mutable {
        bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(to.data()), to.size()));
    };
}

// A dataset with all but its elements. Throws InputError if they would be past a limit.
Dataset described_by(const NpyHeader& header, const ReadOptions& options) {
    Dataset dataset{.array = {header.format.element, header.shape, {}}, .comment = header.comment};
    if (!header.fields.empty()) {
        checked_bytes({static_cast<std::int64_t>(header.count * header.element_bytes)}, header.format.element,
                      Dataset::max_unpacked_bytes);
        return dataset;
    }
    for (const ArrayKind kind : all_array_kinds) {
        if (kind != ArrayKind::mesh && dataset.comment.starts_with(kind_comment(kind))) dataset.kind = kind;
    }
    const ArrayShape& shape = dataset.array.shape;
    if (dataset.comment.starts_with(kind_comment(ArrayKind::image, Dataset::Axes::picture)) && shape.size() == 3 &&
        shape[2] <= 4)
        dataset.axes = Dataset::Axes::picture;
    checked_bytes(shape, header.format.element,
                  is_transposed(header) ? Dataset::max_unpacked_bytes : Dataset::max_bytes);
    check_volume_limits(shape, header.format.element, options.kind ? options.kind : dataset.kind);
    return dataset;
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
    Dataset dataset = described_by(header, options);
    append_pieces(dataset.array.bytes, bytes, progress, [&](std::size_t /*done*/, std::span<std::byte> piece) {
        read(piece);
        if (header.format.order != std::endian::native) swap_bytes(header.format.element, piece);
    });
    if (!header.fields.empty())
        return {.array = {}, .bodies = bodies_of_records(header, dataset.array.bytes, options.columns, progress)};
    if (is_transposed(header)) dataset.array = from_fortran_order(dataset.array, progress);
    return dataset;
}

Dataset read_npy(std::string_view bytes, Progress& progress) {
    return read_npy(bytes.size(), reader_of(bytes), {}, progress);
}

void check_npy_limits(std::string_view start, const ReadOptions& options) {
    NpyHeader header;
    try {
        header = read_npy_header(start.size(), reader_of(start));
    } catch (const InputError&) {
        return;  // The header may only be longer than this start.
    }
    described_by(header, options);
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
