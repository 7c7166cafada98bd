#include "io/geotiff.hpp"

#include <pugixml.hpp>

#include "core/text.hpp"
#include "io/exif.hpp"
#include "io/refusal.hpp"

namespace warpglass::io {
namespace {

constexpr ttag_t pixel_scale_tag = 33550, tie_points_tag = 33922, transformation_tag = 34264, geo_keys_tag = 34735,
                 gdal_metadata_tag = 42112, gdal_no_data_tag = 42113;

// After a head of four numbers, each key has its name, a place, a count and its value. Gives 0 if it is not there.
int geo_key(const TiffFile& file, int name) {
    const std::span<const std::uint16_t> keys = file.list<std::uint16_t>(geo_keys_tag, TIFF_SHORT);
    for (std::size_t at = 4; at + 3 < keys.size(); at += 4) {
        if (keys[at] == name && keys[at + 1] == 0) return keys[at + 3];
    }
    return 0;
}

double gdal_number(std::string_view text, const char* what) {
    const std::optional<double> number = parse_number<double>(trimmed(text));
    if (!number) throw InputError(fmt::format("its GDAL {}, {}, is not a number", what, excerpt(text)));
    return *number;
}

}  // namespace

GeoTiff::GeoTiff(const TiffFile& file) : scales(file.format().samples) {
    if (const std::string text = file.text(gdal_no_data_tag); !text.empty())
        no_data = gdal_number(text, "no-data value");
    if (const std::string xml = file.text(gdal_metadata_tag); !xml.empty()) read_metadata(xml);
    read_transform(file);
}

void GeoTiff::read_metadata(const std::string& xml) {
    pugi::xml_document document;
    if (const pugi::xml_parse_result parsed = document.load_string(xml.c_str()); !parsed) {
        return notices.push_back(fmt::format("its GDAL metadata are broken, so any scale or offset is not applied: {}",
                                             parsed.description()));
    }
    std::vector<std::string> units(scales.size()), names(scales.size());
    for (const pugi::xml_node item : document.document_element().children("Item")) {
        const std::string_view role = item.attribute("role").value();
        const std::size_t band = item.attribute("sample").as_uint(UINT32_MAX);
        if (band >= scales.size()) continue;
        if (role == "scale") scales[band].factor = gdal_number(item.child_value(), "scale");
        if (role == "offset") scales[band].offset = gdal_number(item.child_value(), "offset");
        if (role == "unittype") units[band] = item.child_value();
        if (role == "description") names[band] = item.child_value();
    }
    const auto shared = [](const std::vector<std::string>& texts) {
        return !texts.empty() && std::ranges::count(texts, texts.front()) == std::ssize(texts) ? texts.front() : "";
    };
    label = label_with_units(shared(names), shared(units));
}

void GeoTiff::read_transform(const TiffFile& file) {
    constexpr int model_key = 1024, raster_key = 1025, length_key = 3076, geographic = 2, pixel_is_point = 2;
    const auto doubles = [&](ttag_t tag) { return file.list<double>(tag, TIFF_DOUBLE); };
    const std::span<const double> scale = doubles(pixel_scale_tag), tie = doubles(tie_points_tag),
                                  matrix = doubles(transformation_tag);
    if (scale.size() >= 2 && tie.size() >= 6) {
        if (scale[1] < 0)
            notices.emplace_back("its pixel scale is negative along y, and is taken to mean north up, as by GDAL");
        step_ = {scale[0], -std::abs(scale[1])};
        first_ = {tie[3] - tie[0] * step_[0], tie[4] - tie[1] * step_[1]};
    } else if (matrix.size() == 16 && std::abs(matrix[1]) + std::abs(matrix[4]) < 1e-9 * std::abs(matrix[0])) {
        step_ = {matrix[0], matrix[5]};
        first_ = {matrix[3], matrix[7]};
    } else if (matrix.empty() && tie.empty()) {
        return;
    }
    is_placed = true;
    for (const int i : {0, 1}) {
        if (geo_key(file, raster_key) != pixel_is_point) first_[i] += step_[i] / 2;
        is_placed &= std::isnormal(step_[i]);
    }
    if (!is_placed) {
        return notices.push_back(
            "its place on the map is rotated or given by control points, and is not applied: "
            "the axes count pixels. gdalwarp turns it north up");
    }
    const int length = geo_key(file, length_key);
    const char* unit = length == 9001 ? "m" : length == 9002 ? "ft" : length == 9003 ? "US ft" : "";
    const bool is_geographic = geo_key(file, model_key) == geographic;
    x_label_ = is_geographic ? "longitude" : label_with_units("x", unit);
    y_label_ = is_geographic ? "latitude" : label_with_units("y", unit);
}

void GeoTiff::place(Dataset& picture) const {
    const bool has_channels = picture.axes == Dataset::Axes::picture;
    const std::array is_reversed{step_[0]<0, step_[1]> 0};
    for (const int i : {0, 1}) {
        const auto last = static_cast<double>(picture.array.shape.end()[-1 - i - (has_channels ? 1 : 0)] - 1);
        picture.origin[i] = first_[i] + (is_reversed[i] ? last * step_[i] : 0);
        picture.spacing[i] = is_reversed[i] ? -step_[i] : step_[i];
    }
    picture.spacing[2] = picture.spacing[0];
    picture.is_measured = !has_channels;
    picture.x_label = x_label_;
    picture.y_label = y_label_;
    turn_upright(picture.array, has_channels,
                 is_reversed[0] ? (is_reversed[1] ? ORIENTATION_BOTRIGHT : ORIENTATION_TOPRIGHT)
                                : (is_reversed[1] ? ORIENTATION_BOTLEFT : ORIENTATION_TOPLEFT));
}

}  // namespace warpglass::io
