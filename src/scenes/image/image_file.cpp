#include "scenes/image/image_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/random.hpp"
#include "io/npy.hpp"
#include "platform/file.hpp"

namespace warpglass::image {
namespace {

const std::vector<std::string> image_extensions{".png", ".jpg", ".jpeg", ".pgm", ".ppm", ".pnm", ".hdr", ".npy"};

// A flat image still needs a window with some width.
Window widened(Window window) {
    if (window.high - window.low > io::Raster::min_range) return window;
    return {std::min(window.low, 0.0F), window.high > io::Raster::min_range ? window.high : 1};
}

Tones survey_tones(const io::Raster& raster, Packing packing) {
    constexpr float endless = io::Raster::max_value;
    const int colours = packing.has_colour() ? 3 : 1;
    Window data{endless, -endless};
    float max_alpha = 1;
    std::vector<float> picked;  // enough values to tell the hundredths by
    const std::size_t stride = std::min<std::size_t>(raster.size.area() / 65536 + 1, raster.size.width);
    for (int y = 0; y < raster.size.height; ++y) {
        const std::vector<float> row = raster.row(y);
        for (std::size_t i = 0; i < row.size(); i += raster.channels) {
            for (int c = 0; c < colours; ++c) data = {std::min(data.low, row[i + c]), std::max(data.high, row[i + c])};
            if (packing.has_alpha()) max_alpha = std::max(max_alpha, row[i + colours]);
        }
        for (std::size_t i = random_bits(0, y) % stride * raster.channels; i < row.size();
             i += stride * raster.channels)
            picked.insert(picked.end(), &row[i], &row[i] + colours);
    }
    std::ranges::sort(picked);
    const std::size_t hundredth = picked.size() / 100;
    const Window trimmed{picked[hundredth], picked[picked.size() - 1 - hundredth]};

    Tones tones{.full = widened(data), .data = widened(data), .opaque = max_alpha, .is_linear = raster.is_linear};
    tones.trimmed = trimmed.high - trimmed.low > io::Raster::min_range ? trimmed : tones.data;
    tones.has_format_range = raster.white > 0;
    if (tones.has_format_range) {
        tones.full = {0, raster.white};
        if (packing.has_alpha()) tones.opaque = raster.white;
    } else if (packing.has_colour() && data.low >= 0 && data.high <= 1 && data.high > 0.1F) {
        tones.full = {0, 1};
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
    const Packing packing{mask.channels};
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
    file.tones = survey_tones(file.raster, file.packing());
    file.parameters = file_parameters(file.tones);
}

std::unique_ptr<Document> read_image_file(const ReadRequest& request) {
    auto file = std::make_unique<ImageFile>();
    file->raster = io::read_raster(request.contents, request.progress);
    describe(*file);
    std::filesystem::path mask = request.settings.text("mask");
    if (mask.empty()) return file;
    std::error_code ignored;
    const std::filesystem::path beside = request.path.parent_path() / mask;
    if (!std::filesystem::exists(mask, ignored) && std::filesystem::exists(beside, ignored)) mask = beside;
    try {
        file->labels = read_labels(mask, file->raster.size, request.progress);
    } catch (const InputError& error) {
        throw InputError(fmt::format("the mask {}: {}", mask.string(), error.what()));
    }
    return file;
}

// Seven columns are more likely bodies, and a stack with another last axis a volume.
Claim claim_image(const FileHead& head) {
    const std::string bytes = head.unpacked();
    if (io::is_image_file(bytes)) return Claim::certain;
    if (!io::is_npy(bytes)) {
        constexpr std::array refused_by_name{".tif", ".tiff", ".bmp", ".gif", ".webp", ".exr"};
        const bool named = std::ranges::count(image_extensions, head.extension) +
                               std::ranges::count(refused_by_name, head.extension) !=
                           0;
        return named && head.extension != ".npy" ? Claim::likely : Claim::none;
    }
    const std::vector<std::size_t> shape = io::peek_npy_header(bytes).value_or(io::NpyHeader{}).squeezed_shape();
    if (shape.size() == 3 && shape[2] == 1) return Claim::certain;
    if (shape.size() == 2) return shape[1] == 7 ? Claim::possible : Claim::likely;
    return shape.size() == 3 && (shape[2] == 3 || shape[2] == 4) ? Claim::likely : Claim::none;
}

}  // namespace

void ImageFile::exchange_state(StateArchive& archive) {
    struct {
        std::uint32_t width, height, channels, sample_bytes, white, is_linear;
    } header{static_cast<std::uint32_t>(raster.size.width), static_cast<std::uint32_t>(raster.size.height),
             static_cast<std::uint32_t>(raster.channels),   static_cast<std::uint32_t>(raster.format().bytes()),
             static_cast<std::uint32_t>(raster.white),      raster.is_linear};
    archive.value("header", header);
    const bool has_format = header.channels >= 1 && header.channels <= 4 && header.white <= 65535 &&
                            (header.sample_bytes == 1 || header.sample_bytes == 2 || header.sample_bytes == 4);
    archive.require(has_format, "header", "it describes no format of pixels");
    if (archive.is_loading()) {
        using enum io::Element;
        raster = io::Raster::shaped(header.width, header.height, static_cast<int>(header.channels),
                                    header.sample_bytes == 1 ? u1 : (header.sample_bytes == 2 ? u2 : f4),
                                    static_cast<float>(header.white));
        raster.is_linear = header.is_linear != 0;
    }
    archive.vector("samples", raster.samples);
    archive.vector("labels", labels);
    if (!archive.is_loading()) return;
    if (raster.samples.size() != raster.bytes() || (!labels.empty() && labels.size() != raster.size.area())) {
        throw InputError("the saved image is damaged");
    }
    raster.require_finite();
    describe(*this);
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
