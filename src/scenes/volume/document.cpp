#include "scenes/volume/document.hpp"

#include <algorithm>
#include <cmath>

#include "platform/host.hpp"
#include "scenes/array_file.hpp"
#include "scenes/volume/parameters.hpp"

namespace warpglass::volume {
namespace {

std::unique_ptr<Document> read(const ReadRequest& request) {
    auto document = std::make_unique<VolumeDocument>();
    io::Dataset& dataset = *request.dataset;
    offer_other_kinds(*document, request, ArrayKind::volume);
    document->volume = {std::move(dataset.array), dataset.spacing, dataset.is_anatomical};
    const ArrayView array = document->layout().array;
    const std::int64_t* last_axes = array.shape + array.rank - 3;
    const std::size_t voxels = io::checked_voxels({{last_axes[2], last_axes[1], last_axes[0]}, dataset.spacing});
    document->assignments = file_assignments(request.device.backend());
    if (last_axes[0] == 1) document->assignments.emplace_back("view=slice");
    // A file is drawn only when something changes, so even the CPU can afford every pixel of a small one.
    if (voxels <= 1 << 22) document->assignments.emplace_back("detail=1");
    return document;
}

template <class Real>
HostArray values_of(const VolumeDocument::Quantised& quantised, ElementType type) {
    const auto& [shape, min, max, sum, not_finite] = quantised.facts;
    platform::require_host_memory(quantised.levels.size() * sizeof(Real));
    HostArray array{type,
                    {shape.size[2], shape.size[1], shape.size[0]},
                    std::vector<std::byte>(quantised.levels.size() * sizeof(Real))};
    for (std::size_t i = 0; i < quantised.levels.size(); ++i) {
        const auto value = static_cast<Real>(std::lerp(min, max, quantised.levels[i] / 65535.0));
        std::memcpy(&array.bytes[i * sizeof value], &value, sizeof value);
    }
    return array;
}

void exchange_quantised(StateArchive& archive, VolumeDocument::Quantised& quantised, io::Volume& volume) {
    const auto& facts = quantised.facts;
    archive.value("facts", quantised.facts);
    archive.vector("levels", quantised.levels);
    if (!archive.is_loading()) return;
    archive.require(io::checked_voxels(facts.shape) == quantised.levels.size() &&
                        std::isfinite(facts.max - facts.min) && facts.max >= facts.min,
                    "facts", "the volume's values do not fit its size and range");
    // Floats hold the ends of such a range exactly, and tell its levels apart.
    const auto is_whole = [](double end) { return end == std::floor(end) && std::abs(end) <= 65536; };
    const bool suits_float = is_whole(facts.min) && is_whole(facts.max);
    volume = {suits_float ? values_of<float>(quantised, ElementType::float32)
                          : values_of<double>(quantised, ElementType::float64),
              facts.shape.spacing};
}

}  // namespace

void VolumeDocument::exchange_state(StateArchive& archive) {
    if (archive.is_loading() && archive.has("facts")) quantised = Quantised{};
    if (quantised) return exchange_quantised(archive, *quantised, volume);
    exchange_array(archive, "array", volume.array);
    archive.value("spacing", volume.spacing);
    std::uint8_t is_anatomical = volume.is_anatomical ? 1 : 0;
    archive.value("is_anatomical", is_anatomical);
    if (!archive.is_loading()) return;
    volume.is_anatomical = is_anatomical != 0;
    io::checked_voxels({.spacing = volume.spacing});
}

FileReader file_reader() {
    return {.kind = "Volumes",
            .extensions = {".nrrd", ".nhdr", ".nii", ".nii.gz", ".tif", ".tiff", ".h5", ".hdf5", ".nc", ".npy", ".npz",
                           ".raw"},
            .takes_datasets = true,
            .read = read,
            .blank = []() -> std::unique_ptr<Document> { return std::make_unique<VolumeDocument>(); }};
}

}  // namespace warpglass::volume
