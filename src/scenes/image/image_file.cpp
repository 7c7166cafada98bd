#include "scenes/image/image_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/random.hpp"
#include "io/raster.hpp"
#include "kernels/field/packing.hpp"
#include "kernels/values/scanner.hpp"
#include "platform/file.hpp"
#include "scenes/array_file.hpp"
#include "views/field/field_source.hpp"

namespace warpglass::image {
namespace {

const std::vector<std::string> image_extensions{".png", ".jpg", ".jpeg", ".pgm", ".ppm", ".pnm", ".hdr", ".npy"};

// A flat image still needs a window with some width.
Interval widened(Interval window) {
    constexpr double reach = 1e307;  // of a parameter
    window = {std::clamp(window.low, -reach, reach), std::clamp(window.high, -reach, reach)};
    return window.width() > 0 ? window : Interval{std::min(window.low, 0.0), window.high > 0 ? window.high : 1};
}

// From enough values to tell the hundredths by.
Interval middle_of(const FieldSource& source) {
    const auto [width, height] = source.size();
    const std::size_t stride = std::min<std::size_t>(source.size().area() / 65536 + 1, width);
    std::vector<double> picked;
    for (const Scalars& series : source.series()) {
        for (int y = 0; y < height; ++y) {
            for (std::size_t x = random_bits(0, y) % stride; x < static_cast<std::size_t>(width); x += stride) {
                if (const auto value = series.load<double>(series.array.at(y, x)); std::isfinite(value))
                    picked.push_back(value);
            }
        }
    }
    if (picked.empty()) return {0, 0};
    std::ranges::sort(picked);
    const std::size_t hundredth = picked.size() / 100;
    return {picked[hundredth], picked[picked.size() - 1 - hundredth]};
}

Tones survey_tones(const ImageFile& file) {
    const FieldSource source(file.first_image(), {.second_is_alpha = file.is_picture}, field::VectorPart::magnitude);
    const Stream host{Device()};
    ValueScanner scanner(host);
    const Interval data = scanner.scan_now(source.windowed()).extremes, middle = middle_of(source);

    Tones tones{.full = widened(data),
                .data = widened(data),
                .opaque = 1,
                .is_linear = file.is_linear,
                .has_format_range = file.white > 0 && !source.is_vector()};
    tones.trimmed = middle.width() > 0 ? widened(middle) : tones.data;
    if (tones.has_format_range) {
        tones.full = {0, file.white};
        tones.opaque = file.white;
        return tones;
    }
    if (source.has_colour() && data.low >= 0 && data.high <= 1 && data.high > 0.1) tones.full = {0, 1};
    if (source.has_alpha()) {
        const ArrayView alpha = source.channels().select(2, source.channels().shape[2] - 1);
        tones.opaque = static_cast<float>(std::clamp(scanner.scan_now(alpha).extremes.high, 1.0, 1e30));
    }
    return tones;
}

// A grey value is its own label, and a colour is 0xRRGGBB. A transparent pixel has none.
std::vector<std::uint32_t> read_labels(const std::filesystem::path& path, Size size, Progress& progress) {
    const io::Raster mask = io::read_mask(platform::read_file(path, io::Raster::max_bytes, &progress), progress);
    if (mask.size != size) {
        throw InputError(fmt::format("it is {}x{}, and the image is {}x{}", mask.size.width, mask.size.height,
                                     size.width, size.height));
    }
    const field::Packing packing{mask.channels};
    std::vector<std::uint32_t> labels;
    labels.reserve(size.area());
    for (int y = 0; y < size.height; ++y) {
        const std::vector<float> row = mask.row(y);
        for (std::size_t i = 0; i < row.size(); i += mask.channels) {
            std::uint32_t label = 0;
            for (int c = 0; c < (packing.has_colour() ? 3 : 1); ++c)
                label = label << 8 | static_cast<std::uint32_t>(std::clamp(std::round(row[i + c]), 0.0F, 4e9F));
            labels.push_back(packing.has_alpha() && row[i + mask.channels - 1] == 0 ? 0 : label);
        }
    }
    return labels;
}

void describe(ImageFile& file) {
    file.tones = survey_tones(file);
    file.parameters = file_parameters(file.tones);
}

float white_of_array(ElementType type) {
    return type == ElementType::uint8 ? 255 : type == ElementType::boolean ? 1 : 0;
}

// A picture keeps its own look. Measurements get a colour map and a range that follows them, with sharp pixels.
void suggest_settings(ImageFile& file) {
    const bool has_colour = file.first_image().shape[2] >= 3;
    const bool is_photograph = file.is_picture && (file.array.type == ElementType::uint8 || file.is_linear);
    file.assignments = {"legend=true"};
    if (!file.is_picture) file.assignments.emplace_back("sampling=nearest");
    if (is_photograph || (has_colour && file.tones.has_format_range)) return;
    file.assignments.insert(file.assignments.end(), {"window=auto", "colour_map=auto", "sampling=nearest"});
}

void read_mask_into(ImageFile& file, const ReadRequest& request) {
    std::filesystem::path mask = request.settings[keys::mask];
    if (mask.empty()) return;
    std::error_code ignored;
    const std::filesystem::path beside = request.path.parent_path() / mask;
    if (!std::filesystem::exists(mask, ignored) && std::filesystem::exists(beside, ignored)) mask = beside;
    try {
        file.labels = read_labels(mask, file.size(), request.progress);
    } catch (const InputError& error) {
        throw InputError(fmt::format("the mask {}: {}", mask.string(), error.what()));
    }
}

std::unique_ptr<Document> read_image_file(const ReadRequest& request) {
    auto file = std::make_unique<ImageFile>();
    if (holds_npy(request.contents)) {
        file->array = read_array(request.contents, request.progress);
        file->white = white_of_array(file->array.type);
        offer_other_kinds(*file, request, file->array, ArrayKind::image);
    } else {
        io::Raster raster = io::read_raster(request.contents, request.progress);
        file->array = {
            raster.element, {raster.size.height, raster.size.width, raster.channels}, std::move(raster.samples)};
        file->is_picture = true;
        file->white = raster.white;
        file->is_linear = raster.is_linear;
    }
    describe(*file);
    suggest_settings(*file);
    read_mask_into(*file, request);
    return file;
}

Claim claim_image(const FileHead& head) {
    if (const std::optional<Claim> claim = claim_array(head, ArrayKind::image)) return *claim;
    if (io::is_image_file(head.unpacked())) return Claim::certain;
    constexpr std::array refused_by_name{".tif", ".tiff", ".bmp", ".gif", ".webp", ".exr"};
    const bool named =
        std::ranges::count(image_extensions, head.extension) + std::ranges::count(refused_by_name, head.extension) != 0;
    return named && head.extension != ".npy" ? Claim::likely : Claim::none;
}

void exchange_picture(StateArchive& archive, ImageFile& file) {
    const auto length = [&](std::size_t axis) {
        return static_cast<std::uint32_t>(archive.is_loading() ? 0 : file.array.shape[axis]);
    };
    struct {
        std::uint32_t width, height, channels, sample_bytes, white, is_linear;
    } header{length(1),
             length(0),
             length(2),
             static_cast<std::uint32_t>(size_of(file.array.type)),
             static_cast<std::uint32_t>(file.white),
             file.is_linear};
    archive.value("header", header);
    const bool has_format = header.channels >= 1 && header.channels <= 4 && header.white <= 65535 &&
                            (header.sample_bytes == 1 || header.sample_bytes == 2 || header.sample_bytes == 4);
    archive.require(has_format, "header", "it describes no format of pixels");
    archive.vector("samples", file.array.bytes);
    if (!archive.is_loading()) return;
    using enum ElementType;
    const io::Raster shape =
        io::Raster::shaped(header.width, header.height, static_cast<int>(header.channels),
                           header.sample_bytes == 1 ? uint8 : (header.sample_bytes == 2 ? uint16 : float32), 0);
    archive.require(file.array.bytes.size() == shape.bytes(), "samples", "they do not fit the header");
    file.array.type = shape.element;
    file.array.shape = {header.height, header.width, header.channels};
    file.white = static_cast<float>(header.white);
    file.is_linear = header.is_linear != 0;
}

}  // namespace

ArrayView ImageFile::first_image() const {
    ArrayView image = layout_of(array.view()).array;
    while (image.rank > 3) image = image.select(0, 0);
    return image;
}

Size ImageFile::size() const {
    const ArrayView image = first_image();
    return {static_cast<int>(image.shape[1]), static_cast<int>(image.shape[0])};
}

void ImageFile::exchange_state(StateArchive& archive) {
    if (archive.is_loading()) is_picture = archive.has("header");
    is_picture ? exchange_picture(archive, *this) : exchange_array(archive, "array", array);
    archive.vector("labels", labels);
    if (!archive.is_loading()) return;
    if (!is_picture) white = white_of_array(array.type);
    describe(*this);
    archive.require(labels.empty() || labels.size() == size().area(), "labels", "they do not fit the image");
}

FileReader image_reader() {
    return {.kind = "Images",
            .extensions = image_extensions,
            .max_bytes = io::Raster::max_bytes,
            .claim = claim_image,
            .read = read_image_file,
            .blank = []() -> std::unique_ptr<Document> { return std::make_unique<ImageFile>(); }};
}

}  // namespace warpglass::image
