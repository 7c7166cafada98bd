#include "scenes/volume/document.hpp"

#include <algorithm>
#include <cmath>

#include "io/gzip.hpp"
#include "io/npy.hpp"
#include "io/nrrd.hpp"
#include "platform/file.hpp"
#include "scenes/array_file.hpp"

namespace warpglass::volume {
namespace {

constexpr std::size_t max_file_bytes = io::Volume::max_bytes + (1 << 20);  // with room for a header

Claim claim(const FileHead& head) {
    const std::string bytes = head.unpacked();
    if (io::is_nrrd(bytes)) return Claim::certain;
    if (const std::optional<Claim> by_shape = claim_array(head, ArrayKind::volume)) return *by_shape;
    // Raw values can look like any other format, so the name has the last word.
    const bool named = head.extension == ".raw" || head.extension == ".nrrd" || head.extension == ".nhdr";
    return named ? Claim::certain : Claim::none;
}

io::Volume read_volume(const ReadRequest& request) {
    // Raw values may start like gzip by chance, so they need the name as well.
    const bool named_packed = platform::extension_of(request.path) == ".gz";
    const std::string start = io::gunzip_start(request.contents, 16);
    const bool packed = io::is_gzip(request.contents) && (named_packed || io::is_npy(start) || io::is_nrrd(start));
    const std::string unpacked = packed ? io::gunzip(request.contents, max_file_bytes, request.progress) : "";
    const std::string_view bytes = packed ? unpacked : request.contents;
    const std::string extension = platform::extension_of(named_packed ? request.path.stem() : request.path);

    if (io::is_npy(bytes) || extension == ".npy") return io::read_npy_volume(bytes, request.progress);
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
    return io::read_raw_volume(bytes, request.path.filename().string(),
                               io::parse_volume_size(request.settings.text("raw_size")),
                               io::number_format_named(request.settings.text("raw_type")), request.progress);
}

std::unique_ptr<Document> read(const ReadRequest& request) {
    auto document = std::make_unique<VolumeDocument>();
    document->volume = read_volume(request);
    document->assignments = {"source=file", "transfer=ember", "density=100", "threshold=0.4", "slice=0.5"};
    if (document->volume.facts.size[2] == 1) document->assignments.emplace_back("view=slice");
    return document;
}

}  // namespace

void VolumeDocument::exchange_state(StateArchive& archive) {
    archive.value("facts", volume.facts);
    archive.vector("levels", volume.levels);
    const io::Volume::Facts& facts = volume.facts;
    if (io::checked_voxels(facts) != volume.levels.size() || !std::isfinite(facts.max - facts.min) ||
        facts.max < facts.min)
        throw InputError("the saved volume's values do not fit its size and range");
}

FileReader file_reader() {
    return {.kind = "Volumes",
            .extensions = {".nrrd", ".nhdr", ".npy", ".raw"},
            .max_bytes = max_file_bytes,
            .claim = claim,
            .read = read,
            .blank = []() -> std::unique_ptr<Document> { return std::make_unique<VolumeDocument>(); }};
}

}  // namespace warpglass::volume
