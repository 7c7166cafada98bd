#include "bench/export.hpp"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "bench/charts.hpp"
#include "core/input_error.hpp"
#include "io/fields.hpp"
#include "platform/file.hpp"

namespace warpglass::bench {
namespace {

using Json = nlohmann::ordered_json;

constexpr int schema = 1;
constexpr std::size_t largest_report = std::size_t{16} << 20;

template <class T>
Json value_if(bool present, const T& value) {
    return present ? Json(value) : Json();
}

// Flat, and with the same keys for every row, so that it is a CSV record too.
Json fields_of(const Row& row) {
    Json fields{{"suite", row.suite},
                {"case", row.name},
                {"backend", row.backend},
                {"mode", row.mode},
                {"ms", row.ms},
                {"ms_p99", row.ms_p99},
                {"noise", row.noise},
                {"rate", row.rate},
                {"unit", row.unit},
                {"samples", row.samples},
                {"gb_per_s", value_if(row.bytes > 0, row.gigabytes_per_second())},
                {"limit", value_if(!row.limit.empty(), row.limit)},
                {"limit_share", value_if(!row.limit.empty(), row.limit_share)}};
    for (const Stage stage : all_stages) {
        if (stage != Stage::swap)
            fields[fmt::format("{}_ms", name_of(stage))] = row.stages ? Json((*row.stages)[stage]) : Json();
    }
    fields["auto_ms"] = row.auto_ms ? Json(*row.auto_ms) : Json();
    fields["change"] = row.change ? Json(*row.change) : Json();
    fields["changed"] = value_if(row.change.has_value(), row.change_is_real);
    fields["check"] = row.check;
    return fields;
}

std::string csv_field(const Json& value) {
    if (!value.is_string()) return value.is_null() ? "" : value.dump();
    return io::csv_cell(value.get<std::string>());
}

auto writer_for(const std::filesystem::path& path) {
    const std::string extension = platform::extension_of(path);
    if (extension == ".json") return &to_json;
    if (extension == ".csv") return &to_csv;
    if (extension == ".html") return &to_html;
    throw InputError(
        fmt::format("cannot save results as {}: the name must end in .json, .csv or .html", path.string()));
}

}  // namespace

std::string to_json(const Report& report) {
    Json machine = Json::object();
    for (const auto& [key, value] : report.machine) machine[key] = value;
    const Limits& limits = report.limits;
    machine["limits"] = {{"copy_gb_per_s", value_if(limits.copy_gb_per_s > 0, limits.copy_gb_per_s)},
                         {"bus_gb_per_s", value_if(limits.bus_gb_per_s > 0, limits.bus_gb_per_s)},
                         {"round_trip_ms", value_if(limits.round_trip_ms > 0, limits.round_trip_ms)}};
    Json document{{"schema", schema},         {"machine", machine},    {"complete", report.complete},
                  {"advice", advice(report)}, {"rows", Json::array()}, {"skipped", Json::array()}};
    for (const Row& row : report.rows) document["rows"].push_back(fields_of(row));
    for (const Skipped& skipped : report.skipped) {
        document["skipped"].push_back(
            {{"case", skipped.name}, {"mode", skipped.mode}, {"reason", skipped.reason}, {"failed", skipped.failed}});
    }
    return document.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string to_csv(const Report& report) {
    std::vector<std::string> cells;
    const Json blank = fields_of({});
    for (const auto& field : blank.items()) cells.push_back(field.key());
    std::string text = fmt::format("{}\n", fmt::join(cells, ","));
    for (const Row& row : report.rows) {
        cells.clear();
        for (const Json& value : fields_of(row)) cells.push_back(csv_field(value));
        text += fmt::format("{}\n", fmt::join(cells, ","));
    }
    return text;
}

void require_exportable(const std::filesystem::path& path) {
    writer_for(path);
    platform::require_writable(path);
}

void export_report(const Report& report, const std::filesystem::path& path) {
    platform::write_file(path, writer_for(path)(report));
}

std::vector<Row> load_rows(const std::filesystem::path& path) {
    const auto refusal = [&](const std::string& cause) {
        return InputError(fmt::format("{} is not a result of `warpglass bench`: {}", path.string(), cause));
    };
    try {
        const Json document = Json::parse(platform::read_file(path, largest_report));
        if (const int found = document.at("schema"); found != schema)
            throw refusal(fmt::format("its schema is {}, not {}", found, schema));
        std::vector<Row> rows;
        for (const Json& row : document.at("rows")) {
            rows.push_back({.suite = row.at("suite"),
                            .name = row.at("case"),
                            .backend = row.at("backend"),
                            .mode = row.at("mode"),
                            .ms = row.at("ms"),
                            .noise = row.at("noise")});
            if (rows.back().ms <= 0) throw refusal(fmt::format("row {} has no positive time", rows.size()));
        }
        return rows;
    } catch (const Json::exception& error) {
        throw refusal(error.what());
    }
}

}  // namespace warpglass::bench
