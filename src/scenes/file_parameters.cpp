#include "scenes/file_parameters.hpp"

#include <algorithm>

#include "io/raw.hpp"
#include "io/table_header.hpp"
#include "io/volume.hpp"
#include "platform/numbered_files.hpp"
#include "state/parameter_lists.hpp"

namespace warpglass {
namespace {

std::string checked_raw_size(const std::string& text) {
    if (text == "auto") return text;
    const std::optional<ArrayShape> size = io::parse_raw_size(text);
    if (!size) throw InputError("raw_size cannot be '" + text + "': it must be like 256x256x128 or 512x512, or auto");
    if (size->size() == 3) io::checked_voxels({.size = {size->at(0), size->at(1), size->at(2)}});
    return text;
}

std::string checked_raw_type(const std::string& text) {
    if (text == "auto" || io::number_format_named(text)) return text;
    throw InputError("raw_type cannot be '" + text + "': it must be like uint8, int16, float32 or uint16be, or auto");
}

std::string checked_columns(const std::string& text) {
    if (text != "auto") io::header_of_columns(text);
    return text;
}

Parameter reading_parameter(const char* key, const char* label, std::string (*normalise)(const std::string&),
                            const char* help) {
    return {.key = key,
            .label = label,
            .kind = Parameter::Kind::text,
            .initial = "auto",
            .choices = {{"auto"}},
            .normalise = normalise,
            .change = Parameter::Change::rereads,
            .help = help};
}

Parameter array_parameter() {
    return reading_parameter(keys::array.name, "Array", nullptr,
                             "Which of the file's arrays is shown. auto takes the largest, and all gives each a tile.");
}

const std::vector<Parameter>& all_reading_parameters() {
    static const std::vector<Parameter> all = joined({array_reading_parameters(), {body_reading_parameters().back()}});
    return all;
}

}  // namespace

std::vector<Parameter> array_reading_parameters() {
    Parameter type =
        reading_parameter(keys::raw_type.name, "Raw type", checked_raw_type,
                          "The type of a raw file's values, such as uint16, or uint16be if they are big-endian.");
    for (const char* name : {"uint8", "int8", "uint16", "int16", "uint32", "int32", "float32", "float64"})
        type.choices.push_back({name});
    return {array_parameter(),
            reading_parameter(
                keys::raw_size.name, "Raw size", checked_raw_size,
                "XxYxZ or XxY of a raw file. With auto it comes from the file's name, or the file must be a cube."),
            type};
}

std::vector<Parameter> body_reading_parameters() {
    return {
        array_parameter(),
        reading_parameter(keys::columns.name, "Columns", checked_columns,
                          "The order of a table's columns, as in id,x,y,z,vx,vy,vz,mass. auto follows its header.")};
}

std::vector<Parameter> sequence_parameters() {
    return {{.key = keys::frame,
             .label = "Frame",
             .kind = Parameter::Kind::integer,
             .initial = "0",
             .min = 0,
             .max = platform::max_numbered_files,
             .help = "Which of the numbered files is shown, from 0."},
            {.key = keys::play,
             .label = "Play",
             .kind = Parameter::Kind::toggle,
             .initial = "false",
             .help = "Goes round the numbered files, or else along the array's first leading axis."},
            {.key = keys::rate,
             .label = "Rate",
             .initial = "10",
             .min = 0.1,
             .max = 60,
             .unit = "frames/s",
             .logarithmic = true,
             .help = "How fast the sequence plays."}};
}

std::vector<std::string> reading_assignments(std::vector<std::string> assignments) {
    std::erase_if(assignments, [](const std::string& text) {
        return std::ranges::count(all_reading_parameters(), text.substr(0, text.find('=')), &Parameter::key) == 0;
    });
    return assignments;
}

io::ReadOptions read_options_in(const std::vector<std::string>& assignments) {
    Settings settings(all_reading_parameters(), Backend::cpu);
    settings.assign(reading_assignments(assignments));
    const auto given = [&](Key<std::string> key) { return settings[key] == "auto" ? "" : settings[key]; };
    return {given(keys::array), given(keys::raw_size), given(keys::raw_type), given(keys::columns)};
}

void report_file_parameters(const Document* document, bool has_timeline, bool is_of_arrays, ParameterReport& report) {
    constexpr std::size_t max_suggestions = 200;
    const bool has_file = document != nullptr && !document->path.empty();
    const bool has_sequence = has_file && document->length > 1;
    report.hide(keys::array, !has_file || document->array_names.size() < 2);
    report.hide(keys::columns, !has_file && !is_of_arrays);
    report.hide(keys::frame, !has_sequence);
    for (const auto key : {keys::raw_size, keys::raw_type}) report.hide(key, !has_file || !document->is_raw);
    for (const char* key : {keys::play.name, keys::rate.name}) report.hide(key, !has_timeline);
    if (!has_file) return;
    if (has_sequence) report.span(keys::frame, 0, static_cast<double>(document->length - 1));
    if (!document->array_name.empty()) report.value(keys::array, document->array_name);
    if (is_of_arrays) report.suggest(keys::array, "all");
    for (std::size_t index = 0; index < std::min(document->array_names.size(), max_suggestions); ++index)
        report.suggest(keys::array, document->array_names[index]);
}

}  // namespace warpglass
