#include "scenes/arrays/reader.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/spellings.hpp"
#include "io/raster.hpp"
#include "io/volume.hpp"
#include "kernels/field/packing.hpp"
#include "platform/file.hpp"
#include "scenes/arrays/document.hpp"
#include "scenes/arrays/parameters.hpp"
#include "scenes/arrays/picture_facts.hpp"

namespace warpglass {
namespace {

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

void read_mask(ArrayDocument& document, StoredArray& stored, const ReadRequest& request) {
    std::filesystem::path mask = request.settings[array_keys::mask];
    if (mask.empty()) return;
    if (stored.kind != ArrayKind::image) return document.notices.push_back("it is no picture, so the mask is left out");
    std::error_code ignored;
    const std::filesystem::path beside = request.path.parent_path() / mask;
    if (!std::filesystem::exists(mask, ignored) && std::filesystem::exists(beside, ignored)) mask = beside;
    document.other_files.push_back(mask);
    const ArrayView image = lay_out(stored.array, ArrayKind::image, stored.facts.axes).array;
    const Size size{static_cast<int>(image.shape[image.rank - 2]), static_cast<int>(image.shape[image.rank - 3])};
    try {
        stored.labels = stored.keep(read_labels(mask, size, request.progress));
    } catch (const InputError& error) {
        throw InputError(fmt::format("the mask {}: {}", mask.string(), error.what()));
    }
}

// Any volume could be a film, so that needs no notice.
void mention_other_kinds(ArrayDocument& document, const ArrayView& array, ArrayKind kind) {
    const std::vector<ArrayKind> others = other_likely_kinds(array.lengths(), array.type);
    if (others.empty()) return;
    std::vector<std::string> options;
    options.reserve(others.size());
    for (const ArrayKind other : others)
        options.push_back(other == ArrayKind::vectors ? "--set vector=arrows"
                                                      : fmt::format("--scene {}", name_of(other)));
    constexpr std::array described{"a plot", "points", "an image", "a volume"};
    document.notices.push_back(
        fmt::format("by default, shape {} is shown as {}; for another view, use Show as in the panel, or {}",
                    shape_text(array.lengths()),
                    others.front() == ArrayKind::vectors ? "the magnitude of vectors"
                                                         : described.at(static_cast<std::size_t>(kind)),
                    fmt::join(options, " or ")));
}

void describe_volume(StoredArray& stored, const io::Dataset& dataset) {
    const ArrayView array = lay_out(stored.array, ArrayKind::volume).array;
    const std::int64_t* last_axes = array.shape + array.rank - 3;
    const auto [x, y, z] = dataset.spacing;
    const std::size_t voxels = io::checked_voxels({{last_axes[2], last_axes[1], last_axes[0]}, {x, std::abs(y), z}});
    if (last_axes[0] == 1) stored.defaults.emplace_back("view", "slice");
    // A file is drawn only when something changes, so even the CPU can afford every pixel of a small one.
    if (voxels <= 1 << 22) stored.defaults.emplace_back("detail", "1");
}

// A picture keeps its first row at the top. The facts would turn it over where y grows down, so an extent is given too.
void describe_axes(StoredArray& stored, io::Dataset& dataset) {
    const auto set = [&](const char* key, const std::string& text) {
        if (!text.empty()) stored.defaults.emplace_back(key, text);
    };
    set(stored.kind == ArrayKind::plot ? "ylabel" : "label", dataset.label);
    if (stored.kind == ArrayKind::plot) set("xlabel", dataset.x_label);
    if (stored.kind != ArrayKind::image || dataset.is_anatomical) return;
    set("xlabel", dataset.x_label);
    set("ylabel", dataset.y_label);
    if (dataset.has_unlike_axes) set("aspect", "auto");
    const ArrayFacts& facts = stored.facts;
    if (facts.spacing[1] <= 0) return;
    const ArrayView image = lay_out(stored.array, ArrayKind::image, facts.axes).array;
    const auto edge = [&](int axis, std::int64_t index) {
        return facts.origin[axis] + (static_cast<double>(index) - 0.5) * facts.spacing[axis];
    };
    set("extent", fmt::format("{},{},{},{}", edge(0, 0), edge(0, image.shape[image.rank - 2]),
                              edge(1, image.shape[image.rank - 3]), edge(1, 0)));
    set("origin", "upper");
}

// A curve over steps is of doubles.
void lay_over_steps(StoredArray& stored, std::vector<double> steps) {
    std::vector<double> values(steps.size());
    Series series{stored.keep(std::move(steps)), nullptr, std::ssize(values)};
    for (std::int64_t i = 0; i < series.count; ++i) {
        const std::byte* element = stored.array.at_flat(i);
        values[i] = is_gap(stored.array.type, element) ? bits_as<double>(gap_double_bits)
                                                       : load_real<double>(stored.array.type, element);
        if (is_finite(values[i])) series.sum += values[i];
        if (!is_finite(values[i]) && !is_gap(values[i])) ++series.not_finite;
    }
    stored.array = ArrayView::dense(stored.keep(std::move(values)).data(), ElementType::float64, {series.count});
    stored.series = series;
}

std::unique_ptr<Document> read_array(const ReadRequest& request) {
    io::Dataset& dataset = *request.dataset;
    if (dataset.bodies) throw InputError("it holds bodies, which only the scene nbody shows");
    const bool has_faces = !dataset.faces.bytes.empty();
    const std::optional<ArrayKind> stated = has_faces ? ArrayKind::mesh : dataset.kind;
    const ArrayKind kind = request.kind.value_or(stated.value_or(usual_kind(dataset.array.shape, dataset.array.type)));
    if (kind == ArrayKind::mesh && !has_faces) throw InputError("it has no faces: a mesh needs a PLY file with some");

    auto document = std::make_unique<ArrayDocument>();
    StoredArray& stored = document->store.emplace_back(StoredArray{
        .name = request.path.filename(), .version = StoredArray::new_version(), .kind = kind, .is_from_file = true});
    stored.array = stored.keep(std::move(dataset.array)).view();
    if (!dataset.values.bytes.empty()) stored.values = stored.keep(std::move(dataset.values)).view();
    if (has_faces) stored.faces = stored.keep(std::move(dataset.faces)).view();
    stored.facts = {.axes = dataset.axes,
                    .origin = dataset.origin,
                    .is_anatomical = dataset.is_anatomical,
                    .directions = dataset.directions};
    if (dataset.spacing != std::array<double, 3>{1, 1, 1} || dataset.origin != std::array<double, 3>{})
        stored.facts.spacing = dataset.spacing;
    if (kind == ArrayKind::plot && !dataset.steps.empty()) lay_over_steps(stored, std::move(dataset.steps));

    lay_out(stored.array, kind, dataset.axes);  // refuses a wrong shape while the file's name is at hand
    if (!request.kind && !stated && std::ranges::count(request.keys_set_by_user, "vector") == 0)
        mention_other_kinds(*document, stored.array, kind);
    if (kind == ArrayKind::volume) describe_volume(stored, dataset);
    if (kind == ArrayKind::image) {
        const std::string advice =
            describe_picture(stored, {dataset.white, dataset.is_linear, dataset.is_measured}, request.device.backend());
        const auto sets_range = [](const std::string& key) {
            return key == "window" || own_key(key) == "low" || own_key(key) == "high";
        };
        if (!advice.empty() && std::ranges::none_of(request.keys_set_by_user, sets_range))
            document->notices.push_back(advice);
    }
    describe_axes(stored, dataset);
    read_mask(*document, stored, request);
    return document;
}

}  // namespace

FileReader array_reader() {
    return {.kind = {},
            .extensions = {},
            .takes_datasets = true,
            .read = read_array,
            .blank = []() -> std::unique_ptr<Document> { return std::make_unique<ArrayDocument>(); }};
}

}  // namespace warpglass
