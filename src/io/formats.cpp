#include "io/formats.hpp"

#include <algorithm>
#include <utility>

#include "io/figure_table.hpp"
#include "io/gzip.hpp"
#include "io/hdf5.hpp"
#include "io/netcdf.hpp"
#include "io/nifti.hpp"
#include "io/npy.hpp"
#include "io/npz.hpp"
#include "io/other_formats.hpp"
#include "io/ply.hpp"
#include "io/raster.hpp"
#include "io/raw.hpp"
#include "io/refusal.hpp"
#include "io/text_encoding.hpp"
#include "io/tiff.hpp"
#include "io/volume.hpp"
#include "platform/file.hpp"
#include "platform/host.hpp"

namespace warpglass::io {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_whole_bytes = Dataset::max_unpacked_bytes + (1 << 20);  // with room for a header

struct Input {
    const fs::path& path;
    const FileHead& head;
    ByteSource& source;
    const ReadOptions& options;
    Progress& progress;
    std::vector<fs::path>& other_files;

    std::string_view all() const { return source.all(max_whole_bytes, progress); }
};

std::string read_beside(const Input& input, const fs::path& path) {
    std::error_code error;
    if (fs::exists(path, error) && !fs::is_regular_file(path, error))
        throw InputError("its data file, " + path.string() + ", is not a regular file");
    input.other_files.push_back(path);
    return platform::read_file(path, max_whole_bytes, &input.progress);
}

// The file beside this one with the other extension, gzipped or not. Empty if there is none.
fs::path other_of_pair(const fs::path& path, const std::string& extension) {
    const fs::path plain = platform::extension_of(path) == ".gz" ? path.parent_path() / path.stem() : path;
    std::string capitals = extension;
    for (char& letter : capitals) letter = letter == '.' ? letter : static_cast<char>(letter - 'a' + 'A');
    for (const std::string& ending : {extension, extension + ".gz", capitals}) {
        fs::path other = fs::path(plain).replace_extension(ending);
        if (std::error_code ignored; fs::exists(other, ignored)) return other;
    }
    return {};
}

Dataset from_picture(const Input& input) {
    Raster raster = read_raster(input.all(), input.progress);
    Dataset dataset{{raster.element, {raster.size.height, raster.size.width}, std::move(raster.samples)}};
    if (raster.channels > 1) dataset.array.shape.push_back(raster.channels);
    dataset.axes = raster.channels > 1 ? Dataset::Axes::picture : Dataset::Axes::grid;
    dataset.kind = ArrayKind::image;
    dataset.white = raster.white;
    dataset.is_linear = raster.is_linear;
    dataset.notices = std::move(raster.notices);
    return dataset;
}

Dataset from_npy(const Input& input) {
    std::size_t offset = 0;
    const auto read = [&](std::span<std::byte> to) {
        input.source.read(std::exchange(offset, offset + to.size()), to);
    };
    return read_npy(input.source.size(), read, input.options, input.progress);
}

Dataset from_nrrd(const Input& input) {
    return read_nrrd(
        input.all(), [&](const std::string& name) { return read_beside(input, input.path.parent_path() / name); },
        input.progress);
}

Dataset from_nifti(const Input& input) {
    const auto read_image = [&](const std::string& /*name*/) {
        const fs::path path = other_of_pair(input.path, ".img");
        if (path.empty()) throw InputError("it is the header of a NIfTI pair, and no .img or .img.gz lies beside it");
        std::string bytes = read_beside(input, path);
        return platform::extension_of(path) == ".gz" ? gunzip(bytes, max_whole_bytes, input.progress)
                                                     : std::move(bytes);
    };
    return read_nifti(input.all(), read_image, input.progress);
}

Dataset from_ply(const Input& input) {
    return read_ply(
        input.all(), [&](const std::string& name) { return read_beside(input, input.path.parent_path() / name); },
        input.options, input.progress);
}

Dataset from_raw(const Input& input) {
    return read_raw(input.all(), input.path.filename().string(), input.options, input.progress);
}

struct Format {
    std::vector<std::string> extensions;
    bool (*has_magic)(std::string_view start);
    Dataset (*read)(const Input& input);
    // For a format that is held whole before it is decoded, so that its limits are judged from the file's head.
    void (*check_limits)(const Input& input) = nullptr;
};

const std::vector<Format>& formats() {
    static const std::vector<Format> all{
        {{".npy"},
         is_npy,
         from_npy,
         [](const Input& in) {
             if (in.head.is_gzipped) check_npy_limits(in.head.bytes, in.options);
         }},
        {{".npz"}, is_zip, [](const Input& in) { return read_npz(in.source, in.options, in.progress); }},
        {{".png", ".jpg", ".jpeg", ".pbm", ".pgm", ".ppm", ".pnm", ".hdr"}, is_image_file, from_picture},
        {{".tif", ".tiff", ".btf"},
         is_tiff,
         [](const Input& in) { return read_tiff(in.source, in.options, in.progress); }},
        {{".nrrd", ".nhdr"}, is_nrrd, from_nrrd, [](const Input& in) { check_nrrd_limits(in.head.bytes); }},
        {{".nii"}, is_nifti, from_nifti, [](const Input& in) { check_nifti_limits(in.head.bytes); }},
        {{".h5", ".hdf5"}, is_hdf5, [](const Input& in) { return read_hdf5(in.source, in.options, in.progress); }},
        {{".nc"}, is_classic_netcdf, [](const Input& in) { return read_netcdf(in.source, in.options, in.progress); }},
        {{".ply"}, is_ply, from_ply},
        {{}, is_figure_table, [](const Input& in) { return read_figure_table(in.all(), in.options, in.progress); }},
        {{".raw"},
         [](std::string_view /*start*/) { return false; },
         from_raw,
         [](const Input& in) { check_raw_limits(in.path.filename().string(), in.options); }}};
    return all;
}

// The content outranks the name, so a broken file gets the message of the format that it is named for. But raw values
// can look like most formats, so there only the longest signatures count.
const Format* format_of(const FileHead& head) {
    if (head.extension == ".raw" && !is_npy(head.bytes) && !is_nrrd(head.bytes)) return &formats().back();
    for (const Format& format : formats()) {
        if (format.has_magic(head.bytes)) return &format;
    }
    for (const Format& format : formats()) {
        if (std::ranges::count(format.extensions, head.extension) > 0) return &format;
    }
    return nullptr;
}

// Doubles must be able to tell the samples' places apart.
void drop_unsound_coordinates(Dataset& dataset) {
    for (int i = 0; i < 3; ++i) {
        const double step = i == 1 ? std::abs(dataset.spacing[i]) : dataset.spacing[i];
        if (step > 1e-100 && step < 1e100 && std::abs(dataset.origin[i]) < 1e11 * step) continue;
        dataset.notices.push_back(
            fmt::format("its coordinates, from {:g} in steps of {:g}, are out of range and are not applied",
                        dataset.origin[i], dataset.spacing[i]));
        dataset.spacing = {1, 1, 1};
        dataset.origin = {};
        dataset.x_label = dataset.y_label = "";
    }
}

bool has_only_gaps(const HostArray& array) {
    for (std::size_t at = 0; at < array.bytes.size(); at += size_of(array.type)) {
        if (!is_gap(array.type, &array.bytes[at])) return false;
    }
    return true;
}

// A grey picture is often saved with three equal channels. Gives no array for anything but one grey slice.
ArrayView grey_slice(const Dataset& dataset) {
    if (dataset.bodies || dataset.kind == ArrayKind::points) return {};
    const ArrayView array = dataset.array.view().squeezed();
    if (dataset.axes != Dataset::Axes::picture)
        return array.rank == 2 && (dataset.kind || usual_kind(array.lengths(), array.type) == ArrayKind::image)
                   ? array
                   : ArrayView{};
    if (array.rank != 3) return {};
    const std::size_t size = size_of(array.type), pixel_bytes = size * array.shape[2];
    for (std::size_t at = 0; array.shape[2] >= 3 && at < dataset.array.bytes.size(); at += pixel_bytes) {
        if (std::memcmp(array.data + at, array.data + at + size, 2 * size) != 0) return {};
    }
    return array.select(2, 0);
}

Dataset read_slice(const fs::path& path, const ReadOptions& options) try {
    return read_dataset(path, ByteSource::of_file(path), options, unwatched());
} catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path.filename().string(), error.what()));
}

}  // namespace

FileHead::FileHead(const fs::path& path, const ByteSource& source)
    : extension(platform::extension_of(path)), bytes(source.start(length)) {
    // Raw values may start like gzip by chance.
    is_gzipped = is_gzip(bytes) && (extension != ".raw" || is_npy(gunzip_start(bytes, 16)));
    if (is_gzipped) bytes = gunzip_start(bytes, length);
    if (extension == ".gz") extension = platform::extension_of(path.stem());
    is_utf16 = io::is_utf16(bytes) && extension != ".raw" && bytes.find('\0') != bytes.npos;
    if (is_utf16) bytes = to_utf8(bytes);
}

void refuse_if_other_format(const FileHead& head) {
    const auto is_ours = [&](const Format& format) { return format.has_magic(head.bytes); };
    if (head.extension != ".raw" && std::ranges::none_of(formats(), is_ours))
        refuse_other_formats(head.extension, head.bytes);
}

ByteSource unpacked(ByteSource source, const FileHead& head, std::size_t max_bytes, Progress& progress) {
    if (head.is_gzipped) source = ByteSource(gunzip(source.all(max_bytes, progress), max_bytes, progress));
    if (head.is_utf16) source = ByteSource(to_utf8(source.all(max_bytes, progress)));
    return source;
}

fs::path header_for(const fs::path& path) {
    const fs::path name = platform::extension_of(path) == ".gz" ? path.stem() : path;
    const fs::path header = platform::extension_of(name) == ".img" ? other_of_pair(path, ".hdr") : fs::path();
    return header.empty() ? path : header;
}

bool holds_dataset(const FileHead& head) {
    return format_of(head) != nullptr;
}

Dataset read_dataset(const fs::path& path, ByteSource source, const ReadOptions& options, Progress& progress) {
    const FileHead head(path, source);
    const Format* known = format_of(head);
    const Format& format = known != nullptr ? *known : formats().back();
    std::vector<fs::path> other_files;
    const Input input{path, head, source, options, progress, other_files};
    if (format.check_limits != nullptr) format.check_limits(input);
    if (known != nullptr || head.is_gzipped) source = unpacked(std::move(source), head, max_whole_bytes, progress);
    Dataset dataset = format.read(input);
    dataset.other_files.insert(dataset.other_files.end(), other_files.begin(), other_files.end());
    if (options.names_an_array() && dataset.names.empty())
        throw InputError("it holds one array, which has no name: leave array out");
    if (dataset.bodies) return dataset;
    // Room is kept for an axis of channels.
    if (dataset.array.shape.size() >= ArrayView::max_rank) std::erase(dataset.array.shape, 1);
    dataset.array.view().require_readable_on(-1);
    drop_unsound_coordinates(dataset);
    if (has_only_gaps(dataset.array)) dataset.notices.emplace_back("the file marks all its values as missing");
    return dataset;
}

std::optional<Dataset> read_slices(const std::vector<fs::path>& paths, const ReadOptions& options, Progress& progress) {
    if (!holds_dataset(FileHead(paths.front(), ByteSource::of_file(paths.front())))) return std::nullopt;
    Dataset volume{.array = {}, .axes = Dataset::Axes::grid, .kind = ArrayKind::volume, .other_files = paths};
    HostArray& array = volume.array;
    for (const fs::path& path : paths) {
        progress.report(&path - paths.data(), paths.size());
        const Dataset dataset = read_slice(path, options);
        const ArrayView slice = grey_slice(dataset);
        if (array.shape.empty()) {
            if (!slice) return std::nullopt;
            array = {slice.type, {std::ssize(paths), slice.shape[0], slice.shape[1]}, {}};
            checked_voxels({.size = {array.shape[2], array.shape[1], array.shape[0]}});
            const std::size_t bytes = checked_bytes(array.shape, array.type, Dataset::max_bytes);
            platform::require_host_memory(bytes);
            array.bytes.reserve(bytes);
            volume.notices = dataset.notices;
            volume.label = dataset.label;
        }
        if (!slice || slice.type != array.type ||
            slice.lengths() != ArrayShape(array.shape.begin() + 1, array.shape.end())) {
            throw InputError(fmt::format("{} is not a grey {}x{} slice of {}, as {} is", path.filename().string(),
                                         array.shape[2], array.shape[1], name_of(array.type),
                                         paths.front().filename().string()));
        }
        const HostArray dense = packed(slice, unwatched());
        array.bytes.insert(array.bytes.end(), dense.bytes.begin(), dense.bytes.end());
    }
    volume.notices.push_back(fmt::format(
        "its {} files are taken to be slices, one pixel apart: set spacing, or for a film use --scene image",
        paths.size()));
    return volume;
}

}  // namespace warpglass::io
