#include "scenes/volume/document.hpp"

#include <algorithm>
#include <cmath>

#include "io/gzip.hpp"
#include "io/npy.hpp"
#include "io/nrrd.hpp"
#include "platform/file.hpp"
#include "platform/host.hpp"
#include "scenes/array_file.hpp"
#include "scenes/volume/parameters.hpp"

namespace warpglass::volume {
namespace {

constexpr std::size_t max_file_bytes = io::Volume::max_bytes + (1 << 20);  // with room for a header

Claim claim(const FileHead& head) {
    const std::string bytes = head.unpacked();
    if (io::is_nrrd(bytes)) return Claim::certain;
    if (const std::optional<Claim> of_array = claim_array(head, ArrayKind::volume)) return *of_array;
    // Raw values can look like any other format, so the name has the last word.
    const bool named = head.extension == ".raw" || head.extension == ".nrrd" || head.extension == ".nhdr";
    return named ? Claim::certain : Claim::none;
}

io::Volume read_volume(const ReadRequest& request, VolumeDocument& document) {
    // Raw values may start like gzip by chance, so they need the name as well.
    const bool named_packed = platform::extension_of(request.path) == ".gz";
    const std::string start = io::gunzip_start(request.contents, 16);
    const bool packed = io::is_gzip(request.contents) && (named_packed || io::is_npy(start) || io::is_nrrd(start));
    const std::string unpacked = packed ? io::gunzip(request.contents, max_file_bytes, request.progress) : "";
    const std::string_view bytes = packed ? unpacked : request.contents;
    const std::string extension = platform::extension_of(named_packed ? request.path.stem() : request.path);

    if (io::is_npy(bytes) || extension == ".npy") {
        io::Volume volume{read_array(bytes, request.progress)};
        offer_other_kinds(document, request, volume.array, ArrayKind::volume);
        return volume;
    }
    if (io::is_nrrd(bytes) || extension == ".nrrd" || extension == ".nhdr") {
        const auto read_beside = [&](const std::string& name) {
            const std::filesystem::path path = request.path.parent_path() / name;
            std::error_code error;
            if (std::filesystem::exists(path, error) && !std::filesystem::is_regular_file(path, error))
                throw InputError("its data file, " + path.string() + ", is not a regular file");
            return platform::read_file(path, max_file_bytes, &request.progress);
        };
        return io::read_nrrd(bytes, read_beside, request.progress);
    }
    document.is_raw = true;
    return io::read_raw_volume(bytes, request.path.filename().string(),
                               io::parse_volume_size(request.settings[scene_keys::raw_size]),
                               io::number_format_named(request.settings[scene_keys::raw_type]), request.progress);
}

std::unique_ptr<Document> read(const ReadRequest& request) {
    auto document = std::make_unique<VolumeDocument>();
    document->volume = read_volume(request, *document);
    const ArrayView array = lay_out(document->volume.array.view(), ArrayKind::volume).array;
    const std::int64_t* last_axes = array.shape + array.rank - 3;
    const std::size_t voxels = io::checked_voxels({.size = {last_axes[2], last_axes[1], last_axes[0]}});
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
            .extensions = {".nrrd", ".nhdr", ".npy", ".raw"},
            .max_bytes = max_array_file_bytes,
            .claim = claim,
            .read = read,
            .blank = []() -> std::unique_ptr<Document> { return std::make_unique<VolumeDocument>(); }};
}

}  // namespace warpglass::volume
