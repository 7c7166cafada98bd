#include "scenes/image/image_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "core/random.hpp"
#include "io/raster.hpp"
#include "kernels/field/packing.hpp"
#include "kernels/values/scanner.hpp"
#include "platform/file.hpp"
#include "scenes/array_file.hpp"
#include "views/field/field_source.hpp"

namespace warpglass::image {
namespace {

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
    const ArrayView pixels =
        ArrayView::dense(mask.samples.data(), mask.element, {size.height, size.width, mask.channels});
    std::vector<std::uint32_t> labels;
    labels.reserve(size.area());
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            std::uint32_t label = 0;
            for (int c = 0; c < (packing.has_colour() ? 3 : 1); ++c) {
                const double value = std::round(load_scalar<double>(pixels.type, pixels.at(y, x, c)));
                if (!(value <= UINT32_MAX)) {
                    throw InputError(fmt::format("row {}, column {}: a label cannot be {}: the limit is {}", y, x,
                                                 value, UINT32_MAX));
                }
                label = label << 8 | static_cast<std::uint32_t>(std::max(value, 0.0));
            }
            const bool is_clear =
                packing.has_alpha() && load_scalar<double>(pixels.type, pixels.at(y, x, mask.channels - 1)) == 0;
            labels.push_back(is_clear ? 0 : label);
        }
    }
    return labels;
}

void describe(ImageFile& file) {
    file.tones = survey_tones(file);
    file.declare(file_parameters(file.tones));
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
    file.other_files.push_back(mask);
    try {
        file.labels = read_labels(mask, file.size(), request.progress);
    } catch (const InputError& error) {
        throw InputError(fmt::format("the mask {}: {}", mask.string(), error.what()));
    }
}

std::unique_ptr<Document> read_image_file(const ReadRequest& request) {
    auto file = std::make_unique<ImageFile>();
    io::Dataset& dataset = *request.dataset;
    offer_other_kinds(*file, request, ArrayKind::image);
    file->array = std::move(dataset.array);
    if (dataset.axes == io::Dataset::Axes::grid) file->array.shape.push_back(1);
    file->is_picture = dataset.axes != io::Dataset::Axes::by_shape;
    file->white = dataset.white > 0 ? dataset.white : white_of_array(file->array.type);
    file->is_linear = dataset.is_linear;
    describe(*file);
    suggest_settings(*file);
    read_mask_into(*file, request);
    return file;
}

// As version 1 of saved states holds a picture.
void load_version_1_picture(StateArchive& archive, ImageFile& file) {
    struct {
        std::uint32_t width, height, channels, sample_bytes, white, is_linear;
    } header{};
    archive.value("header", header);
    const bool has_format = header.channels >= 1 && header.channels <= 4 && header.white <= 65535 &&
                            (header.sample_bytes == 1 || header.sample_bytes == 2 || header.sample_bytes == 4);
    archive.require(has_format, "header", "it describes no format of pixels");
    archive.vector("samples", file.array.bytes);
    using enum ElementType;
    const io::Raster shape =
        io::Raster::shaped(header.width, header.height, static_cast<int>(header.channels),
                           header.sample_bytes == 1 ? uint8 : (header.sample_bytes == 2 ? uint16 : float32), 0);
    archive.require(file.array.bytes.size() == shape.bytes(), "samples", "they do not fit the header");
    file.array.type = shape.element;
    file.array.shape = {header.height, header.width, header.channels};
    file.white = static_cast<float>(header.white);
    file.is_linear = header.is_linear != 0;
    file.is_picture = true;
}

void exchange_picture_facts(StateArchive& archive, ImageFile& file) {
    struct {
        float white;
        std::uint32_t is_linear;
    } facts{file.white, file.is_linear};
    archive.value("picture", facts);
    const ArrayShape& shape = file.array.shape;
    archive.require(shape.size() >= 3 && shape.back() <= 4 && facts.white >= 0 && facts.white <= 1e30F, "picture",
                    "it does not fit the array");
    if (archive.is_loading())
        std::tie(file.is_picture, file.white, file.is_linear) = std::tuple(true, facts.white, facts.is_linear != 0);
}

}  // namespace

ArrayView ImageFile::first_image() const {
    ArrayView image = layout().array;
    while (image.rank > 3) image = image.select(0, 0);
    return image;
}

Size ImageFile::size() const {
    const ArrayView image = first_image();
    return {static_cast<int>(image.shape[1]), static_cast<int>(image.shape[0])};
}

void ImageFile::exchange_state(StateArchive& archive) {
    if (archive.is_loading() && archive.has("header")) {
        load_version_1_picture(archive, *this);
    } else {
        exchange_array(archive, "array", array);
        if (archive.is_loading() ? archive.has("picture") : is_picture) exchange_picture_facts(archive, *this);
    }
    archive.vector("labels", labels);
    if (!archive.is_loading()) return;
    if (!is_picture) white = white_of_array(array.type);
    describe(*this);
    archive.require(labels.empty() || labels.size() == size().area(), "labels", "they do not fit the image");
}

FileReader image_reader() {
    return {.kind = "Images",
            .extensions = {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".btf", ".pbm", ".pgm", ".ppm", ".pnm", ".hdr",
                           ".npy", ".npz"},
            .takes_datasets = true,
            .read = read_image_file,
            .blank = []() -> std::unique_ptr<Document> { return std::make_unique<ImageFile>(); }};
}

}  // namespace warpglass::image
