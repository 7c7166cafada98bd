#include "scenes/arrays/array_export.hpp"

#include <algorithm>
#include <cstring>

#include "io/dataset.hpp"
#include "io/npy.hpp"
#include "io/ply.hpp"
#include "io/png.hpp"
#include "io/raster.hpp"
#include "io/value_coding.hpp"
#include "layers/field/field_layer.hpp"
#include "layers/volume/volume_layer.hpp"
#include "platform/host.hpp"
#include "scenes/arrays/document.hpp"
#include "views/colour/element_colours.hpp"

namespace warpglass {
namespace {

// NumPy has no bfloat16. It is the upper half of a float, which so holds each value exactly.
HostArray without_bfloat16(HostArray array) {
    if (array.type != ElementType::bfloat16) return array;
    platform::require_host_memory(2 * array.bytes.size());
    HostArray floats{ElementType::float32, array.shape, std::vector<std::byte>(2 * array.bytes.size())};
    for (std::size_t at = 0; at < array.bytes.size(); at += 2)
        std::memcpy(&floats.bytes[2 * at + 2], &array.bytes[at], 2);
    return floats;
}

std::string to_npy(const ArrayView& array, ArrayKind kind, ArrayFacts::Axes axes, const Stream& stream,
                   Progress& progress) {
    Progress gathering = progress.part(0, 0.8F), writing = progress.part(0.8F, 1);
    const HostArray on_host = without_bfloat16(download(array, stream, gathering));
    return io::write_npy(on_host.type, std::vector<std::size_t>(on_host.shape.begin(), on_host.shape.end()),
                         on_host.bytes, writing,
                         io::kind_comment(kind == ArrayKind::mesh ? ArrayKind::points : kind, axes));
}

std::string export_field(FieldLayer& field, std::string_view extension, const Stream& stream, Progress& progress) {
    Progress packing = progress.part(0, 0.6F), encoding = progress.part(0.6F, 1);
    if (extension == ".png") {
        auto [format, samples] = field.pack_colours(packing);
        return io::encode_png({.size = field.source().size(),
                               .channels = format.channels,
                               .element = format.sample_bytes == 1 ? ElementType::uint8 : ElementType::uint16,
                               .samples = std::move(samples)},
                              encoding);
    }
    ArrayView values = field.values(packing);
    values.device = stream.device().index();
    const bool has_alpha = values.shape[2] == 2 && field.source().has_alpha();
    return to_npy(values.shape[2] == 1 ? values.select(2, 0) : values, ArrayKind::image,
                  has_alpha ? ArrayFacts::Axes::picture : ArrayFacts::Axes::by_shape, stream, encoding);
}

std::string export_surface(const VolumeLayer& volume, Progress& progress) {
    const volume::SurfaceTriangles surface = volume.surface();
    return io::write_ply(
        ArrayView::dense(surface.places.data(), ElementType::float32, {std::ssize(surface.places), 3}), {},
        ArrayView::dense(surface.indices.data(), ElementType::uint32, {std::ssize(surface.indices) / 3, 3}), progress);
}

HostArray counted_from_zero(HostArray faces, std::int64_t vertices) {
    const Stream host{Device()};
    const Interval indices = ValueScanner(host).scan_now(faces.view()).extremes;
    return indices == Interval{1, static_cast<double>(vertices)}
               ? io::decoded(std::move(faces), {.scales = {{1, -1}}}, unwatched())
               : std::move(faces);
}

std::string export_geometry(const LayerData& shown, ArrayKind kind, const Stream& stream, Progress& progress) {
    HostArray array = download(shown.array, stream, unwatched()), values = download(shown.values, stream, unwatched()),
              faces = download(kind == ArrayKind::mesh ? shown.extra : ArrayView{}, stream, unwatched());
    if (array.shape.size() == 3) {
        const std::int64_t rows = array.shape[0] * array.shape[1];
        array.shape = {rows, array.shape[2]};
        if (!values.bytes.empty()) values.shape = {rows, values.view().count() / rows};
    }
    if (!faces.bytes.empty()) faces = counted_from_zero(std::move(faces), array.shape[0]);
    const auto view_of = [](const HostArray& held) { return held.bytes.empty() ? ArrayView{} : held.view(); };
    const PositionsAndValues rows = PositionsAndValues::of(array.view(), view_of(values), -1);
    return io::write_ply(rows.positions, rows.values, view_of(faces), progress);
}

}  // namespace

std::vector<ExportFormat> export_formats(ArrayKind kind) {
    const ExportFormat npy{".npy", "NumPy array"};
    switch (kind) {
        case ArrayKind::image: return {npy, {".png", "PNG image at full size"}};
        case ArrayKind::volume: return {npy, {".ply", "PLY mesh of the surface"}};
        case ArrayKind::points:
        case ArrayKind::mesh: return {npy, {".ply", "PLY"}};
        default: return {npy};
    }
}

std::string export_layer(Layer& layer, const LayerData& shown, ArrayKind kind, std::string_view extension,
                         const Stream& stream, Progress& progress) {
    if (kind == ArrayKind::image) return export_field(dynamic_cast<FieldLayer&>(layer), extension, stream, progress);
    if (extension == ".npy") return to_npy(shown.array, kind, ArrayFacts::Axes::by_shape, stream, progress);
    if (kind == ArrayKind::volume) return export_surface(dynamic_cast<const VolumeLayer&>(layer), progress);
    return export_geometry(shown, kind, stream, progress);
}

std::string export_whole(const StoredArray& stored, ArrayKind kind, const Stream& stream, Progress& progress) {
    const std::span<const double> steps = stored.series ? stored.series->steps : std::span<const double>();
    double index = 0;
    if (std::ranges::all_of(steps, [&](double step) { return step == index++; }))
        return to_npy(stored.array, kind, ArrayFacts::Axes::by_shape, stream, progress);
    const HostArray numbers = download(stored.array, stream, unwatched());
    std::vector<double> rows;
    rows.reserve(2 * steps.size());
    for (std::size_t row = 0; row < steps.size(); ++row)
        rows.insert(rows.end(), {steps[row], load_scalar<double>(numbers.type, &numbers.bytes[row * sizeof(double)])});
    return to_npy(ArrayView::dense(rows.data(), ElementType::float64, {std::ssize(steps), 2}), kind,
                  ArrayFacts::Axes::by_shape, stream, progress);
}

}  // namespace warpglass
