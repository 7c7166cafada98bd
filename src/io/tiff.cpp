#include "io/tiff.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "io/exif.hpp"
#include "io/geotiff.hpp"
#include "io/ome.hpp"
#include "io/refusal.hpp"
#include "io/tiff_samples.hpp"
#include "platform/host.hpp"

namespace warpglass::io {
namespace {

struct TiffPage {
    std::uint64_t offset;
    PageFormat format;
    std::uint32_t role;  // libtiff's FILETYPE flags
    bool starts_stack, has_other_bands;
};

// The pages of one array.
struct TiffSeries {
    std::string name;
    std::vector<std::int64_t> pages;
    std::optional<TiffStack> stack{};  // if the file's first page describes it
    bool as_bands = false;
};

double samples_of(const PageFormat& page) {
    return static_cast<double>(page.width) * static_cast<double>(page.height) * page.samples;
}

std::vector<TiffPage> list_pages(TiffFile& file, Progress& progress) {
    constexpr std::size_t max_pages = 1 << 17;
    std::vector<TiffPage> pages;
    do {
        progress.report(0, 1);
        if (pages.size() == max_pages)
            throw InputError(fmt::format("it has more than the limit of {} pages", max_pages));
        const PageFormat format = file.format();
        pages.push_back(
            {file.page_offset(), format, pages.empty() ? 0 : file.tag<std::uint32_t>(TIFFTAG_SUBFILETYPE),
             describes_shaped_stack(file.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION, ""), samples_of(format)),
             TiffSamples(file, false, false).has_other_bands()});
    } while (file.next_page());
    return pages;
}

// Thumbnails, the levels of a pyramid and masks are left out.
std::vector<TiffSeries> runs_of(const std::vector<TiffPage>& pages) {
    std::vector<TiffSeries> runs;
    for (std::int64_t index = 0; index < std::ssize(pages); ++index) {
        const TiffPage& page = pages[index];
        if ((page.role & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0) continue;
        if (runs.empty() || page.starts_stack || pages[runs.back().pages.front()].format != page.format)
            runs.push_back({std::to_string(index), {}});
        runs.back().pages.push_back(index);
    }
    return runs;
}

TiffSeries choose_series(Dataset& choice, const std::vector<TiffPage>& pages, std::vector<OmeImage> images,
                         const ReadOptions& options) {
    std::vector<TiffSeries> all = images.empty() ? runs_of(pages) : std::vector<TiffSeries>();
    for (OmeImage& image : images)
        all.push_back({std::to_string(image.index), std::move(image.pages), std::move(image.stack)});
    for (std::size_t index = 0, count = all.size(); index < count; ++index) {
        if (pages[all[index].pages.front()].has_other_bands)
            all.push_back({count > 1 ? all[index].name + "/bands" : "bands", all[index].pages, all[index].stack, true});
    }
    std::vector<NamedArray> names;
    names.reserve(all.size());
    for (const TiffSeries& series : all) {
        const PageFormat& page = pages[series.pages.front()].format;
        names.push_back({series.name, samples_of(page) / page.samples * static_cast<double>(series.pages.size())});
    }
    return std::move(all[all.size() > 1 ? choose_array(choice, names, options.array) : 0]);
}

TiffStack stack_of(const TiffFile& file, std::int64_t pages) {
    // MetaMorph keeps its planes behind one page, and has an entry for each in this tag.
    constexpr ttag_t uic2_tag = 33629;
    if (const std::int64_t planes = std::ssize(file.list<std::byte>(uic2_tag, TIFF_RATIONAL)); planes > 1 && pages == 1)
        return {.axes = {{planes}}, .is_guess = true};
    return describe_stack(file.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION, ""), pages, samples_of(file.format()),
                          {file.tag<float>(TIFFTAG_XRESOLUTION), file.tag<float>(TIFFTAG_YRESOLUTION)});
}

std::vector<GridAxis> axes_of(const PageFormat& page, const TiffSamples& samples, const TiffStack& stack) {
    using Role = GridAxis::Role;
    std::vector<GridAxis> axes{{page.width}, {page.height}};
    for (int i = 0; i < 2; ++i) axes[i].spacing = stack.pixel_size[i];
    axes.insert(page.is_planar && !samples.is_converted() ? axes.end() : axes.begin(), samples.axis());
    for (GridAxis axis : stack.axes) {
        // A volume has one value to a voxel, so pages in colour are pictures.
        if (samples.is_colour() && axis.role == Role::space) axis = {axis.size, Role::other, "page"};
        axes.push_back(axis);
    }
    return axes;
}

// The file is at the series' first page.
std::vector<std::byte> read_pages(TiffFile& file, const std::vector<TiffPage>& pages, const TiffSeries& series,
                                  const TiffSamples& samples, double absent, std::size_t bytes, Progress& progress) {
    const PageFormat format = file.format();
    // Only the next page is quick to reach, so they are read in the file's order.
    std::vector<std::size_t> order(series.pages.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t plane) { return series.pages[plane]; });
    file.go_to(pages[series.pages[order.front()]].offset);
    std::vector<std::byte> values;
    values.reserve(bytes);
    for (const std::size_t plane : order) {
        while (file.page_offset() != pages[series.pages[plane]].offset && file.next_page())
            progress.report(values.size(), bytes);
        if (file.format() != format)
            throw InputError(
                fmt::format("its page {} differs in size or type from the others of its image", series.pages[plane]));
        samples.is_converted() ? file.append_rgb(values) : file.append_samples(values, absent, progress);
    }
    const std::size_t plane_bytes = values.size() / order.size();
    const auto start_of = [&](std::size_t plane) { return values.data() + plane * plane_bytes; };
    for (std::size_t at = 0; at < order.size(); ++at) {
        for (; order[at] != at; std::swap(order[at], order[order[at]]))
            std::swap_ranges(start_of(at), start_of(at + 1), start_of(order[at]));
    }
    return values;
}

std::vector<std::byte> read_behind_page(const TiffFile& file, const ByteSource& source, const TiffSamples& samples,
                                        std::int64_t planes, Progress& progress) {
    const PageFormat page = file.format();
    if (file.tag<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE) != COMPRESSION_NONE || page.bits % 8 != 0 ||
        samples.is_converted() || TIFFIsTiled(file.get()) != 0)
        throw InputError(fmt::format("it has one of the {} pages that its description names", planes));
    const std::size_t start = TIFFGetStrileOffset(file.get(), 0);
    std::vector<std::byte> values;
    append_pieces(values, static_cast<std::size_t>(samples_of(page)) * planes * size_of(page.type()), progress,
                  [&](std::size_t done, auto piece) {
                      source.read(start + done, piece);
                      if (TIFFIsByteSwapped(file.get()) != 0) swap_bytes(page.type(), piece);
                  });
    return values;
}

// A transparency mask follows its picture, before the next one. Gives a byte for each pixel, or none.
std::vector<std::byte> read_transparency(TiffFile& file, const std::vector<TiffPage>& pages, const TiffSeries& series,
                                         std::vector<std::string>& notices, Progress& progress) {
    const PageFormat& picture = pages[series.pages.front()].format;
    std::vector<std::byte> mask;
    for (const TiffPage& page : std::span(pages).subspan(series.pages.front() + 1)) {
        if ((page.role & FILETYPE_REDUCEDIMAGE) != 0) continue;
        if ((page.role & FILETYPE_MASK) == 0) break;
        if (series.pages.size() > 1 || page.format.width != picture.width || page.format.height != picture.height ||
            page.format.samples != 1 || page.format.bits > 8) {
            notices.emplace_back("its transparency mask does not fit its pages, and is not applied");
        } else {
            file.go_to(page.offset);
            file.append_samples(mask, 0, progress);
        }
        break;
    }
    return mask;
}

void decode_values(Dataset& dataset, const TiffSamples& samples, const TiffStack& stack, const GeoTiff& geo,
                   std::span<const std::byte> mask, Progress& progress) {
    ValueCoding coding{.scales = geo.scales, .mask = mask};
    if (stack.calibration != ValueCoding::Scale{}) coding.scales = {stack.calibration};
    if (geo.no_data) coding.missing = {*geo.no_data};
    const bool has_alpha = samples.is_colour() && samples.channels() % 2 == 0;
    if (!coding.is_scaled() && coding.missing.empty() && mask.empty()) return;
    if (is_complex(dataset.array.type) || has_alpha || samples.has_palette())
        return dataset.notices.push_back(
            "its mask, no-data value, scale or offset is not applied to a palette, alpha or complex values");
    if (samples.is_colour()) {
        coding.scales.resize(coding.channels = samples.channels(), coding.scales.front());
    } else {
        const ArrayShape& shape = dataset.array.shape;
        coding.run = std::accumulate(shape.end() - (dataset.kind == ArrayKind::volume ? 3 : 2), shape.end(),
                                     std::int64_t{1}, std::multiplies());
    }
    if (coding.is_scaled()) {
        dataset.white = 0;
        dataset.notices.push_back(fmt::format("its values are scaled by {:g} and offset by {:g}{}",
                                              coding.scales[0].factor, coding.scales[0].offset,
                                              coding.scales.size() > 1 ? " in its first band" : ""));
    }
    dataset.array = decoded(std::move(dataset.array), std::move(coding), progress);
}

void place_pixels(Dataset& dataset, const TiffStack& stack, const GeoTiff& geo, int orientation) {
    if (geo.is_placed && dataset.kind == ArrayKind::image) return geo.place(dataset);
    if (geo.is_placed) dataset.notices.emplace_back("its place on the map is not applied to a stack");
    turn_upright(dataset.array, dataset.axes == Dataset::Axes::picture, orientation);
    if (orientation >= ORIENTATION_LEFTTOP && orientation <= ORIENTATION_LEFTBOT)
        std::swap(dataset.spacing[0], dataset.spacing[1]);
    dataset.origin = {stack.origin[0], stack.origin[1], 0};
}

}  // namespace

bool is_tiff(std::string_view bytes) {
    using namespace std::string_view_literals;
    return std::ranges::count(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv}, bytes.substr(0, 4)) > 0;
}

Dataset read_tiff(const ByteSource& source, const ReadOptions& options, Progress& progress) {
    TiffFile file(source);
    const std::string description = file.tag<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
    const std::vector<TiffPage> pages = list_pages(file, progress);
    Dataset choice;
    std::vector<OmeImage> images;
    if (is_ome(description)) {
        images = read_ome(description, std::ssize(pages), source.path().filename(), progress);
        if (images.empty())
            choice.notices.emplace_back(
                "its OME-XML describes none of its pages: that may be in a companion file, which is not read");
    }
    const TiffSeries series = choose_series(choice, pages, std::move(images), options);

    file.go_to(pages[series.pages.front()].offset);
    const PageFormat page = file.format();
    const TiffStack stack = series.stack ? *series.stack : stack_of(file, std::ssize(series.pages));
    const TiffSamples samples(file, stack.is_imagej, series.as_bands);
    const GeoTiff geo(file);
    const int orientation = file.tag<std::uint16_t>(TIFFTAG_ORIENTATION);
    const Grid grid(axes_of(page, samples, stack), samples.type(), ArrayKind::image, {.unit = stack.unit});
    const std::size_t bytes = !samples.has_other_bands()
                                  ? grid.bytes()
                                  : checked_bytes({stack.count(), page.height, page.width, page.samples},
                                                  samples.type(), Dataset::max_unpacked_bytes);
    platform::require_host_memory(2 * bytes);
    std::vector<std::byte> values =
        stack.count() > std::ssize(series.pages)
            ? read_behind_page(file, source, samples, stack.count(), progress)
            : read_pages(file, pages, series, samples, geo.no_data.value_or(0), bytes, progress);
    samples.drop_other_bands(values);
    Dataset dataset =
        grid.decode({reinterpret_cast<const char*>(values.data()), values.size()}, std::endian::native, progress);
    values = std::vector<std::byte>();

    dataset.name = choice.name;
    dataset.names = choice.names;
    dataset.label = geo.label.empty() ? label_with_units("", stack.value_unit) : geo.label;
    std::vector<std::string>& notices = dataset.notices;
    for (const auto* more : {&geo.notices, &stack.notices, &std::as_const(choice.notices)})
        notices.insert(notices.begin(), more->begin(), more->end());
    samples.apply(dataset,
                  stack.calibration != ValueCoding::Scale{} || geo.no_data || ValueCoding{geo.scales}.is_scaled());
    decode_values(dataset, samples, stack, geo, read_transparency(file, pages, series, notices, progress), progress);
    place_pixels(dataset, stack, geo, orientation);
    if (dataset.kind == ArrayKind::volume && stack.is_guess)
        notices.emplace_back(
            "its pages are taken to be slices, one pixel apart: set spacing, or for a film use --scene image");
    return dataset;
}

}  // namespace warpglass::io
